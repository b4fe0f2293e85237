"""Read a linear model as R writes it, such as lm(mpg ~ wt*hp + factor(cyl), data = cars).

In such a model the signs are no arithmetic: + adds a term, - removes one, a:b is a product, a*b
is a + b + a:b, a/b is a + a:b, and (a + b)^2 is every product of up to two. Each term is written
out here in the ordinary formula language, for the design of a multiple regression to read.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from ..headings import Headings
from ..messages import Note
from .parser import X_NAME
from .script import r_call, without_i
from .structure import MOST_POWER
from .tokens import END, FormulaError, Token, Tokens, depths, split, texts_of, tokenize

_MOST_TERMS = 200
"""Each * may double the terms, so the expansion stops at more than any fit can take."""

_LINEAR_CALLS = ("lm", "aov", "glm")
_CATEGORY_CALLS = ("factor", "as.factor")
_HARMLESS_ARGUMENTS = ("formula", "data", "na.action")
_OTHER_ARGUMENTS = {
    "weights": "Give them as uncertainties of y, or under Weights.",
    "subset": "Write the condition under “Use rows where”.",
}
_RAW_POWERS = Note(
    "raw_powers",
    "poly was read as plain powers. The fit is R’s, and the coefficients those of raw = TRUE.",
)

Term = tuple[str, ...]
"""The factors that a term multiplies. The intercept has none."""


@dataclass(frozen=True)
class LinearFormula:
    """A linear model, with its terms written out in the ordinary formula language."""

    response: str
    """The heading of the column to fit, or empty for whichever is y."""
    y_transform: str
    """The left side in terms of y, or empty if it is the column itself."""
    terms: tuple[str, ...]
    """The terms are in R's order: the plain ones, then the products of two, and so on."""
    predictors: tuple[str, ...]
    """The headings that the terms use. x, x1, x2, … stand for the predictors as chosen."""
    categories: frozenset[str]
    """The names that stand in factor()."""
    has_intercept: bool
    notes: tuple[Note, ...]


def read_linear_formula(
    text: str, headings: Headings, every_predictor: Callable[[], Sequence[str]]
) -> LinearFormula | None:
    """Return the model, or None if the text is another kind of formula: one with parameters.

    `every_predictor` returns the headings that a dot stands for, of which y is then left out.
    """
    if "~" not in text and "∼" not in text:
        return None
    tokens = [each for each in _with_dots(text, headings) if each.kind != "break"]
    call, model, keywords = r_call(tokens)
    tilde = next((index for index, token in enumerate(model) if token.text == "~"), 0)
    if not tilde or not (call in _LINEAR_CALLS if call else _is_linear(model, tilde, headings)):
        return None
    _check_call(call, model, keywords, headings)
    response, y_transform = _left_side(model[:tilde], headings)
    reader = _Reader(headings, lambda: [each for each in every_predictor() if each != response])
    terms = reader.sum(model[tilde + 1 :], [()])
    kept = sorted(filter(None, terms), key=len)
    predictors = [name for term in kept for factor in term for name in reader.columns[factor]]
    if response in predictors:
        raise FormulaError(f"{response} is the column being fitted, so no term can use it.")
    return LinearFormula(
        response,
        y_transform,
        tuple("*".join(f"({factor})" for factor in term) for term in kept),
        tuple(dict.fromkeys(predictors)),
        frozenset(reader.categories.intersection(predictors)),
        () in terms,
        tuple(reader.notes),
    )


