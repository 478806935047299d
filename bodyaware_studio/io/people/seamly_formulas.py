"""Evaluates the formulas in Seamly's and Valentina's measurements. They are parsed as arithmetic, and never run."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from statistics import fmean

from bodyaware_studio.io.people.tables import UnreadableCell

_MAX_FORMULA_LENGTH = 1000
_TOKEN = re.compile(r"(?P<number>(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?)|[@#\w][@#\w.]*|\S")
_SYMBOLS = {"^": "**", ";": ",", "−": "-", "–": "-"} | {symbol: symbol for symbol in "+-*/()"}
_OPERATORS: dict[type[ast.AST], Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "abs": abs,
    "sqrt": math.sqrt,
    "rint": lambda value: float(math.floor(value + 0.5)),
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "sum": lambda *values: math.fsum(values),
    "avg": lambda *values: fmean(values),
}


def evaluate_formulas(formulas: Mapping[str, str]) -> dict[str, str]:
    """Return each measurement's value as a cell's text, or an `UnreadableCell` if its formula cannot be evaluated."""
    values = {"_pi": math.pi}
    pending = {
        name: {token[0] for token in _TOKEN.finditer(formula)}
        for name, formula in formulas.items()
        if len(formula) <= _MAX_FORMULA_LENGTH
    }
    # A formula is ready once all that it refers to has been tried, which a circular one never is.
    while ready := [name for name, tokens in pending.items() if not tokens & pending.keys()]:
        for name in ready:
            del pending[name]
            if (value := _value(formulas[name], values)) is not None:
                values[name] = value
    return {
        name: f"{values[name]:.10g}"
        if name in values
        else UnreadableCell(f"its formula '{formula[:60]}' cannot be worked out; put the value in its place")
        for name, formula in formulas.items()
        if formula.strip()
    }


def _value(formula: str, values: Mapping[str, float]) -> float | None:
    def to_python(token: re.Match[str]) -> str:
        if token["number"]:
            return repr(float(token[0].replace(",", ".")))
        if token[0] in values:
            return f"({values[token[0]]!r})"
        return token[0] if token[0] in _FUNCTIONS else _SYMBOLS[token[0]]

    try:
        value = _evaluate(ast.parse(" ".join(map(to_python, _TOKEN.finditer(formula))), mode="eval").body)
    except (ArithmeticError, KeyError, RecursionError, SyntaxError, TypeError, ValueError):
        return None
    return value if math.isfinite(value) else None


def _evaluate(node: ast.AST) -> float:
    match node:
        case ast.Constant(float(value)):
            return value
        case ast.UnaryOp(sign, operand):
            return _OPERATORS[type(sign)](_evaluate(operand))
        case ast.BinOp(left, sign, right):
            return _OPERATORS[type(sign)](_evaluate(left), _evaluate(right))
        case ast.Call(ast.Name(name), arguments, []):
            return _FUNCTIONS[name](*map(_evaluate, arguments))
    raise ValueError("not arithmetic")
