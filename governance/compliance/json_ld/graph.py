"""A document's history in W3C PROV-O, as JSON-LD that needs no network to expand."""

import json
from base64 import b64encode
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.utils.text import slugify

from audit.snapshot import read_snapshot
from governance.proposals import selectors as proposals
from governance.proposals.models import Decision, Proposal, StoredChange, Verdict
from governance.proposals.selectors.provenance import authorships
from memory.documents import selectors as documents
from memory.documents.models import Document, EntryRevision, Version
from memory.errors import Forbidden
from memory.workspaces.actors import SYSTEM, Actor
from memory.workspaces.selectors import actor_names

Node = dict[str, Any]

_LINKS = (
    "wasRevisionOf",
    "wasDerivedFrom",
    "specializationOf",
    "wasGeneratedBy",
    "wasInvalidatedBy",
    "wasAttributedTo",
    "wasAssociatedWith",
    "wasInformedBy",
    "hadMember",
    "used",
)
_TIMES = ("generatedAtTime", "invalidatedAtTime", "startedAtTime", "endedAtTime")
CONTEXT = {
    "@version": 1.1,
    "@vocab": "urn:mnemogate:terms:",
    "mg": "urn:mnemogate:",
    "prov": "http://www.w3.org/ns/prov#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "label": "rdfs:label",
    "text": "prov:value",
    "bytes": {"@type": "xsd:base64Binary"},
    "entries": {"@type": "@id", "@container": "@list"},
    **{name: {"@id": f"prov:{name}", "@type": "@id"} for name in _LINKS},
    **{name: {"@id": f"prov:{name}", "@type": "xsd:dateTime"} for name in _TIMES},
}


def as_json_ld(actor: Actor, document: Document, number: int | None = None) -> bytes:
    """A version, by default the live one, and all that led to it."""
    if actor.agent:
        raise Forbidden("Provenance names people and holds old text, so it is not for agents.")
    with read_snapshot():
        graph = list(_History(actor, document, number).nodes())
    return json.dumps({"@context": CONTEXT, "@graph": graph}, indent=1, ensure_ascii=False).encode()


def file_name(document: Document) -> str:
    return f"{slugify(document.name, allow_unicode=True) or document.id}.jsonld"


class _History:
    def __init__(self, actor: Actor, document: Document, number: int | None) -> None:
        self._actor, self._document = actor, document
        self._shown = documents.contents(actor, document, number)
        versions = documents.versions(actor, document).filter(number__lte=self._shown.number)
        self._versions: QuerySet[Version] = versions.order_by("number")
        applied = proposals.proposals(actor).filter(id__in=versions.values("source"))
        self._proposals: dict[str, Proposal] = {each.id: each for each in applied.order_by("id")}
        self._changes = StoredChange.objects.filter(revision__in=applied.values("current"))
        self._approvals = Decision.objects.filter(
            proposal__in=applied, verdict=Verdict.APPROVE, ended_at=None
        )
        self._actors: set[str] = set()

    def nodes(self) -> Iterator[Node]:
        document = self._document
        yield _node(document.id, "prov:Entity Document", label=document.name, kind=document.kind)
        yield from self._of_versions()
        yield from self._of_entries()
        yield from self._of_proposals()
        for each, name in sorted(actor_names(self._actor, self._actors).items()):
            if each in self._actors:
                is_program = each == SYSTEM or each.startswith("agt_")
                kind = "prov:SoftwareAgent" if is_program else "prov:Person"
                yield _node(each, f"prov:Agent {kind}", label=name)

    def _of_versions(self) -> Iterator[Node]:
        for version in self._versions:
            is_revocation = version.source.startswith("ent_")
            cause = _revocation_of(version.source) if is_revocation else version.source
            node = _node(
                version.id,
                "prov:Entity prov:Collection Version",
                number=version.number,
                specializationOf=self._document.id,
                wasRevisionOf=version.parent_id,
                wasGeneratedBy=cause,
                generatedAtTime=version.created_at,
            )
            if version.number == self._shown.number:
                members = [_iri(entry.revision) for entry in self._shown.entries]
                node |= {"hadMember": members, "entries": members}
            yield node
            if is_revocation:
                yield _node(
                    cause,
                    "prov:Activity Revocation",
                    wasAssociatedWith=self._who(version.author),
                    endedAtTime=version.created_at,
                )

    def _of_entries(self) -> Iterator[Node]:
        bases = dict(self._changes.values_list("entry_revision", "base"))
        revisions = EntryRevision.objects.filter(version__in=self._versions).order_by("id")
        revocations = {version.source for version in self._versions}
        written = authorships(self._proposals.values())
        entries = {}
        for each in revisions.select_related("entry", "version").defer("version__layout"):
            entries[each.entry_id] = each.entry
            proposal = self._proposals.get(each.version.source)
            yield _node(
                each.id,
                "prov:Entity EntryRevision",
                text=each.body if each.blob is None else None,
                bytes=None if each.blob is None else b64encode(each.blob).decode(),
                path=each.path,
                specializationOf=each.entry_id,
                wasRevisionOf=bases.get(each.id),
                wasGeneratedBy=proposal and proposal.id,
                wasAttributedTo=proposal and self._who(written[proposal.id].writer_of(each.id)),
                wasDerivedFrom=proposal and proposal.current.evidence,
                generatedAtTime=each.version.created_at,
            )
        for entry in entries.values():
            yield _node(
                entry.id,
                "prov:Entity Entry",
                locked=entry.locked,
                restricted=entry.restricted,
                invalidatedAtTime=entry.revoked_at,
                wasInvalidatedBy=_revocation_of(entry.id) if entry.id in revocations else None,
                reason=entry.revocation_reason,
            )

    def _of_proposals(self) -> Iterator[Node]:
        approvals: dict[str, list[str]] = {}
        for approval in self._approvals:
            approvals.setdefault(approval.proposal_id, []).append(approval.id)
            yield _node(
                approval.id,
                "prov:Activity Approval",
                wasAssociatedWith=self._who(approval.reviewer),
                used=approval.revision_id,
                reason=approval.reason,
                endedAtTime=approval.created_at,
            )
        evidence: set[str] = set()
        for proposal in self._proposals.values():
            revision = proposal.current
            evidence.update(revision.evidence)
            yield _node(
                proposal.id,
                "prov:Activity Proposal",
                purpose=proposal.purpose,
                risk=proposal.risk,
                wasAssociatedWith=self._who(proposal.proposer),
                wasInformedBy=approvals.get(proposal.id),
                used=revision.evidence,
                startedAtTime=proposal.created_at,
                endedAtTime=proposal.status_since,
            )
            yield _node(
                revision.id,
                "prov:Entity Revision",
                number=revision.number,
                rationale=revision.rationale,
                wasGeneratedBy=proposal.id,
                wasAttributedTo=self._who(revision.author),
            )
        # By id alone: a record's words are its subject's, and may since have been erased.
        yield from (_node(record, "prov:Entity Record") for record in sorted(evidence))

    def _who(self, actor_id: str) -> str:
        self._actors.add(actor_id)
        return actor_id


def _node(id: str, types: str, **properties: Any) -> Node:
    node: Node = {"@id": _iri(id), "@type": types.split()}
    for name, value in properties.items():
        if value in (None, "", []):
            continue
        if name in _LINKS:
            value = [*map(_iri, value)] if isinstance(value, list) else _iri(value)
        node[name] = value.isoformat() if isinstance(value, datetime) else value
    return node


def _iri(id: str) -> str:
    return f"mg:{id}"


def _revocation_of(entry_id: str) -> str:
    return f"{entry_id}:revocation"
