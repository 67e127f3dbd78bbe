"""Asking Z3 whether claims can hold together. Importing this needs the ``proof`` extra."""

import operator
import time
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

import z3

from memory.formats.constraint_types import Type, Types
from memory.formats.constraints import Expression, Literal, Operation, Variable, variables_in

_OPERATORS: dict[str, Callable[..., Any]] = {
    "->": z3.Implies,
    "or": z3.Or,
    "and": z3.And,
    "not": z3.Not,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}


class Undecided(Exception):
    """Z3 ran out of time, or gave up."""


class Solver:
    def __init__(self, types: Types, seconds: float) -> None:
        self._types = types
        self._deadline = time.monotonic() + seconds
        # Z3's default context must not be shared between a worker's threads.
        self._context = z3.Context()
        #: Texts are only ever compared for equality, so each stands as a whole number.
        self._texts: dict[str, int] = {}
        self._terms: dict[Expression, Any] = {}

    def example(self, claims: Sequence[Expression], about: Iterable[Expression] = ()) -> str | None:
        """Values for the variables of ``about`` under which all the claims hold, if any."""
        solver = self._new_solver()
        solver.add(*map(self._term, claims))
        if not self._holds(solver):
            return None
        names = sorted({name for each in about for name in variables_in(each)})
        return ", ".join(f"{name} = {self._shown(solver.model(), name)}" for name in names)

    def clash(self, claims: Sequence[Expression]) -> list[int]:
        """The places of a few claims that cannot hold together, or none if all can."""
        solver = self._new_solver()
        solver.set("core.minimize", True)
        for place, claim in enumerate(claims):
            solver.assert_and_track(self._term(claim), z3.Bool(f"#{place}", self._context))
        if self._holds(solver):
            return []
        return sorted(int(label.decl().name()[1:]) for label in solver.unsat_core())

    def _new_solver(self) -> Any:
        return z3.Solver(ctx=self._context)

    def _holds(self, solver: Any) -> bool:
        milliseconds = int((self._deadline - time.monotonic()) * 1000)
        if milliseconds > 0:
            solver.set(timeout=milliseconds)
            if (answer := solver.check()) != z3.unknown:
                return bool(answer == z3.sat)
        raise Undecided

    def _term(self, expression: Expression) -> Any:
        match expression:
            case Variable(name):
                sort = {Type.NUMBER: z3.Real, Type.TEXT: z3.Int, Type.TRUTH: z3.Bool}
                return sort[self._types.of(name)](name, self._context)
            case Literal(bool(value)):
                return z3.BoolVal(value, self._context)
            case Literal(str(value)):
                return z3.IntVal(self._texts.setdefault(value, len(self._texts)), self._context)
            case Literal(value):
                return z3.RealVal(str(value), self._context)
        assert isinstance(expression, Operation)
        if expression not in self._terms:
            operands = map(self._term, expression.operands)
            self._terms[expression] = _OPERATORS[expression.operator](*operands)
        return self._terms[expression]

    def _shown(self, model: Any, name: str) -> str:
        value = model.eval(self._term(Variable(name)), model_completion=True)
        if z3.is_bool(value):
            return "true" if z3.is_true(value) else "false"
        if z3.is_int(value):
            known = {code: f'"{text}"' for text, code in self._texts.items()}
            return known.get(value.as_long(), "some other text")
        exact: Fraction = (value if z3.is_rational_value(value) else value.approx(10)).as_fraction()
        return f"{Decimal(exact.numerator) / exact.denominator:.15g}"