def _check_call(call: str, model: Tokens, keywords: Sequence[str], headings: Headings) -> None:
    """Refuse what R can fit and this calculator cannot, and any name that is no column."""
    if call == "glm":
        raise FormulaError("For glm, use the Logistic or the Poisson calculator.")
    if "|" in texts_of(model):
        raise FormulaError("Random effects are not fitted. Give that column the role Subject.")
    for first, second in pairwise(model):
        if first.kind == second.kind == "name":
            raise FormulaError(f"a sign is missing before {second.text}.", second.position)
    if unknown := [name for name in _names(model) if not _is_column(name, headings)]:
        raise headings.no_such_column(unknown[0], "formula")
    if unread := [name for name in keywords if name not in _HARMLESS_ARGUMENTS]:
        advice = _OTHER_ARGUMENTS.get(unread[0], "Remove it.")
        raise FormulaError(f"The argument {unread[0]} is not read. {advice}")


def _is_linear(model: Tokens, tilde: int, headings: Headings) -> bool:
    """Return whether a model that stands in no call is linear, and has no parameters in it."""

    def is_heading(name: str) -> bool:
        return headings.in_formula(name) is not None

    names, right = _names(model[tilde:]), split(model[tilde + 1 :], "+")[1]
    if all(_is_column(name, headings) for name in _names(model)):
        # In y ~ a*x + b, which holds x, a and b are parameters even if columns are called so.
        return len({*map(is_heading, names)}) < 2
    # In a sum of bare names, such as wt + hpp, one that is no column is a slip for one.
    return all(len(part) == 1 for part in right) and any(map(is_heading, names))


def _with_dots(text: str, headings: Headings) -> Iterable[Token]:
    """Yield the tokens, with the dot of .^2 or .*a, which elsewhere is part of the sign."""
    for token in tokenize(text, headings.spellings):
        if token.kind == "sign" and text[token.position] == ".":
            yield Token("other", ".", token.position)
        yield token


def _values(tokens: Tokens) -> list[Token]:
    """Return the names that are values, and not functions, options or constants."""
    return [
        token
        for before, token, after in zip([END, *tokens], tokens, [*tokens[1:], END], strict=False)
        if token.kind == "name" and token.text != "pi"
        if before.text != "=" and after.text not in ("(", "=")
    ]


def _names(tokens: Tokens) -> list[str]:
    return texts_of(_values(tokens))


def _is_column(name: str, headings: Headings) -> bool:
    return name == "y" or bool(X_NAME.fullmatch(name)) or headings.in_formula(name) is not None


def _heading(name: str, headings: Headings) -> str:
    index = headings.in_formula(name)
    return name if index is None else headings.all[index]


def _written(tokens: Tokens, spell: Callable[[str], str]) -> str:
    """Return the tokens as text, with each column as `spell` gives it, and without R's I()."""
    values = _values(tokens)
    return "".join(spell(each.text) if each in values else each.text for each in without_i(tokens))


def _left_side(tokens: Tokens, headings: Headings) -> tuple[str, str]:
    """Return the heading of the response, and its transform in terms of y. Either may be empty."""
    names = {_heading(name, headings) for name in _names(tokens)}
    if len(names) != 1:
        message = "the left side may use only one column. Add a column that holds what it computes."
        raise FormulaError(message, tokens[0].position)
    heading = names.pop()
    transform = _written(tokens, lambda _: "y") if len(tokens) > 1 else ""
    return heading if heading in headings.all else "", transform


