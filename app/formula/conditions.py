"""Write a model's comparisons and choices with steps, which the solvers can differentiate."""

from .algebra import ONE, replaced
from .expression import Call, Comparison, Expression, Number, Operation
from .structure import nodes, variables

CHOICES = ("if", "ifelse", "where")
"""The names of the function that takes a test and two branches."""

_PARTLY_DEFINED = ("ln", "log2", "log10", "sqrt", "asin", "acos")


def comparison(left: Expression, sign: Comparison, right: Expression) -> Expression:
    """Return an expression that is 1 where the comparison holds, and 0 elsewhere."""
    if sign in ("==", "!="):
        equal = Operation("*", comparison(left, ">=", right), comparison(left, "<=", right))
        return equal if sign == "==" else negated(equal)
    gap = Operation("-", left, right) if sign in (">=", "<") else Operation("-", right, left)
    return Call("step", gap) if "=" in sign else negated(Call("step", gap))


def choice(test: Expression, then: Expression, otherwise: Expression) -> Expression:
    """Return an expression that is `then` where the test holds, and `otherwise` elsewhere."""
    chosen = Operation("*", test, _confined(then, test))
    return Operation(
        "+", chosen, Operation("*", negated(test), _confined(otherwise, negated(test)))
    )


def negated(test: Expression) -> Expression:
    """Return the test that holds wherever this one does not."""
    match test:
        case Operation("-", Number(1), inner):
            return inner
    return Operation("-", ONE, test)


def _confined(branch: Expression, test: Expression) -> Expression:
    """Return the branch with x held to the side of the test on which the branch applies.

    Both branches are evaluated at every row, so the root of a negative number in the one that is
    multiplied by 0 would still spoil the sum.
    """
    if not any(map(_may_be_undefined, nodes(branch))):
        return branch
    match test:
        case Call("step", Operation("-", greater, lesser)):
            pass
        case Operation("-", Number(1), Call("step", Operation("-", lesser, greater))):
            pass
        case Operation("*", first, second):
            return _confined(_confined(branch, first), second)
        case _:
            return branch
    if variables(greater):
        return replaced(branch, {greater: Operation("max", greater, lesser)})
    return replaced(branch, {lesser: Operation("min", lesser, greater)})


def _may_be_undefined(node: Expression) -> bool:
    if isinstance(node, Operation) and node.operator == "^":
        return not (isinstance(node.right, Number) and node.right.value % 1 == 0)
    return isinstance(node, Call) and node.function in _PARTLY_DEFINED
