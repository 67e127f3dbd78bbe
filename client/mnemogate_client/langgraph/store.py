import asyncio
import json
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Unpack

from langgraph.store.base import (
    BaseStore,
    GetOp,
    InvalidNamespaceError,
    Item,
    ListNamespacesOp,
    MatchCondition,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
    validate_op_namespace,
)

from mnemogate_client import prompts, replies
from mnemogate_client.api import DocumentKind, Draft, ItemChange, Source
from mnemogate_client.clients import Client
from mnemogate_client.errors import ApiError, MnemogateError
from mnemogate_client.gated import document_name, live_document
from mnemogate_client.langgraph._files import MAIN_FILE, Tree, content_of, is_path
from mnemogate_client.langgraph._subjects import SubjectBound, given

Namespace = tuple[str, ...]

_ITEMS_AT_ONCE = 1_000
_RATIONALE = "Put in a gated namespace of a LangGraph store."
_NO_DELETING = "An agent cannot delete a document. A reviewer can retire it."


class NotAsSent(UserWarning):
    """A value was quarantined, masked, restricted or queued, so ``get`` will not give it back."""


class NotShared(UserWarning):
    """A namespace that looks like everyone's is kept apart for each subject."""


@dataclass
class Heard:
    """What the store's calls had to tell, which ``get`` and ``put`` have no way to return."""

    notes: list[str] = field(default_factory=list)
    #: Documents were read as the server last gave them, since it is out of reach.
    is_fallback: bool = False


_heard: ContextVar[Heard | None] = ContextVar("heard", default=None)
_wants_files = ContextVar("wants_files", default=False)


@contextmanager
def listening() -> Iterator[Heard]:
    """Within it, notes are collected instead of being given as warnings."""
    token = _heard.set(heard := Heard())
    try:
        yield heard
    finally:
        _heard.reset(token)


