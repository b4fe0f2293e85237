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
from .script import Tokens
from .tokens import FormulaError, Token, depths, tokenize

MOST_TERMS = 200
_MOST_POWER = 20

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
    response: str
    """The heading of the column to fit, or empty for whichever is y."""
    y_transform: str
    """The left side in terms of y, or empty if it is the column itself."""
    terms: tuple[str, ...]
    """In R's order: the plain terms, then the products of two, and so on."""
    predictors: tuple[str, ...]
    """The headings that the terms use. x, x1, x2, … stand for the predictors as chosen."""
    categories: frozenset[str]
    """Those of them that stand in factor()."""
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
    call, model, arguments = _out_of_call(tokens)
    tilde = next((index for index, token in enumerate(model) if token.text == "~"), 0)
    if not tilde or not (call in _LINEAR_CALLS if call else _is_linear(model, tilde, headings)):
        return None
    if call == "glm":
        raise FormulaError("For glm, use the Logistic or the Poisson calculator.")
    if any(token.text == "|" for token in model):
        raise FormulaError("Random effects are not fitted. Give that column the role Subject.")
    for first, second in pairwise(model):
        if first.kind == second.kind == "name":
            raise FormulaError(f"a sign is missing before {second.text}.", second.position)
    for name in (each for each in _names(model) if not _is_column(each, headings)):
        raise headings.no_such_column(name, "formula")
    for name in (each for each in arguments if each not in _HARMLESS_ARGUMENTS):
        raise FormulaError(
            f"The argument {name} is not read. {_OTHER_ARGUMENTS.get(name, 'Remove it.')}"
        )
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


def _is_linear(model: Tokens, tilde: int, headings: Headings) -> bool:
    """Return whether a model that stands in no call is linear, and has no parameters in it."""

    def is_heading(name: str) -> bool:
        return headings.in_formula(name) is not None

    names, right = _names(model[tilde:]), _split(model[tilde + 1 :], "+")[1]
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


def _out_of_call(tokens: Tokens) -> tuple[str, Tokens, list[str]]:
    """Return the function that the model stands in, the model, and the arguments' names."""
    texts, open_after = [token.text for token in tokens], depths(tokens)
    tilde = texts.index("~") if "~" in texts else 0
    if not tokens or (depth := open_after[tilde]) < 1:
        return "", tokens, []
    start = max((i + 1 for i in range(tilde) if open_after[i] < depth), default=0)
    end = next((i for i in range(tilde, len(tokens)) if open_after[i] < depth), len(tokens))
    model, names = tokens[:0], []
    for argument in _split(tokens[start + 1 : end], ",")[1]:
        if [token.text for token in argument[1:2]] == ["="]:
            names.append(argument[0].text)
            argument = argument[2:]
        if any(token.text == "~" for token in argument):
            model = argument
    return texts[start - 1] if start else "(", model, names


def _split(tokens: Tokens, *signs: str) -> tuple[list[str], list[Tokens]]:
    """Return the signs that stand outside all brackets, and the parts around them."""
    outside = zip(tokens, depths(tokens), strict=True)
    cuts = [i for i, (token, depth) in enumerate(outside) if token.text in signs and not depth]
    parts = [tokens[start + 1 : end] for start, end in pairwise([-1, *cuts, len(tokens)])]
    return [tokens[cut].text for cut in cuts], parts


def _name_places(tokens: Tokens) -> list[int]:
    """Return the indexes of the names that are values, and not functions, options or constants."""
    return [
        index
        for index, (token, after) in enumerate(pairwise([*tokens, Token("end", "", 0)]))
        if token.kind == "name" and after.text not in ("(", "=") and token.text != "pi"
        if not (index and tokens[index - 1].text == "=")
    ]


def _names(tokens: Tokens) -> list[str]:
    return [tokens[index].text for index in _name_places(tokens)]


def _is_column(name: str, headings: Headings) -> bool:
    return name == "y" or bool(X_NAME.fullmatch(name)) or headings.in_formula(name) is not None


def _heading(name: str, headings: Headings) -> str:
    index = headings.in_formula(name)
    return name if index is None else headings.all[index]


