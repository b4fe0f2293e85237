"""Exact derivatives of an expression, and the terms of one that is linear in its parameters."""

from .algebra import ONE, ZERO, add, divide, multiply, negate, power, substitute, subtract
from .expression import Call, Expression, Negation, Number, Operation, Symbol, Variable
from .parser import parse
from .structure import symbols

# The slope of each function at u, where f is its value there.
_SLOPES = {
    function: parse(slope)
    for function, slope in {
        "exp": "f",
        "ln": "1/u",
        "log2": "1/(ln(2) u)",
        "log10": "1/(ln(10) u)",
        "sqrt": "0.5/f",
        "abs": "sign(u)",
        "sign": "0",
        "step": "0",
        "erf": "2/sqrt(pi) * exp(-u^2)",
        "erfc": "-2/sqrt(pi) * exp(-u^2)",
        "sin": "cos(u)",
        "cos": "-sin(u)",
        "tan": "1 + f^2",
        "asin": "1/sqrt(1 - u^2)",
        "acos": "-1/sqrt(1 - u^2)",
        "atan": "1/(1 + u^2)",
        "sinh": "cosh(u)",
        "cosh": "sinh(u)",
        "tanh": "1/cosh(u)^2",
        "asinh": "1/sqrt(u^2 + 1)",
        "acosh": "1/sqrt(u^2 - 1)",
        "atanh": "1/(1 - u^2)",
    }.items()
}


def derivative(node: Expression, by: str | Variable) -> Expression:
    """Return the derivative with respect to a variable, or to the parameter of this name."""
    match node:
        case Negation(operand):
            return negate(derivative(operand, by))
        case Operation(_, left, right):
            return _of_operation(node, derivative(left, by), derivative(right, by))
        case Call(function, argument):
            slope = substitute(_SLOPES[function], {"u": argument, "f": node})
            return multiply(slope, derivative(argument, by))
    return ONE if node == (Symbol(by) if isinstance(by, str) else by) else ZERO


def _of_operation(node: Operation, d_left: Expression, d_right: Expression) -> Expression:
    left, right = node.left, node.right
    match node.operator:
        case "+":
            return add(d_left, d_right)
        case "-":
            return subtract(d_left, d_right)
        case "*":
            return add(multiply(d_left, right), multiply(left, d_right))
        case "/":
            return divide(subtract(d_left, multiply(node, d_right)), right)
        case "min" | "max":
            lead = subtract(left, right) if node.operator == "max" else subtract(right, left)
            is_left = Call("step", lead)
            return add(multiply(is_left, d_left), multiply(subtract(ONE, is_left), d_right))
    lowered = Number(right.value - 1) if isinstance(right, Number) else subtract(right, ONE)
    through_base = multiply(multiply(right, d_left), power(left, lowered))
    return add(through_base, multiply(node, multiply(Call("ln", left), d_right)))


def linear_parts(expression: Expression) -> tuple[dict[str, Expression], Expression] | None:
    """Return what each parameter multiplies and what is left, or None if it is not linear."""
    if not _is_linear(expression):
        return None
    names = symbols(expression)
    zeros = dict.fromkeys(names, ZERO)
    slopes = {name: substitute(derivative(expression, name), zeros) for name in names}
    return slopes, substitute(expression, zeros)


def _is_linear(node: Expression) -> bool:
    match node:
        case Negation(operand):
            return _is_linear(operand)
        case Operation("+" | "-", left, right):
            return _is_linear(left) and _is_linear(right)
        case Operation("*" | "/", left, right) if not symbols(right):
            return _is_linear(left)
        case Operation("*", left, right) if not symbols(left):
            return _is_linear(right)
    return isinstance(node, Symbol) or not symbols(node)
