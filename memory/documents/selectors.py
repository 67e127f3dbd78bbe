"""Reads of documents, limited to what the actor may see."""

from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from django.db.models import Exists, OuterRef, Q, QuerySet

from memory.documents.models import Document, DocumentGrant, Entry, EntryRevision, Version
from memory.documents.snapshots import Snapshot, snapshot
from memory.errors import Conflict, Forbidden, Invalid, NotFound
from memory.formats.entries import Kind
from memory.formats.export_files import Export, default_path, files_of
from memory.formats.merge import render
from memory.formats.settings import Setting
from memory.formats.steering import SETTINGS_FILE, Steering
from memory.web.word_search import with_each_word
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent, Member, Subject

SettingType = TypeVar("SettingType", bound=Setting)


def documents(actor: Actor, *, with_retired: bool = False) -> QuerySet[Document]:
    found = actor.workspace.documents.all()
    if actor.agent:
        return servable_to(actor.agent.id, found)
    if not actor.sees_everything:
        found = found.filter(grants__user=actor.id)
    return found if with_retired else found.filter(retired_at=None)


def servable_to(agent_id: str, found: QuerySet[Document]) -> QuerySet[Document]:
    return found.filter(agents=agent_id, retired_at=None, subject__restricted_at=None)


def listed_documents(actor: Actor) -> QuerySet[Document]:
    """An agent's lists lack stopped skills, and subjects' core blocks, which come in runs."""
    if not actor.agent:
        return documents(actor)
    found = documents(actor).filter(subject=None)
    return found.exclude(id__in=stopped_among(found))


def stopped_among(found: QuerySet[Document]) -> list[str]:
    """The ids of the skills that are stopped."""
    kept_back = Entry.objects.filter(
        Q(restricted=True) | ~Q(revoked_at=None), document=OuterRef("id")
    )
    suspects = found.filter(Exists(kept_back), kind=Kind.SKILL)
    return [each.id for each in suspects if snapshot(each).is_stopped]


def matching(found: QuerySet[Document], words: str) -> QuerySet[Document]:
    """Those whose name, path or text, in any version, holds the words."""
    texts = EntryRevision.objects.filter(entry__document=OuterRef("id"))

    def in_text(pattern: str) -> Q:
        return Q(Exists(texts.filter(body__regex=pattern)))

    return found.filter(with_each_word(words, "name", "path", also=in_text))


def is_id(reference: str) -> bool:
    return reference.startswith("doc_")


def document(actor: Actor, reference: str, *, with_retired: bool = False) -> Document:
    if is_id(reference):
        found = documents(actor, with_retired=with_retired).filter(id=reference).first()
    else:
        found = named(actor, reference)
    if found is None:
        raise NotFound(f"There is no document {reference[:120]!r}.")
    return found


def named(
    actor: Actor, name: str, *, agent: Agent | None = None, subject: Subject | None = None
) -> Document | None:
    """For an agent: its own, else a shared one that it has. Else: the shared or the only one."""
    matches = documents(actor).filter(name=name, subject=subject)
    if agent and not actor.agent:
        matches = matches.filter(agents=agent)
    by_owner: dict[str | None, Document] = {each.owner_id: each for each in matches}
    if reader := actor.agent or agent:
        return by_owner.get(reader.id) or by_owner.get(None)
    if len(by_owner) > 1 and None not in by_owner:
        ids = ", ".join(sorted(each.id for each in by_owner.values()))
        raise Conflict(
            f"Several agents have a document named {name!r}. Use its id: {ids}.", code="ambiguous"
        )
    return by_owner.get(None) or next(iter(by_owner.values()), None)


def name_is_taken(actor: Actor, name: str, *, owner: Agent | None, subject: Subject | None) -> bool:
    live = actor.workspace.documents.filter(retired_at=None)
    return live.filter(name=name, owner=owner, subject=subject).exists()


def contents(actor: Actor, document: Document, number: int | None = None) -> Snapshot:
    """A version's entries. An agent gets no revoked or restricted one, nor a stopped skill's."""
    found = snapshot(document, number)
    return replace(found, entries=found.servable) if actor.agent else found


def setting(actor: Actor, agent: Agent, shape: type[SettingType]) -> SettingType | None:
    """The approved setting that the agent follows: its own, else a shared one that it has."""
    found = actor.workspace.documents.filter(
        name=shape.document, kind=Kind.SETTING, agents=agent, retired_at=None
    )
    document = max(found, key=lambda each: each.owner_id is not None, default=None)
    if document is None:
        return None
    # It was checked when it was proposed, but a revoked key can leave it incomplete.
    with suppress(Invalid):
        return shape.parse(render(Kind.SETTING, snapshot(document).entries))
    return None


def steering(actor: Actor, agent: Agent) -> Steering:
    """What steers the agent, by its approved additions and exemptions. A checkout's have no say."""
    found = actor.workspace.documents.filter(
        path=SETTINGS_FILE, kind=Kind.FILE, agents=agent, retired_at=None
    )
    document = max(found.order_by("id"), key=lambda each: each.owner_id is not None, default=None)
    if document is not None:
        with suppress(Invalid):
            return Steering.of(render(Kind.FILE, snapshot(document).servable))
    return Steering.of(None)


def export(actor: Actor, document: Document, number: int | None = None) -> Export:
    kind = Kind(document.kind)
    return files_of(
        kind,
        contents(actor, document, number).entries,
        path=document.path or default_path(kind, document.name),
        encoding=document.encoding,
    )


def versions(
    actor: Actor, document: Document, *, with_candidates: bool = False
) -> QuerySet[Version]:
    stored = Version.with_candidates if with_candidates else Version.objects
    visible = documents(actor, with_retired=True).filter(id=document.id)
    return stored.filter(document__in=visible).defer("layout").order_by("-number")


def entry(actor: Actor, document: Document, entry_id: str) -> Entry:
    visible = documents(actor, with_retired=True).filter(id=document.id)
    found = Entry.objects.filter(document__in=visible, id=entry_id).first()
    if found is None:
        raise NotFound(f"{document} has no entry {entry_id[:40]!r}.")
    return found


def granted_to(actor: Actor, member: Member) -> QuerySet[Document]:
    return documents(actor).filter(grants__user=member.user_id)


def may_review(actor: Actor, document: Document | None) -> bool:
    """A document that does not exist yet has no grants, so limited reviewers leave it to others."""
    if actor.reviews_everything:
        return True
    grant = Q(user=actor.id, content_object=document)
    return bool(actor.is_reviewer and document and DocumentGrant.objects.filter(grant).exists())


def require_review(actor: Actor, document: Document | None, to: str) -> None:
    actor.require_reviewer(to)
    if not may_review(actor, document):
        raise Forbidden(f"You review certain documents only, and may not {to} here.")
