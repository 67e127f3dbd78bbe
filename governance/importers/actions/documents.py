"""Turning rule files, skills, other tools' blocks and their waiting edits into proposals."""

from collections.abc import Callable
from functools import partial

from django.db import transaction

from audit.digests import keyed_digest
from governance.compliance.rights.traces import erased_from
from governance.importers import matching, selectors
from governance.importers.readers import hermes
from governance.importers.readers.result import Block, Early, Edit, Haul, LeftOut
from governance.importers.reports import ERASED, Report, Target
from governance.proposals.actions.propose import Submitted, propose, propose_reach
from governance.proposals.drafts import Draft, NoChange
from governance.proposals.models import Purpose, Status
from memory.clean_input import clean_text, strings_in
from memory.documents import selectors as documents
from memory.documents.models import Document
from memory.errors import Invalid, Refusal
from memory.formats.entries import Kind
from memory.formats.import_files import Found, Skipped
from memory.workspaces import selectors as people
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked

_ABOUT_SOMEONE = (
    "describes a person but has no subject, so all of the agent's users would be served it."
)


class _ImportedBefore(LeftOut):
    pass


def propose_all(actor: Actor, target: Target, haul: Haul, report: Report, *, dry_run: bool) -> None:
    """One that is refused does not stop the others."""
    proposer = _Proposer(actor, target, report, haul)
    work: list[tuple[str, Callable[[], Submitted]]] = [
        *((found.where, partial(proposer.file, found)) for found in haul.files),
        *((block.found.where, partial(proposer.block, block)) for block in haul.blocks),
        *((edit.where, partial(proposer.edit, edit)) for edit in haul.edits),
    ]
    early = []
    for where, submit in work:
        try:
            with locked(actor.workspace):
                proposal, is_repeat = submit()
                transaction.set_rollback(dry_run or is_repeat)
        except NoChange:
            report.found_here(where, "It is the same as the live version.")
        except _ImportedBefore as reason:
            report.found_here(where, reason.detail)
        except LeftOut as reason:
            if isinstance(reason, Early):
                early.append(where)
            report.left_out.append(Skipped(where, reason.detail))
        except Refusal as refusal:
            report.refused.append(Skipped(where, refusal.detail))
        else:
            if is_repeat:
                state = "was rejected" if proposal.status == Status.REJECTED else "is open"
                why = f"It repeats the proposal {proposal.id}, which {state}."
                report.found_here(where, why)
            else:
                report.taken.add(where)
                report.proposals.append((where, proposal))
    if report.taken:
        report.taken.update(early)  # their turn comes once the others are approved


