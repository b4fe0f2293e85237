"""Read a summary as a user would, and hold it to its own numbers and to the answer's claims."""

import re

from scipy import stats

NUMBER = r"−?\d[\d,]*(?:\.\d+)?(?:×10[⁻⁰¹²³⁴-⁹]+)?"
_PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")
_ASSERTED = {
    "trend": r"(?:rises|falls) by|has a trend|finds a trend",
    "optimum": r"has a (?:maximum|minimum) of",
    "bias": r"reads (?:higher|lower)",
    "differs": r"(?:^|\. |, )(?:The \w+ differ|the heights differ|(?:\S+ ){1,2}differs) ?",
}
_DENIED = r"no evidence|finds none|no clear|no better than"


def number(text):
    return float(text.translate(_PLAIN).replace("×10", "e"))


def contradictions(answer, significance=0.05):
    """Yield each way in which the summary of this JSON answer, or of a group in it, is untrue."""
    for group in answer.get("groups", ()):
        if "error" not in group:
            yield from contradictions(group, significance)
    summary = answer["summary"]
    faults = [*_against_claims(answer), *_against_itself(summary, significance)]
    yield from (f"{fault}: {summary}" for fault in faults)


def _against_claims(answer):
    summary, kinds = answer["summary"], {claim["kind"] for claim in answer["claims"]}
    for kind, words in _ASSERTED.items():
        is_listed = kind == "trend" and re.search("There is evidence for|surface", summary)
        if bool(re.search(words, summary)) != (kind in kinds) and not is_listed:
            yield f"the words and the claims of {kind} disagree"
    if any(note["code"] == "no_effect" for note in answer["notes"]):
        if "effect" in kinds or not re.search("no better than|does not vary", summary):
            yield "the warning of no effect stands beside an effect"
        if "±" in summary and len(answer["covariance"]["names"]) > 1:
            yield "a shape is quoted with no effect"


def _against_itself(summary, significance):
    if not summary.endswith(".") or re.search(r"\bnan\b|\binf\b|—|∞|  |\(\)", summary):
        yield "a figure is missing"
    for sentence in re.split(r"(?<=\.) (?=\D)", summary):
        yield from _of_tests(sentence, significance)
        yield from _of_intervals(sentence)


def _of_tests(sentence, significance):
    is_denial = bool(re.search(_DENIED, sentence))
    for sign, p in re.findall(r"\bp ([=<]) ([\d.]+\d)", sentence):
        if (sign == "<" or float(p) < significance) == is_denial:
            yield f"p {sign} {p} is on the wrong side"
    for df1, df2, f, p in re.findall(r"F\(([\d.]+), ([\d.]+)\) = ([\d.]+), p = ([\d.]+)", sentence):
        tail = stats.f.sf(float(f), float(df1), float(df2))
        if not 0.9 * tail < float(p) < 1.1 * tail:
            yield f"p = {p} is not that of F = {f}"


def _of_intervals(sentence):
    quoted = (
        rf"(?<![\d.(])({NUMBER})(?: ± {NUMBER})?[^()\d]*\(\S+ interval ({NUMBER}) to ({NUMBER})"
    )
    for value, low, high in (map(number, each) for each in re.findall(quoted, sentence)):
        if "×10" not in sentence and not low <= value <= high:
            yield f"{value} lies outside its interval"
        if re.search("(?:rises|falls) by|(?:higher|lower) for", sentence) and low <= 0:
            if "ties" not in sentence:
                yield "the interval of a change holds 0"
        elif "no clear trend" in sentence and not low <= 0 <= high:
            yield "the interval of no trend leaves out 0"
        elif " times that " in sentence and low <= 1 <= high:
            yield "the interval of a ratio holds 1"
        if "trend" in sentence and high - low > 1e6 * abs(value) > 0:
            yield "the interval is absurd"
