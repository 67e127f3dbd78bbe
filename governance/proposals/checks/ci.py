"""Checks that outside CI posts: which a proposal needs, and what a check key may see."""

import json
from base64 import b64encode
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from audit.digests import keyed_digest
from governance.evaluation import scratch_memory
from governance.evaluation.tester import Tester
from governance.proposals import revisions
from governance.proposals.checks.candidates import proposed_by
from governance.proposals.models import CHANGING_TEXT, OPEN, Check, CheckStatus, Proposal, Status
from memory.errors import NotFound
from memory.formats.entries import Kind
from memory.formats.merge import render
from memory.workspaces.policy import Policy

#: Before its name, so that no key can pass for a verifier.
PREFIX = "ci:"


def required(proposal: Proposal, policy: Policy) -> list[str]:
    """Subjects' blocks and drills are never shown to CI, so they cannot wait for it."""
    if proposal.subject_id or proposal.is_drill or not proposal.changes_text:
        return []
    rules = (rule.partition("@") for rule in policy.required_outside_checks)
    names = [PREFIX + name for name, _, document in rules if document in ("", proposal.name)]
    names += [name for name in policy.required_verifiers if name.startswith(PREFIX)]
    return list(dict.fromkeys(names))


def testable(tester: Tester) -> QuerySet[Proposal]:
    found = tester.workspace.proposals.select_related("current", "document", "agent").filter(
        status__in=set(OPEN) - {Status.CONFLICTED},
        purpose__in=CHANGING_TEXT,
        subject=None,
        is_drill=False,
    )
    return found.filter(name=tester.key.document) if tester.key.document else found


def untested(tester: Tester) -> QuerySet[Proposal]:
    posted = Check.objects.filter(revision=OuterRef("current"), verifier=PREFIX + tester.key.name)
    return testable(tester).exclude(Exists(posted.exclude(status=CheckStatus.SKIPPED)))


def proposal(tester: Tester, proposal_id: str) -> Proposal:
    found = testable(tester).filter(id=proposal_id).first()
    if found is None:
        raise NotFound("There is no such open proposal for this key to test.")
    return found


def candidate(proposal: Proposal) -> dict[str, Any]:
    """The document as it would be served, and a digest by which a result names just that."""
    merged = revisions.merged_into_live(proposal, revisions.changes_of(proposal.current))
    entries = scratch_memory.servable(proposed_by(proposal, merged), proposal.document)
    shown: dict[str, Any] = {"text": render(Kind(proposal.kind), entries)}
    if Kind(proposal.kind).has_files:
        shown["files"] = {
            each.path: each.body if each.blob is None else {"base64": b64encode(each.blob).decode()}
            for each in entries
        }
        shown["executable"] = [each.path for each in entries if each.executable]
    return shown | {"digest": keyed_digest(proposal.current.digest_key, json.dumps(shown))}
