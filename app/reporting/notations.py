"""The notations for other programs: plain text, spreadsheet formulas, Python, LaTeX and MathML."""

import re
import unicodedata
from dataclasses import replace
from functools import lru_cache
from html import escape

from ..formula.notation import Notation


def _is_number(level: str) -> bool:
    return bool(re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", level))


def _spreadsheet_call(function: str, argument: str) -> str:
    special = {"log2": "LOG({},2)", "step": "IF({}>=0,1,0)"}
    return special.get(function, function.upper() + "({})").format(argument)


def _spreadsheet_indicator(cell: str, level: str) -> str:
    if _is_number(level):
        return f"({cell}={level})"
    quoted = level.replace('"', '""')
    return f'EXACT({cell},"{quoted}")'  # = would take "a" for "A".


def with_decimal_commas(formula: str) -> str:
    """Return the formula with decimal commas, and semicolons between its arguments."""
    parts = formula.split('"')
    parts[::2] = [part.replace(",", ";").replace(".", ",") for part in parts[::2]]
    return '"'.join(parts)


def _python_call(function: str, argument: str) -> str:
    special = {"ln": "math.log({})", "sign": "(({0} > 0) - ({0} < 0))", "step": "({} >= 0)"}
    module = "" if function in ("abs", "min", "max") else "math."
    return special.get(function, module + function + "({})").format(argument)


def _latex_name(name: str) -> str:
    letters = name.rstrip("0123456789")
    return name if letters == name else f"{letters}_{{{name[len(letters) :]}}}"


def _latex_number(text: str) -> str:
    mantissa, _, power = text.partition("e")
    return rf"{mantissa} \times 10^{{{power}}}" if power else text


def _latex_indicator(name: str, level: str) -> str:
    signs = {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}"}
    text = re.sub(r"[\\^~#$%&_{}]", lambda sign: signs.get(sign[0], "\\" + sign[0]), level)
    return rf"[{name} = \text{{{text}}}]"


def _latex_call(function: str, argument: str) -> str:
    special = {"exp": "e^{%s}", "sqrt": r"\sqrt{%s}", "abs": r"\left|%s\right|"}
    name = re.sub(r"log(\d+)", r"log_{\1}", function)
    return special.get(function, rf"\operatorname{{{name}}}\left(%s\right)") % argument


@lru_cache(maxsize=512)
def _mathml_name(name: str) -> str:
    """Return a symbol for each letter, as in Σx₁²y. What follows _ is a subscript."""
    base, _, subscript = name.partition("_")
    if subscript:
        return f"<msub>{_mathml_name(base)}{_mathml_name(subscript)}</msub>"
    if len(name) > 2 and name.isascii() and name != "SSE":
        return f"<mi>{escape(name)}</mi>"
    symbols = []
    for letter, index, power in re.findall("([A-Z]{3}|.)([₀-₉ˌ]*)([⁰¹²³⁴-⁹]*)", name):
        tag = "mi" if len(letter) == 1 and letter.isalpha() and letter != "Σ" else "mtext"
        symbol = f"<{tag}>{escape(letter)}</{tag}>"
        for script, digits in (("msub", index), ("msup", power)):
            if digits:
                plain = unicodedata.normalize("NFKC", digits).replace("ˌ", ",")
                symbol = f"<{script}>{symbol}<mn>{plain}</mn></{script}>"
        symbols.append(symbol)
    return f"<mrow>{''.join(symbols)}</mrow>" if symbols[1:] else symbols[0]


def _mathml_number(text: str) -> str:
    digits, _, power = text.partition("e")
    if not power:
        return f"<mn>{digits}</mn>"
    return (
        f"<mrow><mn>{digits}</mn><mo>×</mo><msup><mn>10</mn><mn>{power}</mn></msup></mrow>".replace(
            "-", "−"
        )
    )


TEXT = Notation(coefficient="{}{}")
SPREADSHEET = Notation(
    call=_spreadsheet_call,
    indicator=_spreadsheet_indicator,
    comma=",",
    pi="PI()",
    plus="{}+{}",
    minus="{}-{}",
    sign_binds_first=True,
)
PYTHON = Notation(
    call=_python_call,
    indicator=lambda name, level: f"({name} == {level if _is_number(level) else repr(level)})",
    pi="math.pi",
    power="{}**{}",
)
LATEX = Notation(
    name=_latex_name,
    number=_latex_number,
    call=_latex_call,
    indicator=_latex_indicator,
    pi=r"\pi",
    brackets=r"\left({}\right)",
    times=r"{} \cdot {}",
    coefficient=r"{}\,{}",
    over=r"\frac{{{}}}{{{}}}",
    power="{{{}}}^{{{}}}",
    is_stacked=True,
    spells_out_tens=True,
)
MATHML = Notation(
    name=_mathml_name,
    number=_mathml_number,
    call=lambda function, argument: (
        f"<msqrt>{argument}</msqrt>"
        if function == "sqrt"
        else f"<mi>{function}</mi><mrow><mo>(</mo>{argument}<mo>)</mo></mrow>"
    ),
    comma="<mo>,</mo>",
    pi="<mi>π</mi>",
    brackets="<mrow><mo>(</mo>{}<mo>)</mo></mrow>",
    plus="{}<mo>+</mo>{}",
    minus="{}<mo>−</mo>{}",
    negative='<mo form="prefix">−</mo>{}',
    times="{}<mo>·</mo>{}",
    coefficient="{}{}",
    over="<mfrac><mrow>{}</mrow><mrow>{}</mrow></mfrac>",
    power="<msup><mrow>{}</mrow><mrow>{}</mrow></msup>",
    is_stacked=True,
    spells_out_tens=True,
)
# Where no maths font is installed, a root sign does not stretch over a stacked fraction.
FLAT_MATHML = replace(MATHML, over='{}<mo lspace="0" rspace="0">/</mo>{}', is_stacked=False)
