"""Exact arithmetic on expressions of whole numbers, written as in "12 × (30 + 4)"."""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache

LONGEST = 3_000  # characters of an expression
_MOST_SIGNS = 200
_MOST_BITS = 12_000  # of a value, which Python can then still print
_PYTHON = str.maketrans({"×": "*", "x": "*", "÷": "/", "−": "-", "^": "**", ",": None})
_OPERATIONS: Mapping[type[ast.operator], Callable[[Fraction, Fraction], Fraction]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def _bits(number: Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def _evaluated(node: ast.expr) -> Fraction:
    match node:
        case ast.Constant(value=int(number)):
            return Fraction(number)
        case ast.BinOp(op=ast.Pow(), right=ast.Constant(value=int(power))):
            if _bits(base := _evaluated(node.left)) * power <= _MOST_BITS:
                return base**power
        case ast.BinOp() if type(node.op) in _OPERATIONS:
            if _bits(result := _OPERATIONS[type(node.op)](_evaluated(node.left), _evaluated(node.right))) <= _MOST_BITS:
                return result
    raise ArithmeticError


@lru_cache(maxsize=4096)
def value(expression: str) -> Fraction | None:
    """None for what is no expression, or is too large."""
    python = expression.translate(_PYTHON).strip()
    if len(python) > LONGEST or not re.fullmatch(r"[0-9 ()*/+-]+", python):
        return None
    try:
        return _evaluated(ast.parse(python, mode="eval").body) if len(operands(python)) <= _MOST_SIGNS else None
    except (SyntaxError, ArithmeticError, RecursionError, MemoryError):  # the last two: brackets nested too deeply
        return None


def operands(expression: str) -> list[str]:
    return re.findall(r"\d+", expression)


def addends(expression: str) -> list[str]:
    """The parts of a sum. An expression that is no sum is its own one part."""
    parts = expression.split(" + ")
    return parts if all(part.count("(") == part.count(")") for part in parts) else [expression]


def is_shifted(short: Fraction | int, long: Fraction | int) -> bool:
    """Whether the second is the first with zeros, or none, after it."""
    return str(long).startswith(str(short)) and not str(long).removeprefix(str(short)).strip("0")
