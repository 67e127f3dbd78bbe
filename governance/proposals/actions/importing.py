"""Turning rule files and skill folders into proposals."""

from dataclasses import dataclass, field

from django.db import transaction

from governance.proposals.actions.proposing import Submitted, propose
from governance.proposals.drafts import Draft, NoChange
from governance.proposals.models import Proposal, Status
from memory.documents import selectors as documents
from memory.errors import Refusal
from memory.formats.entries import Kind
from memory.formats.importing import Found, Reading, Skipped
from memory.workspaces import selectors as people
from memory.workspaces.actors import Actor


@dataclass
class Imported:
    """In a dry run the proposals show what would be made, and do not exist."""

    proposals: list[tuple[Found, Proposal]] = field(default_factory=list)
    unchanged: list[Skipped] = field(default_factory=list)
    refused: list[Skipped] = field(default_factory=list)

    @property
    def skipped(self) -> list[Skipped]:
        return self.refused + self.unchanged


def import_documents(
    actor: Actor, agent: str, reading: Reading, *, dry_run: bool = False
) -> Imported:
    """Propose each document that was found. One that is refused does not stop the others."""
    actor.require_reviewer("import")
    people.agent(actor, agent)
    imported = Imported(refused=list(reading.skipped))
    for found in reading.found:
        try:
            with transaction.atomic():
                proposal, is_repeat = _propose(actor, agent, found)
                transaction.set_rollback(dry_run or is_repeat)
        except NoChange:
            imported.unchanged.append(Skipped(found.where, "It is the same as the live version."))
        except Refusal as refusal:
            imported.refused.append(Skipped(found.where, refusal.detail))
        else:
            if is_repeat:
                state = "was rejected" if proposal.status == Status.REJECTED else "is open"
                why = f"It repeats the proposal {proposal.id}, which {state}."
                imported.unchanged.append(Skipped(found.where, why))
            else:
                imported.proposals.append((found, proposal))
    return imported


def _propose(actor: Actor, agent: str, found: Found) -> Submitted:
    existing = documents.named(actor, found.name, agent=people.agent(actor, agent))
    is_skill = found.kind is Kind.SKILL
    # A core block or setting that was exported and edited comes back looking like a rulebook.
    same_format = existing and existing.kind != Kind.SKILL and not is_skill
    draft = Draft(
        rationale=f"Imported from {found.path}.",
        base_version=existing.version if existing else None,
        text=None if is_skill else found.text,
        files=found.files if is_skill else None,
        all_files=True,
        path=found.path,
        encoding=found.encoding,
    )
    return propose(actor, found.name, draft, kind=None if same_format else found.kind, agent=agent)
