"""A file's bytes: text in some encoding, or the format of another program."""

import codecs
import re

from ...messages import InputError, Note, Remedy

HOW_TO_SAVE = "Save the data as CSV in UTF-8, or as an xlsx, xls or ods workbook."
ENCODINGS = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp932": "Japanese",
    "gb18030": "Chinese",
    "cp949": "Korean",
    "mac-roman": "Old Macintosh",
}
"""Those that are offered, by Python's name. Any other of a language or a system is taken too."""

_OF_TEXT_FILES = re.compile("utf-[138]|cp|iso|mac|koi8|gb|big5|shift|euc|ascii|tis")
"""Python also has codecs, such as punycode, that no table is saved in."""
_CONTROL = re.compile("[\x01-\x08\x0e-\x19]")
_PRISM = rb"PCFFGRA|.{0,400}<GraphPadPrismFile|PK\x03\x04.{26}(?:document\.json|data/|analyses/)"
_OTHER_PROGRAMS = (
    (b"<stata_dta>|[i-s][\1\2]\1\0", "a Stata", "In Stata, type: export delimited using data.csv"),
    (rb"\$FL[23]", "an SPSS", "In SPSS, choose File, Export, CSV Data"),
    (_PRISM, "a GraphPad Prism", "In Prism, open the data table, and choose File, Export"),
    (rb"RD[XA][23]\n|\x1f\x8b", "a compressed or an R", "Unpack it or, in R, use write.csv"),
)


def refuse_other_programs(content: bytes, field: str) -> None:
    for signature, kind, advice in _OTHER_PROGRAMS:
        if re.match(signature, content, re.DOTALL):
            message = (
                f"This is {kind} file. {advice}. Then choose the new file, or paste its cells."
            )
            raise InputError(field, message)


def decoded(content: bytes, chosen: str, field: str) -> tuple[str, str]:
    """Return a file's text, and Python's name for its encoding unless that is a form of Unicode."""
    from bs4 import UnicodeDammit  # Only files pay for loading it.

    try:
        known = [codecs.lookup(chosen.strip()).name] if chosen.strip() else []
    except (LookupError, ValueError):
        known = [""]
    if not all(map(_OF_TEXT_FILES.match, known)):
        raise InputError(
            "encoding", "This is not the name of an encoding, such as cp1250 or utf-8."
        )
    found = UnicodeDammit(
        content, known_definite_encodings=known, user_encodings=["utf-8", "cp1252"]
    )
    text, used = found.unicode_markup or "", codecs.lookup(found.original_encoding or "utf-8").name
    if len(_CONTROL.findall(text[:2000])) > 20:
        raise InputError(field, f"This file cannot be read as a table. {HOW_TO_SAVE}")
    if known and used != known[0] and not used.startswith("utf"):
        raise InputError("encoding", f"The file is not in {known[0]}. Choose another encoding.")
    return text, "" if used.startswith("utf") else used


def encoding_note(used: str) -> Note:
    """Return the note that names the encoding of a file that is not UTF-8, and offers others."""
    message = (
        f"The file is not UTF-8, and is read in the encoding {used}, which is "
        f"{ENCODINGS.get(used, 'its own')}. If its letters look wrong, choose another."
    )
    offers = (
        Remedy(label, {"encoding": name}) for name, label in ENCODINGS.items() if name != used
    )
    return Note("encoding", message, remedies=tuple(offers))
