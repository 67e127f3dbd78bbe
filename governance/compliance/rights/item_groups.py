"""Rows as people think of them. One entry is many rows, and an officer chooses once for all."""

from django.apps import apps

from audit.registry import Declaration

#: The group of every saved reply. Any other group is known by the id of what it is.
REPLIES = "replies"

#: The lookups that lead to what a row is a copy or a part of. The first that is set counts.
_PART_OF = {
    "documents.EntryRevision": ("entry",),
    "proposals.StoredChange": ("entry",),
    "proposals.Revision": ("proposal",),
    "proposals.Check": ("revision__proposal",),
    "proposals.Finding": ("entry", "found_by__revision__proposal"),
    "proposals.Judgement": ("proposal",),
    "proposals.Remark": ("judgement__proposal",),
    "runs.Outcome": ("run",),
    "workspaces.PolicyVersion": ("workspace",),
}
_ROW_NOUNS = {
    "compliance.Hold": "reason for a legal hold",
    "compliance.Redaction": "reason for a redaction",
    "compliance.SubjectRequest": "note on a request",
    "documents.Entry": "reason for a revocation",
    "documents.EntryRevision": "approved entry",
    "evaluation.Case": "test case for an agent",
    "proposals.Check": "automatic check",
    "proposals.Comment": "reviewer's comment",
    "proposals.Decision": "reason for a decision",
    "proposals.Finding": "automatic finding",
    "proposals.Revision": "reason for a proposal",
    "proposals.StoredChange": "proposed entry",
    "proposals.Waiver": "reason for a waiver",
    "runs.Outcome": "score of a run",
    "workspaces.Key": "label of a key",
    "workspaces.PolicyVersion": "version of the policy",
    "workspaces.StoredReply": "copy of an answer to an agent",
    "workspaces.Workspace": "policy",
}
_GROUP_NOUNS = {"doc": "document", "ent": "entry", "prp": "proposal", "run": "run", "wsp": "policy"}


def part_of(declaration: Declaration) -> tuple[str, ...]:
    return _PART_OF.get(declaration.model._meta.label, ())


def deleted_with(declaration: Declaration) -> tuple[str, ...]:
    """The lookups that lead to the document, proposal or run whose deletion takes a row along."""
    if declaration.model._meta.label == "proposals.Proposal":
        return ("document",)
    holder = declaration.subject.removesuffix("__subject")
    if holder.endswith("proposal"):
        return f"{holder}__document", holder
    return (holder,) if holder.endswith(("document", "run")) else ()


def row_noun(label: str) -> str:
    return _ROW_NOUNS.get(label) or str(apps.get_model(label)._meta.verbose_name)


def group_noun(group: str, label: str) -> str:
    """``label`` is the model of one of its rows."""
    return _GROUP_NOUNS.get(group.partition("_")[0]) or row_noun(label)