def _written(tokens: Tokens, spell: Callable[[str], str]) -> str:
    """Return the tokens as text, with each column as `spell` gives it, and without R's I()."""
    places = _name_places(tokens)
    texts = [spell(token.text) if i in places else token.text for i, token in enumerate(tokens)]
    return "".join(text for text, after in pairwise([*texts, ""]) if (text, after) != ("I", "("))


def _left_side(tokens: Tokens, headings: Headings) -> tuple[str, str]:
    names = {_heading(name, headings) for name in _names(tokens)}
    if len(names) != 1:
        message = "the left side may use only one column. Add a column that holds what it computes."
        raise FormulaError(message, tokens[0].position)
    name = names.pop()
    return name if name in headings.all else "", _written(tokens, lambda _: "y") if tokens[
        1:
    ] else ""


@dataclass
class _Reader:
    """Expands the right side. Each method returns the terms of the tokens that it is given."""

    headings: Headings
    others: Callable[[], Sequence[str]]
    columns: dict[str, list[str]] = field(default_factory=dict)
    """The headings that each factor uses."""
    categories: set[str] = field(default_factory=set)
    notes: list[Note] = field(default_factory=list)

    def sum(self, tokens: Tokens, terms: list[Term]) -> list[Term]:
        signs, parts = _split(tokens, "+", "-")
        for index, (sign, part) in enumerate(zip(["+", *signs], parts, strict=True)):
            texts = [token.text for token in part]
            if not part and signs and not index:
                continue
            found = [()] if texts in (["0"], ["1"]) else self.product(part)
            if (sign == "-") != (texts == ["0"]):
                terms = [term for term in terms if {*term} not in map(set, found)]
            else:
                terms = _distinct([*terms, *found])
        return terms

    def product(self, tokens: Tokens) -> list[Term]:
        signs, (first, *others) = _split(tokens, "*", "/")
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
        for part in _split(tokens, ":")[1]:
            terms = _crossed(terms, self.power(part))
        return terms

    def power(self, tokens: Tokens) -> list[Term]:
        base, *exponents = _split(tokens, "^")[1]
        terms = powered = self.factor(base)
        if exponents and len(terms) == 1:
            written = _written(tokens, str)[:60]
            raise FormulaError(f"In R, {written} adds no power. For one, write I({written}).")
        for _ in range(_whole_number(exponents[0], tokens) - 1 if exponents else 0):
            powered = _distinct([*powered, *_crossed(powered, terms)])
        return powered

    def factor(self, tokens: Tokens) -> list[Term]:
        texts = [token.text for token in tokens]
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
        base, *arguments = _split(tokens[2:-1], ",")[1]
        degree = _whole_number(arguments[0][-1:], tokens) if arguments else 1
        if not any(token.text in ("TRUE", "T") for token in tokens):
            self.notes.append(_RAW_POWERS)
        text = self._in_headings(base)
        return [
            self._factor(f"({text})^{k}" if k > 1 else text, names) for k in range(1, degree + 1)
        ]

    def _in_headings(self, tokens: Tokens) -> str:
        return _written(tokens, lambda name: f"`{_heading(name, self.headings)}`")

    def _factor(self, text: str, names: list[str]) -> Term:
        self.columns[text] = names
        return (text,)


def _whole_number(tokens: Tokens, within: Tokens) -> int:
    text = "".join(token.text for token in tokens).strip("()")
    if not (text.isdecimal() and len(text) < 3 and 1 <= int(text) <= _MOST_POWER):
        message = f"the power must be a whole number from 1 to {_MOST_POWER}."
        raise FormulaError(message, within[0].position)
    return int(text)


def _crossed(first: list[Term], second: list[Term]) -> list[Term]:
    return _distinct([tuple(dict.fromkeys(a + b)) for a in first for b in second])


def _distinct(terms: list[Term]) -> list[Term]:
    """Return each term once, whatever the order of its factors."""
    found: dict[frozenset[str], Term] = {}
    for term in terms:
        found.setdefault(frozenset(term), term)
    if len(found) > MOST_TERMS:
        raise FormulaError(f"That makes more than {MOST_TERMS} terms, which is too many to fit.")
    return [*found.values()]