class _Proposer:
    def __init__(self, actor: Actor, target: Target, report: Report, haul: Haul) -> None:
        self.actor, self.target, self.report = actor, target, report
        self.hints, self.files = haul.choices.hints, haul.files
        self.erased = erased_from(actor.workspace)

    def file(self, found: Found) -> Submitted:
        """A team's own file, which says how the document should now read."""
        found, existing = matching.document_for(self.actor, self.target.agent, found, self.files)
        if found.kind is Kind.RULEBOOK and found.path.lower().endswith(".json") and not existing:
            raise Invalid(
                f"{found.where} is in no format that can be imported. Records need a field "
                "named text, and a setting must have the name of one that the agent has."
            )
        note = f"Imported from {found.path}."
        if self._names_the_erased(_texts_of(found)):
            warning = "names someone who has been erased. Take their name out before approving."
            self.report.warnings.append(f"{found.where} {warning}")
            note += f" It {warning}"
        return self._whole(found, note, None, existing)

    def block(self, block: Block) -> Submitted:
        """A snapshot from elsewhere. Imported twice, it would undo what has happened here since."""
        found, note = block.found, block.note
        subject = self._subject(block.is_personal)
        is_seen_by_all = block.is_personal and not (subject or self.target.agent.single_user)
        if is_seen_by_all:
            note += f"\n\nIt {_ABOUT_SOMEONE}"
        whole = partial(self._whole, found, note, subject, self._live(found.name, subject))
        submitted = self._once([found.name, *_texts_of(found)], subject, whole)
        if is_seen_by_all and not self.target.is_shared:
            advice = f"Name one ({self.hints.subject})."
            self.report.warnings.append(f"{found.where} {_ABOUT_SOMEONE} {advice}")
        return submitted

    def edit(self, edit: Edit) -> Submitted:
        subject = self._subject(edit.is_personal)
        words = [edit.name, edit.id, *strings_in(edit.steps)]
        return self._once(words, subject, partial(self._change, edit, subject))

    def _once(
        self, words: list[str], subject: str | None, submit: Callable[[], Submitted]
    ) -> Submitted:
        masked = [clean_text(each, "Its text") for each in words]
        if self.erased.is_one(subject or "") or self._names_the_erased(masked):
            raise LeftOut(ERASED)
        workspace = self.actor.workspace
        place = (self.target.agent.id, subject or "")
        digest = keyed_digest(workspace.digest_key, "import-document", *place, *masked)
        if earlier := selectors.earlier_proposal(self.actor, digest):
            raise _ImportedBefore(f"It has been imported before, as the proposal {earlier}.")
        submitted = submit()
        workspace.import_receipts.update_or_create(
            digest=digest, defaults={"proposal": submitted.proposal.id}
        )
        return submitted

    def _whole(
        self, found: Found, note: str, subject: str | None, existing: Document | None
    ) -> Submitted:
        is_skill = found.kind is Kind.SKILL
        # A core block or setting that was exported and edited comes back looking like a rulebook.
        same_format = existing and existing.kind != Kind.SKILL and not is_skill
        as_files = is_skill or (found.files and not (existing and existing.kind != Kind.FILE))
        draft = Draft(
            rationale=note,
            base_version=existing.version if existing else None,
            text=None if as_files else found.text,
            files=found.files if as_files else None,
            all_files=True,
            path=found.path,
            moved_from=matching.moved_from(existing, found),
            encoding=found.encoding,
        )
        reference = existing.id if existing else found.name
        return self._propose(reference, draft, None if same_format else found.kind, subject)

    def _change(self, edit: Edit, subject: str | None) -> Submitted:
        live, action = self._live(edit.name, subject), edit.steps[0]["action"]
        if live is None and action != "create":
            raise Early(
                f"It changes {edit.name}, which is not live yet. Once that is imported and "
                "approved, import this again."
            )
        if live and edit.is_skill != (live.kind == Kind.SKILL):
            raise Invalid(f"The name {edit.name} is taken by a {live.get_kind_display()}.")
        if live and action == "delete":
            return propose_reach(self.actor, live.id, Purpose.RETIRE, edit.note)
        entries = documents.contents(self.actor, live).entries if live else ()
        base = partial(Draft, rationale=edit.note, base_version=live.version if live else None)
        if edit.is_skill:
            files = hermes.files(edit, {entry.path: entry.body for entry in entries})
            return self._propose(edit.name, base(files=files), Kind.SKILL, None)
        if not (operations := hermes.operations(edit, entries)):
            raise NoChange("It is there already.")
        return self._propose(edit.name, base(operations=operations), None, subject)

    def _propose(
        self, name: str, draft: Draft, kind: Kind | None, subject: str | None
    ) -> Submitted:
        agent = self.target.agent.id
        return propose(self.actor, name, draft, kind=kind, subject=subject, agent=agent)

    def _live(self, name: str, subject: str | None) -> Document | None:
        known = people.subject_known_as(self.actor, subject) if subject else None
        if subject and known is None:
            return None
        return documents.named(self.actor, name, agent=self.target.agent, subject=known)

    def _subject(self, is_personal: bool) -> str | None:
        return (self.target.subject or None) if is_personal else None

    def _names_the_erased(self, texts: list[str]) -> bool:
        return bool(self.erased) and any(map(self.erased.spellings_in, texts))


def _texts_of(found: Found) -> list[str]:
    return [found.text, *(part for path, file in found.files.items() for part in (path, file.text))]