class MnemogateStore(SubjectBound, BaseStore):
    """Items are kept as a subject's facts. In a ``gated`` namespace, a key names a document of
    that kind: ``get`` reads what was approved, and ``put`` proposes. Items in a ``shared``
    namespace have no subject.
    """

    def __init__(
        self,
        client: Client,
        *,
        subject: str | None = None,
        subject_key: str | None = None,
        source: Source = "agent",
        origin: str | None = None,
        origin_key: str | None = None,
        gated: Mapping[Namespace, DocumentKind] | None = None,
        text_field: str = "text",
        on_proposal: Callable[[replies.Proposal], object] | None = None,
        shared: Iterable[Namespace] = (),
        private: Iterable[Namespace] = (),
    ) -> None:
        self._bind(client, subject, subject_key)
        self.source, self.gated = source, dict(gated or {})
        self.origin, self.origin_key = origin, origin_key
        self.text_field, self.on_proposal = text_field, on_proposal
        if not all(isinstance(each, tuple) and each for each in self.gated):
            raise ValueError('gated maps namespaces to kinds, as in {("rules",): "rulebook"}.')
        self.shared, self.private = list(shared), list(private)
        if not all(isinstance(each, tuple) for each in [*self.shared, *self.private]):
            raise ValueError('shared and private list namespaces, as in [("faq",)].')
        for each in self.shared:
            if _is_under(each, self.private) or any(_is_under(e, [each]) for e in self.private):
                raise ValueError(f"{each} is shared, and so no part of it can be private.")

    def search(self, namespace_prefix: Namespace, /, **options: Any) -> list[SearchItem]:
        token = _wants_files.set(_is_called_by_deepagents())
        try:
            return super().search(namespace_prefix, **options)
        finally:
            _wants_files.reset(token)

    async def asearch(self, namespace_prefix: Namespace, /, **options: Any) -> list[SearchItem]:
        token = _wants_files.set(_is_called_by_deepagents())
        try:
            return await super().asearch(namespace_prefix, **options)
        finally:
            _wants_files.reset(token)

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """As in LangGraph's own stores, reads come first, and the last put of a key counts."""
        ops = list(ops)
        for op in ops:
            validate_op_namespace(op)
        results = [None if isinstance(op, PutOp) else self._read(op) for op in ops]
        puts = {(op.namespace, op.key): op for op in ops if isinstance(op, PutOp)}.values()
        gated = [op for op in puts if self._kind_at(op.namespace)]
        # deepagents deletes a folder file by file, and a skill must not be left in pieces.
        if any(op.value is None and op.key.endswith(f"/{MAIN_FILE}") for op in gated):
            raise MnemogateError(_NO_DELETING)
        by_subject: dict[str | None, list[PutOp]] = {}
        for op in (op for op in puts if not self._kind_at(op.namespace)):
            by_subject.setdefault(self._subject_at(op.namespace), []).append(op)
        for subject, theirs in by_subject.items():
            for at in range(0, len(theirs), _ITEMS_AT_ONCE):
                self._put(theirs[at : at + _ITEMS_AT_ONCE], subject)
        for op in gated:
            (self._propose_file if is_path(op.key) else self._propose)(op)
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, ops)

    def _read(self, op: GetOp | SearchOp | ListNamespacesOp) -> Result:
        if isinstance(op, ListNamespacesOp):
            return self._namespaces(op)
        if isinstance(op, SearchOp):
            return self._search(op)
        if (kind := self._kind_at(op.namespace)) and is_path(op.key):
            value = Tree(kind, self._documents()).value(op.key)
            return Item(**_now(op.namespace, op.key, value)) if value else None
        if kind:
            document = self._document(op.key)
            if document is None or document.kind != kind:
                return None
            return Item(**self._approved(op.namespace, document))
        found = self.client.item(op.namespace, op.key, subject=self._subject_at(op.namespace))
        return Item(**_fields(found)) if found else None

    def _search(self, op: SearchOp) -> list[SearchItem]:
        if kind := self._kind_at(op.namespace_prefix):
            if op.filter:
                raise MnemogateError("A gated namespace is listed whole, and takes no filter.")
            if _wants_files.get():
                tree = Tree(kind, self._documents())
                paths = tree.paths()[op.offset : op.offset + op.limit]
                return [SearchItem(**_now(op.namespace_prefix, e, tree.value(e))) for e in paths]
            documents = [each for each in self._documents() if each.kind == kind]
            page = documents[op.offset : op.offset + op.limit]
            return [SearchItem(**self._approved(op.namespace_prefix, each)) for each in page]
        found = self.client.items(
            op.namespace_prefix,
            subject=self._subject_at(op.namespace_prefix),
            # An item that was put there by another route must not pass for approved text.
            without=list(self.gated),
            filter=op.filter,
            query=op.query,
            offset=op.offset,
            limit=op.limit,
        )
        return [SearchItem(**_fields(each), score=each.score) for each in found]

    def _namespaces(self, op: ListNamespacesOp) -> list[Namespace]:
        stored = self.client.namespaces(subject=self._subject_in())
        found = [*self.gated, *(each for each in stored if not self._gate_over(each))]
        conditions = op.match_conditions or ()
        wanted = {ns[: op.max_depth] for ns in found if all(_fits(ns, c) for c in conditions)}
        return sorted(wanted)[op.offset : op.offset + op.limit]

    def _documents(self) -> list[replies.Document]:
        approved = self.client.approved()
        if approved.is_fallback and (heard := _heard.get()):
            heard.is_fallback = True
        return _unshadowed(approved.documents)

    def _document(self, name: str) -> replies.Document | None:
        if not self.client.falls_back:
            return live_document(self.client, name)
        document_name(name)
        return next((each for each in self._documents() if each.name == name), None)

    def _subject_at(self, namespace: Namespace) -> str | None:
        return None if _is_under(namespace, self.shared) else self._subject_in()

    def _put(self, ops: list[PutOp], subject: str | None) -> None:
        if any(op.ttl is not None for op in ops):
            raise NotImplementedError("Items have no TTL. Set a retention period for facts.")
        for namespace in dict.fromkeys(op.namespace for op in ops):
            if subject and not (_is_under(namespace, self.private) or _names(namespace, subject)):
                warnings.warn(
                    f"What is put under {namespace[:1]} is seen by that one subject only. List the "
                    "namespace in the store's `private` to confirm that, or in its `shared`.",
                    NotShared,
                    stacklevel=4,
                )
        changes = [ItemChange(op.namespace, op.key, op.value) for op in ops]
        origin = (self.origin_key and given(self.origin_key)) or self.origin or None
        results = self.client.write_items(
            changes, subject=subject, source=self.source, origin=origin
        )
        for written in results:
            if note := prompts.about_write(written):
                _tell(f"Record {written.id}: {note}")

    def _propose_file(self, op: PutOp) -> None:
        tree = Tree(self.gated[op.namespace], _unshadowed(self.client.documents()))
        place = tree.place(op.key)
        content = None if op.value is None else content_of(op.value)
        rationale = (op.value or {}).get("rationale") or f"{_RATIONALE} Its path is {op.key}."
        live = tree.document(place)
        draft = Draft(rationale=rationale, base_version=live.version if live else None)
        if place.file:
            draft["files"] = {place.file: content}
        elif isinstance(content, str):
            draft["text"] = content
        else:
            raise MnemogateError(_NO_DELETING if content is None else "A rule must be text.")
        if proposal := self._submit(place.name, place.kind, **draft):
            told = prompts.about_proposal(proposal)
            if heard := _heard.get():
                heard.notes.append(f"The file is unchanged. {told} Do not repeat the change.")
            else:
                _tell(f"{told} StoreBackend tells the model that it is done. Use MnemogateBackend.")

    def _propose(self, op: PutOp) -> None:
        if op.value is None:
            raise MnemogateError(_NO_DELETING)
        kind, value = self.gated[op.namespace], dict(op.value)
        rationale = value.pop("rationale", None) or _RATIONALE
        if kind == "setting":
            text = json.dumps(value, ensure_ascii=False, indent=2)
        elif value.keys() <= {self.text_field, "version"} and self.text_field in value:
            text = value[self.text_field]
        else:
            raise ValueError(
                f"A value in {op.namespace} has {self.text_field!r}, and may have 'rationale' and "
                "'version'. Nothing else would be kept."
            )
        live = live_document(self.client, op.key)
        read = None if kind == "setting" else value.get("version")
        base = (read or live.version) if live else None
        self._submit(op.key, kind, text=text, base_version=base, rationale=rationale)

    def _submit(
        self, name: str, kind: DocumentKind, **draft: Unpack[Draft]
    ) -> replies.Proposal | None:
        """None if that is the approved text already."""
        try:
            proposal = self.client.propose(document_name(name), kind=kind, **draft)
        except ApiError as error:
            if error.code != "no-change" or not draft.get("base_version"):
                raise
            return None
        if self.on_proposal:
            self.on_proposal(proposal)
        return proposal

    def _approved(self, namespace: Namespace, document: replies.Document) -> dict[str, Any]:
        value = {self.text_field: document.text, "version": document.version}
        is_setting = document.kind == "setting"
        return _now(namespace, document.name, json.loads(document.text) if is_setting else value)

    def _gate_over(self, namespace: Namespace) -> Namespace | None:
        return next((gate for gate in self.gated if namespace[: len(gate)] == gate), None)

    def _kind_at(self, namespace: Namespace) -> DocumentKind | None:
        if namespace not in self.gated and (gate := self._gate_over(namespace)):
            raise InvalidNamespaceError(f"{gate} is gated, and has no namespaces inside it.")
        return self.gated.get(namespace)