@dataclass
class _Reader:
    """Expands the right side. Each method returns the terms of the tokens that it is given."""

    headings: Headings
    others: Callable[[], Sequence[str]]
    """This returns the headings that a dot stands for."""
    columns: dict[str, list[str]] = field(default_factory=dict)
    """The headings that each factor uses."""
    categories: set[str] = field(default_factory=set)
    notes: list[Note] = field(default_factory=list)

    def sum(self, tokens: Tokens, terms: list[Term]) -> list[Term]:
        signs, parts = split(tokens, "+", "-")
        for index, (sign, part) in enumerate(zip(["+", *signs], parts, strict=True)):
            texts = texts_of(part)
            if not part and signs and not index:  # A leading sign.
                continue
            found = [()] if texts in (["0"], ["1"]) else self.product(part)
            if (sign == "-") != (texts == ["0"]):  # + 0 is - 1.
                terms = [term for term in terms if {*term} not in map(set, found)]
            else:
                terms = _distinct([*terms, *found])
        return terms

    def product(self, tokens: Tokens) -> list[Term]:
        signs, (first, *others) = split(tokens, "*", "/")
        terms = self.interaction(first)
        for sign, part in zip(signs, others, strict=True):
            more = self.interaction(part)
            if sign == "*":
                terms = _distinct([*terms, *more, *_crossed(terms, more)])
            else:
                terms = _distinct([*terms, *_crossed([sum(terms, ())], more)])
        return terms

    def interaction(self, tokens: Tokens) -> list[Term]:
        terms: list[Term] = [()]
        for part in split(tokens, ":")[1]:
            terms = _crossed(terms, self.power(part))
        return terms

    def power(self, tokens: Tokens) -> list[Term]:
        base, *exponents = split(tokens, "^")[1]
        terms = powered = self.factor(base)
        if exponents and len(terms) == 1:
            written = _written(tokens, str)[:60]
            raise FormulaError(f"In R, {written} adds no power. For one, write I({written}).")
        for _ in range(_whole_number(exponents[0], tokens) - 1 if exponents else 0):
            powered = _distinct([*powered, *_crossed(powered, terms)])
        return powered

    def factor(self, tokens: Tokens) -> list[Term]:
        texts = texts_of(tokens)
        if texts == ["."]:
            return [self._factor(f"`{name}`", [name]) for name in self.others()]
        if not _names(tokens) and "." not in texts:
            where = tokens[0].position if tokens else None
            raise FormulaError("A term must use a column, as in y ~ a + b.", where)
        if texts[0] == "(" and 0 not in depths(tokens)[:-1]:
            return self.sum(tokens[1:-1], [])
        names = [_heading(name, self.headings) for name in _names(tokens)]
        if texts[0] in _CATEGORY_CALLS and len(texts) == len("f(x)"):
            self.categories.update(names)
            tokens = tokens[2:-1]
        elif texts[:2] == ["poly", "("]:
            return self._powers(tokens, names)
        return [self._factor(self._in_headings(tokens), names)]

    def _powers(self, tokens: Tokens, names: list[str]) -> list[Term]:
        base, *arguments = split(tokens[2:-1], ",")[1]
        degree = _whole_number(arguments[0][-1:], tokens) if arguments else 1
        if {"TRUE", "T"}.isdisjoint(texts_of(tokens)):
            self.notes.append(_RAW_POWERS)
        text = self._in_headings(base)
        powers = [text, *(f"({text})^{power}" for power in range(2, degree + 1))]
        return [self._factor(each, names) for each in powers]

    def _in_headings(self, tokens: Tokens) -> str:
        return _written(tokens, lambda name: f"`{_heading(name, self.headings)}`")

    def _factor(self, text: str, names: list[str]) -> Term:
        self.columns[text] = names
        return (text,)


def _whole_number(tokens: Tokens, within: Tokens) -> int:
    text = "".join(texts_of(tokens)).strip("()")
    if not (text.isdecimal() and len(text) < 3 and 1 <= int(text) <= MOST_POWER):
        message = f"the power must be a whole number from 1 to {MOST_POWER}."
        raise FormulaError(message, within[0].position)
    return int(text)


def _crossed(first: list[Term], second: list[Term]) -> list[Term]:
    return _distinct([tuple(dict.fromkeys(a + b)) for a in first for b in second])


def _distinct(terms: list[Term]) -> list[Term]:
    """Return each term once, whatever the order of its factors."""
    found: dict[frozenset[str], Term] = {}
    for term in terms:
        found.setdefault(frozenset(term), term)
    if len(found) > _MOST_TERMS:
        raise FormulaError(f"That makes more than {_MOST_TERMS} terms, which is too many to fit.")
    return [*found.values()]
