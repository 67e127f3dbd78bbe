"""The small language in which an entry states its rule exactly, and policy its invariants.

tier == "basic" -> refund <= 50
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from memory.errors import Invalid

MOST_CHARACTERS = 500
MOST_DEPTH = 30

_CARRIED = re.compile(
    rf"`constraint:\s*+([^`\n]{{1,{4 * MOST_CHARACTERS}}}+)`"
    rf"|<!--\s*+constraint:\s*+([^\n]{{1,{4 * MOST_CHARACTERS}}}?)\s?-->"
)
_TOKEN = re.compile(
    r"""\s*+(?:(?P<number>\d+(?:\.\d+)?)|(?P<text>"[^"]*"|'[^']*')"""
    r"|(?P<name>[^\W\d][\w.]*)|(?P<sign>->|[=!<>]=|[-+*/<>()\[\],])|(?P<other>\S))"
)
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
#: How tightly each operator binds.
_POWER = {"->": 1, "or": 2, "and": 3, "in": 5, "+": 6, "-": 6, "*": 7, "/": 7}
_POWER |= dict.fromkeys(COMPARISONS, 5)
_NOT_POWER, _MINUS_POWER = 4, 8


@dataclass(frozen=True)
class Variable:
    name: str


@dataclass(frozen=True)
class Literal:
    value: bool | Fraction | str


@dataclass(frozen=True)
class Operation:
    operator: str
    operands: tuple["Expression", ...]


Expression = Variable | Literal | Operation


class Carried(NamedTuple):
    """A constraint's source, and where it stands in its entry."""

    source: str
    start: int
    end: int


def carried_by(text: str) -> list[Carried]:
    """Those in a code span or a comment that starts with ``constraint:``."""
    if "constraint:" not in text:
        return []
    found = ((match, match.lastindex or 0) for match in _CARRIED.finditer(text))
    return [Carried(match[group].strip(), *match.span(group)) for match, group in found]


def parse(source: str) -> Expression:
    if len(source) > MOST_CHARACTERS:
        raise Invalid(f"A constraint has at most {MOST_CHARACTERS} characters.")
    parser = _Parser(source)
    expression = parser.expression(0, 0)
    parser.expect("")
    return expression


def variables_in(expression: Expression) -> Iterator[str]:
    if isinstance(expression, Variable):
        yield expression.name
    elif isinstance(expression, Operation):
        for operand in expression.operands:
            yield from variables_in(operand)


def split_implication(expression: Expression) -> tuple[list[Expression], Expression]:
    """Its conditions, if it has any, and what follows from them."""
    conditions = []
    while isinstance(expression, Operation) and expression.operator == "->":
        condition, expression = expression.operands
        conditions.append(condition)
    return conditions, expression


class _Token(NamedTuple):
    kind: str
    text: str
    at: int


class _Parser:
    """Precedence climbing."""

    def __init__(self, source: str) -> None:
        found = ((str(match.lastgroup), match) for match in _TOKEN.finditer(source))
        tokens = [_Token(kind, match[kind], match.start(kind)) for kind, match in found]
        self._tokens = [_Token("end", "", len(source)), *reversed(tokens)]

    def expression(self, weakest: int, depth: int) -> Expression:
        if depth > MOST_DEPTH:
            raise Invalid(f"A constraint nests at most {MOST_DEPTH} deep.")
        left = self._operand(depth + 1)
        while (power := _POWER.get(self._tokens[-1].text, 0)) > weakest:
            operator = self._tokens.pop().text
            if operator == "in":
                left = Operation(
                    "or", tuple(Operation("==", (left, each)) for each in self._list())
                )
                continue
            # Only an implication groups to the right.
            right = self.expression(power - (operator == "->"), depth + 1)
            if operator in COMPARISONS and self._tokens[-1].text in COMPARISONS:
                raise self._unexpected("`and` between two comparisons")
            left = Operation(operator, (left, right))
        return left

    def expect(self, text: str) -> None:
        if self._tokens[-1].text != text:
            raise self._unexpected(f"`{text}`" if text else "an operator, such as == or ->,")
        self._tokens.pop()

    def _operand(self, depth: int) -> Expression:
        token = self._tokens[-1]
        if token.text == "(":
            self._tokens.pop()
            inner = self.expression(0, depth)
            self.expect(")")
            return inner
        if token.text in ("not", "-"):
            self._tokens.pop()
            if token.text == "not":
                return Operation("not", (self.expression(_NOT_POWER, depth),))
            return Operation("-", (Literal(Fraction(0)), self.expression(_MINUS_POWER, depth)))
        if token.kind == "name" and token.text not in (*_POWER, "true", "false"):
            return Variable(self._tokens.pop().text)
        return self._literal("a name, a number or a quoted text")

    def _literal(self, wanted: str) -> Literal:
        kind, text, _ = self._tokens[-1]
        if kind not in ("number", "text") and text not in ("true", "false"):
            raise self._unexpected(wanted)
        self._tokens.pop()
        if kind == "name":
            return Literal(text == "true")
        return Literal(Fraction(text) if kind == "number" else text[1:-1])

    def _list(self) -> Iterator[Literal]:
        self.expect("[")
        yield self._literal("a number or a quoted text")
        while self._tokens[-1].text == ",":
            self._tokens.pop()
            yield self._literal("a number or a quoted text")
        self.expect("]")

    def _unexpected(self, wanted: str) -> Invalid:
        return Invalid(f"Expected {wanted} at character {self._tokens[-1].at + 1}.")