def _is_called_by_deepagents() -> bool:
    """Its StoreBackend lists with a plain ``search``, and passes over any key that is no path.

    Other callers get documents by name, and nothing but the caller tells the two apart.
    """
    return bool(sys._getframe(2).f_globals.get("__name__", "").startswith("deepagents."))


def _tell(note: str) -> None:
    if heard := _heard.get():
        heard.notes.append(note)
    else:
        warnings.warn(note, NotAsSent, stacklevel=5)


def _unshadowed(documents: list[replies.Document]) -> list[replies.Document]:
    """A name means the agent's own document, before a shared one."""
    own = {each.name for each in documents if each.owner}
    return [each for each in documents if each.owner or each.name not in own]


def _is_under(namespace: Namespace, prefixes: Iterable[Namespace]) -> bool:
    return any(namespace[: len(each)] == each for each in prefixes)


def _names(namespace: Namespace, subject: str) -> bool:
    whole = re.compile(rf"(?<![^\W_]){re.escape(subject)}(?![^\W_])")
    return any(map(whole.search, namespace))


def _now(namespace: Namespace, key: str, value: Any) -> dict[str, Any]:
    now = datetime.now(UTC)
    return {
        "namespace": namespace,
        "key": key,
        "value": value,
        "created_at": now,
        "updated_at": now,
    }


def _fields(item: replies.Item) -> dict[str, Any]:
    names = ("namespace", "key", "value", "created_at", "updated_at")
    return {name: getattr(item, name) for name in names}


def _fits(namespace: Namespace, condition: MatchCondition) -> bool:
    path = condition.path
    end = namespace if condition.match_type == "prefix" else namespace[-len(path) :]
    pairs = zip(path, end, strict=False)
    return len(namespace) >= len(path) and all(wanted in ("*", label) for wanted, label in pairs)
