"""Working out whether each variable is a number, a text or a truth, from how it is used."""

from collections.abc import Iterable
from enum import StrEnum

from memory.errors import Invalid
from memory.formats.constraints import Expression, Literal, Operation, Variable

_LOGICAL = ("->", "or", "and", "not")
_ARITHMETIC = ("+", "-", "*", "/")


class Type(StrEnum):
    NUMBER = "a number"
    TEXT = "a text"
    TRUTH = "true or false"


class Types:
    """Variables that are compared with each other share a type, which any one of them can fix."""

    def __init__(self, claims: Iterable[Expression] = ()) -> None:
        self._links: dict[str, str | Type] = {}
        for claim in claims:
            self.add(claim)

    def add(self, claim: Expression) -> None:
        """If the claim disagrees with those before it, this refuses it and learns nothing."""
        before = dict(self._links)
        try:
            self._join(self._type_of(claim), Type.TRUTH)
        except Invalid:
            self._links = before
            raise

    def of(self, name: str) -> Type:
        root = self._root(name)
        return root if isinstance(root, Type) else Type.NUMBER

    def _type_of(self, expression: Expression) -> str | Type:
        match expression:
            case Variable(name):
                return name
            case Literal(bool()):
                return Type.TRUTH
            case Literal(value):
                return Type.TEXT if isinstance(value, str) else Type.NUMBER
            case Operation("==" | "!=", (left, right)):
                self._join(self._type_of(left), self._type_of(right))
                return Type.TRUTH
        wanted = Type.TRUTH if expression.operator in _LOGICAL else Type.NUMBER
        for operand in expression.operands:
            self._join(self._type_of(operand), wanted)
        return Type.NUMBER if expression.operator in _ARITHMETIC else Type.TRUTH

    def _root(self, known: str | Type) -> str | Type:
        while known in self._links:
            known = self._links[known]
        return known

    def _join(self, left: str | Type, right: str | Type) -> None:
        first, second = self._root(left), self._root(right)
        if first == second:
            return
        if isinstance(first, Type) and isinstance(second, Type):
            name = next(
                (f"`{each}`" for each in (left, right) if not isinstance(each, Type)), "A value"
            )
            raise Invalid(f"{name} is used both as {first} and as {second}.")
        if isinstance(first, Type):
            first, second = second, first
        self._links[first] = second
