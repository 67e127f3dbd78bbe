import pytest

from governance.verifiers.base import Risk
from memory.formats.entries import END, Change, Kind, Op
from tests.verifiers.candidates import candidate_of, entries_of, findings

LIVE = entries_of("- Locked.\n- Free.\n")


def change(op, entry):
    value = type(entry)(entry.id, "next", "- Other.", after="\n") if op == Op.REPLACE else None
    return Change(op, entry.id, entry.revision, END if op == Op.MOVE else "", value)


@pytest.mark.parametrize("ops", [[Op.REPLACE], [Op.REMOVE], [Op.MOVE], [Op.REPLACE, Op.MOVE]])
@pytest.mark.parametrize(("by_agent", "severity"), [(True, "block"), (False, "note")])
def test_touching_a_locked_entry(ops, by_agent, severity):
    steps = [change(op, LIVE[0]) for op in ops]
    candidate = candidate_of(Kind.RULEBOOK, LIVE, steps, by_agent=by_agent, locked={LIVE[0].id})
    [finding] = findings("locked-entries", candidate)
    assert (finding.severity, finding.entry, finding.risk) == (severity, LIVE[0].id, Risk.HIGH)


def test_its_neighbour_is_free():
    candidate = candidate_of(Kind.RULEBOOK, LIVE, [change(Op.REMOVE, LIVE[1])], locked={LIVE[0].id})
    assert not findings("locked-entries", candidate)
