"""One transaction for the whole file. A dry run does all the same work, and rolls it back."""

from contextlib import ExitStack

from django.db import transaction

from audit import ledger
from memory.errors import Refusal
from memory.workspaces import selectors
from memory.workspaces.actions.workspaces import create_workspace
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked
from mnemogate.operations.apply.description import Installation
from mnemogate.operations.apply.report import Report, Thing
from mnemogate.operations.apply.workspace import Reconciler
from mnemogate.operations.apply.yaml_source import Fault, Source


def apply(source: Source, wanted: Installation, *, dry_run: bool, prune: bool) -> Report:
    report = Report()
    faults: list[Fault] = []
    with transaction.atomic(), ledger.held_back() as entries, ExitStack() as locks:
        everything = list(selectors.all_workspaces())
        known = {name: each for each in everything for name in (each.slug, each.name)}
        # A renamed workspace keeps the slug of its first name, which the file may still give.
        named = {
            name: found
            for name in wanted.workspaces
            if (found := known.get(name) or known.get(selectors.slug_of(name)))
        }
        # In the order in which single sign-on takes them, so that neither waits for the other.
        for workspace in sorted(set(named.values()), key=lambda each: each.id):
            locks.enter_context(locked(workspace))

        done: dict[str, str] = {}
        for name, described in wanted.workspaces.items():
            place = ("workspaces", name)
            if name in named:
                actor = Actor.operator(named[name])
            else:
                try:
                    actor = create_workspace(None, name, solo=bool(described.solo))
                except Refusal as refusal:
                    faults.append((place, refusal.detail))
                    continue
                report.compare(Thing(name, "workspace", name), None, {"solo": actor.workspace.solo})
            if (first := done.setdefault(actor.workspace_id, name)) != name:
                faults.append((place, f"This is the same workspace as {first}."))
                continue
            faults += Reconciler(actor, name, report, prune=prune).run(described)
        if faults:
            raise source.refusal(faults)

        for each in everything:
            if each.id not in done:
                how = "Only `mnemogate workspace delete` removes it."
                report.unmanaged.append((Thing(each.name, "workspace", each.name), how))
        if dry_run:
            entries.clear()
            locks.close()
            transaction.set_rollback(True)
    return report
