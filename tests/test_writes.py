"""Who may write: actions, steps that insist on the lock, and the bookkeeping listed here."""

import ast
from concurrent.futures import ThreadPoolExecutor

import pytest

from governance.proposals.gate import lifecycle
from governance.proposals.models import Proposal, Status
from memory.workspaces.locking import LockNotHeld, locked
from tests.support.installation import CHECKOUT
from tests.support.world import add

#: These store no memory and no decision, so they need neither an actor nor the lock.
BOOKKEEPING = {
    "governance/compliance/integrity/": "its reports, which are files",
    "governance/compliance/purge/": "which purges are due",
    "governance/compliance/rights/execution.py": "why a request waits",
    "governance/compliance/rights/progress.py": "a request's progress, under its turn",
    "governance/compliance/rights/search.py": "a request's items, under its turn",
    "governance/drift/": "totals and distances, which can be counted again",
    "governance/evaluation/authentication.py": "when a key was last used",
    "governance/forges/reporting.py": "what a forge was told, under its lease",
    "governance/incidents/items.py": "an incident's items, under its stamp",
    "governance/incidents/models.py": "the stamp, for the actions that move an incident",
    "governance/notifications/": "deliveries, each claimed by its lease",
    "memory/accounts/receivers.py": "rows of an account that an action is closing",
    "memory/accounts/tasks.py": "expired invitations",
    "memory/documents/models.py": "the stamp, for the steps that change a document",
    "memory/jobs/": "the job table",
    "memory/records/scopes.py": "the lock of records",
    "memory/workspaces/api/": "when a key was last used, and saved replies",
    "memory/workspaces/tasks.py": "expired sign-in links",
}
_WRITES = {"save", "create", "delete", "bulk_create", "bulk_update"}
_WRITES |= {"get_or_create", "update_or_create"}


def writes(node):
    """A dict's ``update`` takes its values by position, and a queryset's by name."""
    methods = (n for n in ast.walk(node) if isinstance(n, ast.Call) and hasattr(n.func, "attr"))
    return any(n.func.attr in _WRITES or (n.func.attr == "update" and n.keywords) for n in methods)


def unguarded(source):
    """Its functions that write, with no lock of their own or of all their callers."""
    parts = {n.name: n for n in ast.parse(source).body if hasattr(n, "name")}
    uses = {name: {getattr(n, "id", "") for n in ast.walk(node)} for name, node in parts.items()}

    def is_guarded(name):
        callers = [other for other in parts if name in uses[other] and other != name]
        is_inner = name.startswith("_") and callers and all(map(is_guarded, callers))
        return bool(uses[name] & {"locked", "needs_lock"} or is_inner)

    return [name for name, node in parts.items() if writes(node) and not is_guarded(name)]


def test_only_actions_steps_and_bookkeeping_write():
    sources = [*(CHECKOUT / "governance").rglob("*.py"), *(CHECKOUT / "memory").rglob("*.py")]
    paths = [each.relative_to(CHECKOUT) for each in sources]
    found = [
        f"{path}: {name}"
        for path in paths
        if not {"actions", "actions.py", "migrations"} & set(path.parts)
        and not path.as_posix().startswith(tuple(BOOKKEEPING))
        for name in unguarded((CHECKOUT / path).read_text())
    ]
    assert found == []
    assert all((CHECKOUT / path).exists() for path in BOOKKEEPING)


def test_a_write_with_no_lock_is_noticed():
    source = "def a(): _b()\n@needs_lock\ndef c(): _b(); _d()\n"
    assert unguarded(source + "def _b(): row.save()\ndef _d(): rows.update(x=1)") == ["_b"]


def test_a_step_refuses_without_its_own_workspaces_lock_in_its_own_thread(world, elsewhere, rules):
    proposal = Proposal.objects.get(id=world.agent.propose("rules", changes=[add("- Hi.")])["id"])

    def step():
        lifecycle.move(world.operator, proposal, Status.WITHDRAWN)

    with pytest.raises(LockNotHeld, match="move"):
        step()
    with locked(elsewhere.workspace), pytest.raises(LockNotHeld):
        step()
    with locked(world.workspace), ThreadPoolExecutor() as other:
        assert isinstance(other.submit(step).exception(), LockNotHeld)
        step()
    assert Proposal.objects.get(id=proposal.id).status == Status.WITHDRAWN
    with pytest.raises(LockNotHeld):
        step()
