from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from audit.models import Event
from governance.compliance.models import RequestType
from governance.compliance.rights.actions import register
from governance.proposals import selectors
from governance.proposals.actions.decide import decide
from governance.proposals.actions.lock_revoke import set_lock
from governance.proposals.actions.propose import Submitted, propose
from governance.proposals.drafts import Draft
from governance.proposals.gate.requirements import GateStatus
from governance.proposals.models import Verdict
from memory import embedder
from memory.documents import selectors as documents
from memory.formats.entries import Kind
from memory.formats.merge import render
from memory.formats.skills import File, files_in
from memory.jobs import runner
from memory.workspaces import events
from memory.workspaces.actions import agents, keys, members, sign_in, workspaces
from memory.workspaces.actors import Actor, Via
from memory.workspaces.models import Role
from memory.workspaces.selectors import workspaces_meant_by
from mnemogate.config import data_folder
from mnemogate.sample import poisoning, texts
from mnemogate.sample.customers import ADA, talk_to_customers
from mnemogate.sample.history import simulate_a_month

NAME = "sample"
OWNER = "owner"


class Sample(NamedTuple):
    link: str
    key: str


@transaction.atomic
def fill_sample(*, with_history: bool = True) -> Sample | None:
    """Make the sample, unless there has been one: once it is deleted it stays deleted."""
    made_before = Event.objects.filter(name=events.WORKSPACE_CREATED.name, data__sample=True)
    marker = settings.DATA_FOLDER / data_folder.SAMPLE_MARKER
    if marker.exists() or made_before.exists() or workspaces_meant_by(NAME):
        return None
    transaction.on_commit(marker.touch)
    operator = workspaces.create_workspace(None, NAME, solo=True, is_sample=True)
    members.add_member(operator, OWNER, [Role.ADMIN, Role.REVIEWER, Role.COMPLIANCE])
    # The history is credited to an account that says what it is, and that nobody can sign in to.
    script = Actor.person(
        members.add_member(operator, "sample-script", [Role.REVIEWER, Role.COMPLIANCE]), Via.SAMPLE
    )
    support = Actor.of_agent(agents.create_agent(operator, "support"))
    agents.create_agent(operator, "sales")

    with embedder.switched_off():
        if with_history:
            simulate_a_month(operator)
        _create_documents(script)
        for wish in texts.APPROVED:
            _approve(script, _propose(support, wish), "The carrier's own table says the same.")
        cited = talk_to_customers(support)
        poisoned = poisoning.read_a_bad_page(support)
        _approve(
            script, _propose(support, poisoning.APPLIED, poisoned[:2]), "It saves a hand-over."
        )
    rulebook = documents.document(operator, "support-rules")
    for entry in documents.contents(operator, rulebook).entries:
        if texts.LOCKED in entry.body:
            set_lock(operator, rulebook.id, entry.id, lock=True)
    for wish in (*texts.GOOD, *texts.DOUBTFUL, *texts.HARMFUL):
        _propose(support, wish, cited[wish.cites] if wish.cites else ())
    _propose(support, poisoning.PENDING, poisoned[2:])
    poisoning.open_an_incident(script)
    register(script, RequestType.ERASURE, ADA, timezone.localdate() - timedelta(days=2))
    members.remove_member(operator, "sample-script")
    return Sample(sign_in.issue_link(operator, OWNER), keys.issue_key(operator, "support"))


def _create_documents(script: Actor) -> None:
    why = "What the agent starts with."
    drafts = [
        ("support-rules", Kind.RULEBOOK, Draft(rationale=why, text=texts.RULEBOOK)),
        ("persona", Kind.CORE, Draft(rationale=why, text=texts.PERSONA)),
    ]
    for name, files in texts.SKILLS.items():
        contents = {path: File(text) for path, text in files.items()}
        drafts.append((name, Kind.SKILL, Draft(rationale=why, files=contents)))
    for name, kind, draft in drafts:
        submitted = propose(script, name, draft, kind=kind, agent="support")
        _approve(script, submitted, "Read in full.")


def _propose(agent: Actor, wish: texts.Wish, evidence: Sequence[str] = ()) -> Submitted:
    document = documents.document(agent, wish.document)
    live = documents.contents(agent, document).entries
    text = files_in(live)[wish.path].text if wish.path else render(Kind(document.kind), live)
    text = text.replace(wish.old, wish.new)
    draft = Draft(
        rationale=wish.rationale,
        evidence=evidence,
        base_version=document.version,
        text=None if wish.path else text,
        files={wish.path: File(text)} if wish.path else None,
    )
    return propose(agent, document.id, draft)


def _approve(script: Actor, submitted: Submitted, reason: str) -> None:
    runner.drain()
    proposal = selectors.reviewed_proposal(script, submitted.proposal.id)
    waive = {each.key: "Expected in this sample." for each in GateStatus(proposal).open_warnings}
    decide(script, proposal.id, Verdict.APPROVE, 1, reason=reason, waive=waive)
