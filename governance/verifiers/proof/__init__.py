"""Proves that the constraints an agent is served are consistent, and imply the invariants."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import TYPE_CHECKING

from governance.verifiers.base import Candidate, Finding, Report, Rung, Severity, Verifier
from memory.errors import Invalid
from memory.formats.constraint_types import Types
from memory.formats.constraints import (
    Carried,
    Expression,
    Literal,
    Operation,
    carried_by,
    parse,
    split_implication,
    variables_in,
)
from memory.formats.entries import EntryData

if TYPE_CHECKING:
    from governance.verifiers.proof.solver import Solver

SECONDS = 10.0
_NOT_INSTALLED = "Z3 is not installed. It comes with the extra `proof`."


@dataclass(frozen=True)
class Constraint:
    entry: str
    place: Carried
    claim: Expression
    #: This proposal brings it in.
    is_new: bool = False

    def finding(self, severity: Severity, code: str, message: str, related: str = "") -> Finding:
        _, start, end = self.place
        return Finding(severity, code, message, self.entry, start, end, related=related)


class Proof(Verifier):
    name = "proof"
    title = "Proof"
    rung = Rung.PROOF
    whole_document = True

    def verify(self, candidate: Candidate) -> Report:
        invariants = [parse(source) for source in candidate.policy.invariants]
        reading = _Reading(candidate, invariants)
        if not (reading.before or reading.after or reading.faults):
            return Report(skipped="No entry carries a constraint.")
        if find_spec("z3") is None:
            if invariants:
                return Report(error=_NOT_INSTALLED)
            return Report(reading.faults) if reading.faults else Report(skipped=_NOT_INSTALLED)

        from governance.verifiers.proof.solver import Solver, Undecided

        solver = Solver(reading.types, SECONDS)
        try:
            findings = list(_inconsistent(solver, reading))
            if not findings:
                findings += _unreachable(solver, reading.after)
                findings += _against_invariants(solver, reading, invariants)
        except Undecided:
            return Report(error=f"Z3 found no answer in {SECONDS:g} seconds, so nothing is proved.")
        findings += reading.faults
        findings += _unproved_prose(candidate)
        return Report(findings, figures={"constraints": len(reading.after)})


class _Reading:
    """The constraints served before and after the change, and the new ones that are unsound."""

    def __init__(self, candidate: Candidate, invariants: Sequence[Expression]) -> None:
        self.types = Types(invariants)
        self.faults: list[Finding] = []
        live = {
            (entry.id, each.source) for entry in candidate.live for each in carried_by(entry.text)
        }
        written = [new for _, new in candidate.written()]
        changed = {entry.id for entry in written}
        untouched = [entry for entry in candidate.merged.entries if entry.id not in changed]

        # What stands already fixes the types, so that a disagreement is laid to the new text.
        served = self._read(candidate.served)
        self.after = served + self._read(untouched)
        self.after += (
            replace(each, is_new=(each.entry, each.place.source) not in live)
            for each in self._read(written, report=True)
        )
        self.before = served + self._read(candidate.live)

    def _read(self, entries: Iterable[EntryData], *, report: bool = False) -> list[Constraint]:
        constraints = []
        for entry in entries:
            for place in carried_by(entry.text):
                try:
                    claim = parse(place.source)
                    self.types.add(claim)
                except Invalid as fault:
                    if report:
                        message = f"This constraint is left out of the proof. {fault.detail}"
                        self.faults.append(
                            Finding(
                                Severity.WARN,
                                "unreadable",
                                message,
                                entry.id,
                                place.start,
                                place.end,
                            )
                        )
                else:
                    constraints.append(Constraint(entry.id, place, claim))
        return constraints


def _claims(constraints: Iterable[Constraint]) -> list[Expression]:
    return [constraint.claim for constraint in constraints]


def _inconsistent(solver: "Solver", reading: _Reading) -> Iterator[Finding]:
    clashing = [reading.after[place] for place in solver.clash(_claims(reading.after))]
    if new := next((each for each in clashing if each.is_new), None):
        other = next((each.entry for each in clashing if each.entry != new.entry), "")
        message = "No case can satisfy this together with the other constraints."
        yield new.finding(Severity.BLOCK, "inconsistent", message, other)
    elif clashing:
        message = "The live constraints already contradict each other, so they prove nothing."
        adds_one = any(each.is_new for each in reading.after)
        yield Finding(
            Severity.BLOCK if adds_one else Severity.WARN, "already-inconsistent", message
        )


def _unreachable(solver: "Solver", constraints: Sequence[Constraint]) -> Iterator[Finding]:
    """Two rules that disagree about one case are consistent: they just rule that case out."""
    for each in constraints:
        conditions, _ = split_implication(each.claim)
        if (
            each.is_new
            and conditions
            and (places := solver.clash(_claims(constraints) + conditions))
        ):
            clashing = (constraints[place].entry for place in places if place < len(constraints))
            other = next((entry for entry in clashing if entry != each.entry), "")
            message = "Whenever this one's condition holds, the constraints contradict each other."
            yield each.finding(Severity.WARN, "impossible-case", message, other)


def _against_invariants(
    solver: "Solver", reading: _Reading, invariants: Sequence[Expression]
) -> Iterator[Finding]:
    """An invariant binds only the agents whose constraints speak of what it limits."""
    proved, faults = 0, []
    for number, invariant in enumerate(invariants, 1):
        limited = set(variables_in(split_implication(invariant)[1]))
        every = reading.after + reading.before
        if speaking := [each for each in every if limited & set(variables_in(each.claim))]:
            fault = _fault_in(solver, reading, speaking, invariant, number)
            faults += [fault] if fault else []
            proved += not fault
    yield from faults
    if not any(fault.severity is Severity.BLOCK for fault in faults):
        implied = f", and imply {proved} of the policy's {len(invariants)} invariants"
        message = f"The constraints are consistent{implied if invariants else ''}."
        yield Finding(Severity.NOTE, "proved", message)


def _fault_in(
    solver: "Solver",
    reading: _Reading,
    speaking: Sequence[Constraint],
    invariant: Expression,
    number: int,
) -> Finding | None:
    code, before, after = f"invariant-{number}", _claims(reading.before), _claims(reading.after)
    broken, shown = Operation("not", (invariant,)), [invariant, *_claims(speaking)]
    example = solver.example([*after, broken], shown)
    if example is None:
        conditions, _ = split_implication(invariant)
        if (
            conditions
            and solver.clash(after + conditions)
            and not solver.clash(before + conditions)
        ):
            message = f"The policy's invariant {number} holds only because its case is ruled out."
            return Finding(Severity.WARN, code, message)
        return None

    allows = f"The constraints would allow what the policy's invariant {number} forbids"
    if culprit := next((each for each in speaking if each.is_new), None):
        return culprit.finding(Severity.BLOCK, code, f"{allows}: {example}.")
    forbidden_before = Operation("not", (Operation("and", (Literal(True), *before)),))
    if newly := solver.example([*after, broken, forbidden_before], shown):
        return Finding(Severity.BLOCK, code, f"{allows}: {newly}.")
    return Finding(Severity.NOTE, code, f"{allows}: {example}. The live ones do too.")


def _unproved_prose(candidate: Candidate) -> Iterator[Finding]:
    for old, new in candidate.written():
        sources = [each.source for each in carried_by(new.text)]
        if old and sources and sources == [each.source for each in carried_by(old.text)]:
            message = "The words change but the constraint does not. Only the constraint is proved."
            yield Finding(Severity.NOTE, "prose-only", message, new.id)
