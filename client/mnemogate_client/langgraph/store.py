import asyncio
import json
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from langgraph.config import get_config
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
from mnemogate_client.api import DocumentKind, ItemChange, Source
from mnemogate_client.clients import Client
from mnemogate_client.errors import ApiError, MnemogateError
from mnemogate_client.gated import document_name, live_document
from mnemogate_client.langgraph._subjects import SubjectBound

Namespace = tuple[str, ...]

_ITEMS_AT_ONCE = 1_000


class NotAsSent(UserWarning):
    """A value was quarantined, masked or restricted, so ``get`` will not give it back as it was."""


class MnemogateStore(SubjectBound, BaseStore):
    """Items are kept as a subject's facts. In a ``gated`` namespace, a key names a document of
    that kind: ``get`` reads what was approved, and ``put`` proposes.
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
    ) -> None:
        self._bind(client, subject, subject_key)
        self.source, self.gated = source, dict(gated or {})
        self.origin, self.origin_key = origin, origin_key
        self.text_field, self.on_proposal = text_field, on_proposal
        if not all(isinstance(each, tuple) and each for each in self.gated):
            raise ValueError('gated maps namespaces to kinds, as in {("rules",): "rulebook"}.')

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """As in LangGraph's own stores, reads come first, and the last put of a key counts."""
        ops = list(ops)
        for op in ops:
            validate_op_namespace(op)
        results = [None if isinstance(op, PutOp) else self._read(op) for op in ops]
        puts = {(op.namespace, op.key): op for op in ops if isinstance(op, PutOp)}.values()
        gated = [op for op in puts if self._kind_at(op.namespace)]
        ungated = [op for op in puts if not self._kind_at(op.namespace)]
        for at in range(0, len(ungated), _ITEMS_AT_ONCE):
            self._put(ungated[at : at + _ITEMS_AT_ONCE])
        for op in gated:
            self._propose(op)
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, ops)

    def _read(self, op: GetOp | SearchOp | ListNamespacesOp) -> Result:
        if isinstance(op, ListNamespacesOp):
            return self._namespaces(op)
        if isinstance(op, SearchOp):
            return self._search(op)
        if kind := self._kind_at(op.namespace):
            document = live_document(self.client, op.key)
            if document is None or document.kind != kind:
                return None
            return Item(**self._approved(op.namespace, document))
        found = self.client.item(op.namespace, op.key, subject=self._subject_in())
        return Item(**_fields(found)) if found else None

    def _search(self, op: SearchOp) -> list[SearchItem]:
        if kind := self._kind_at(op.namespace_prefix):
            if op.filter:
                raise MnemogateError("A gated namespace is listed whole, and takes no filter.")
            documents = [each for each in self.client.documents() if each.kind == kind]
            page = documents[op.offset : op.offset + op.limit]
            return [SearchItem(**self._approved(op.namespace_prefix, each)) for each in page]
        found = self.client.items(
            op.namespace_prefix,
            subject=self._subject_in(),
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

    def _put(self, ops: list[PutOp]) -> None:
        if any(op.ttl is not None for op in ops):
            raise NotImplementedError("Items have no TTL. Set a retention period for facts.")
        changes = [ItemChange(op.namespace, op.key, op.value) for op in ops]
        results = self.client.write_items(
            changes, subject=self._subject_in(), source=self.source, origin=self._origin()
        )
        for written in results:
            if note := prompts.about_write(written):
                warnings.warn(f"Record {written.id}: {note}", NotAsSent, stacklevel=4)

    def _origin(self) -> str | None:
        found = None
        if self.origin_key:
            # Outside a graph there is no config.
            with suppress(RuntimeError):
                found = get_config().get("configurable", {}).get(self.origin_key)
        return str(found) if found else self.origin or None

    def _propose(self, op: PutOp) -> None:
        if op.value is None:
            raise MnemogateError("An agent cannot delete a document. A reviewer can retire it.")
        kind, value = self.gated[op.namespace], dict(op.value)
        rationale = value.pop("rationale", None) or "Put in a gated namespace of a LangGraph store."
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
        try:
            proposal = self.client.propose(
                document_name(op.key), kind=kind, text=text, base_version=base, rationale=rationale
            )
        except ApiError as error:
            if error.code != "no-change" or not live:
                raise
        else:
            if self.on_proposal:
                self.on_proposal(proposal)

    def _approved(self, namespace: Namespace, document: replies.Document) -> dict[str, Any]:
        value = {self.text_field: document.text, "version": document.version}
        now = datetime.now(UTC)
        return {
            "namespace": namespace,
            "key": document.name,
            "value": json.loads(document.text) if document.kind == "setting" else value,
            "created_at": now,
            "updated_at": now,
        }

    def _gate_over(self, namespace: Namespace) -> Namespace | None:
        return next((gate for gate in self.gated if namespace[: len(gate)] == gate), None)

    def _kind_at(self, namespace: Namespace) -> DocumentKind | None:
        if namespace not in self.gated and (gate := self._gate_over(namespace)):
            raise InvalidNamespaceError(f"{gate} is gated, and has no namespaces inside it.")
        return self.gated.get(namespace)


def _fields(item: replies.Item) -> dict[str, Any]:
    names = ("namespace", "key", "value", "created_at", "updated_at")
    return {name: getattr(item, name) for name in names}


def _fits(namespace: Namespace, condition: MatchCondition) -> bool:
    path = condition.path
    end = namespace if condition.match_type == "prefix" else namespace[-len(path) :]
    pairs = zip(path, end, strict=False)
    return len(namespace) >= len(path) and all(wanted in ("*", label) for wanted, label in pairs)
