"""Comparisons and choices, written with steps."""

from .algebra import ONE, replaced
from .expression import Call, Expression, Number, Operation
from .structure import nodes, variables

CHOICES = ("if", "ifelse", "where")


def comparison(left: Expression, sign: str, right: Expression) -> Expression:
    """1 where it holds, and 0 elsewhere."""
    gap = Operation("-", left, right) if sign in (">=", "<") else Operation("-", right, left)
    return Call("step", gap) if "=" in sign else _negated(Call("step", gap))


def choice(test: Expression, then: Expression, otherwise: Expression) -> Expression:
    chosen = Operation("*", test, _confined(then, test))
    return Operation(
        "+", chosen, Operation("*", _negated(test), _confined(otherwise, _negated(test)))
    )


def _negated(test: Expression) -> Expression:
    match test:
        case Operation("-", Number(1), inner):
            return inner
    return Operation("-", ONE, test)


def _confined(branch: Expression, test: Expression) -> Expression:
    """Both branches are worked out at every row, so hold x to this one's own side."""
    if not any(map(_may_be_undefined, nodes(branch))):
        return branch
    match test:
        case Call("step", Operation("-", greater, lesser)):
            pass
        case Operation("-", Number(1), Call("step", Operation("-", lesser, greater))):
            pass
        case _:
            return branch
    if variables(greater):
        return replaced(branch, {greater: Operation("max", greater, lesser)})
    return replaced(branch, {lesser: Operation("min", lesser, greater)})


def _may_be_undefined(node: Expression) -> bool:
    if isinstance(node, Operation) and node.operator == "^":
        return not (isinstance(node.right, Number) and node.right.value % 1 == 0)
    return isinstance(node, Call) and node.function in (
        "ln",
        "log2",
        "log10",
        "sqrt",
        "asin",
        "acos",
    )
