import asyncio
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextvars import ContextVar
from itertools import islice
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    WRITES_IDX_MAP,
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
    DeltaChannelHistory,
    get_checkpoint_id,
    get_checkpoint_metadata,
)
from langgraph.checkpoint.serde.base import SerializerProtocol

from mnemogate_client.api import Part
from mnemogate_client.clients import Client
from mnemogate_client.langgraph._subjects import SubjectBound, given_in
from mnemogate_client.replies import Step

_STATE = ""
_PARTS_AT_ONCE = 1_000
_FEWEST_STEPS = 20
#: The thread that was last read in this context, and its subject.
_last_read: ContextVar[tuple[str, str | None]] = ContextVar("last_read", default=("", None))


class MnemogateSaver(SubjectBound, BaseCheckpointSaver[int]):
    """Keeps each subject's threads apart, as bytes that the server never deserialises."""

    def __init__(
        self,
        client: Client,
        *,
        subject: str | None = None,
        subject_key: str | None = None,
        serde: SerializerProtocol | None = None,
    ) -> None:
        super().__init__(serde=serde)
        self._bind(client, subject, subject_key)

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return next(self.list(self._completed(config), limit=1), None)

    def list(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> Iterator[CheckpointTuple]:
        subject, wanted = self._subject_in(config), config["configurable"] if config else {}
        steps = self.client.thread_steps(
            str(wanted["thread_id"]) if "thread_id" in wanted else None,
            namespace=wanted.get("checkpoint_ns"),
            step=wanted.get("checkpoint_id") or None,
            before=get_checkpoint_id(before) if before else None,
            subject=subject,
            # Metadata is inside the bytes, so it is filtered here.
            limit=None if filter else limit,
        )
        found = (self._tuple(step, subject) for step in steps)
        conditions = (filter or {}).items()
        matching = (e for e in found if all(e.metadata.get(k) == v for k, v in conditions))
        return islice(matching, limit)

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        # Each is whole, so that erasing one that mentions somebody breaks no other.
        state = [checkpoint, get_checkpoint_metadata(config, metadata), get_checkpoint_id(config)]
        return self._save(config, checkpoint["id"], [Part(_STATE, self._dump(state))])

    def put_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        parts = []
        for place, (channel, value) in enumerate(writes):
            index = WRITES_IDX_MAP.get(channel, place)
            data = self._dump([task_path, task_id, index, channel, value])
            parts.append(Part(f"{task_id}/{index}", data, replace=index < 0))
        self._save(config, config["configurable"]["checkpoint_id"], parts)

    def delete_thread(self, thread_id: str) -> None:
        self.client.delete_thread(str(thread_id), subject=self._subject_in())

    def get_delta_channel_history(
        self, *, config: RunnableConfig, channels: Sequence[str]
    ) -> Mapping[str, DeltaChannelHistory]:
        ancestors = _Ancestors(self, channels)
        return ancestors.get_delta_channel_history(config=config, channels=channels)

    async def aget_delta_channel_history(
        self, *, config: RunnableConfig, channels: Sequence[str]
    ) -> Mapping[str, DeltaChannelHistory]:
        return await asyncio.to_thread(
            self.get_delta_channel_history, config=self._completed(config), channels=channels
        )

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return await asyncio.to_thread(self.get_tuple, self._completed(config))

    async def alist(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> AsyncIterator[CheckpointTuple]:
        found = await asyncio.to_thread(
            self.list, config, filter=filter, before=before, limit=limit
        )
        for each in found:
            yield each

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        return await asyncio.to_thread(self.put, config, checkpoint, metadata, new_versions)

    async def aput_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        await asyncio.to_thread(self.put_writes, config, writes, task_id, task_path)

    async def adelete_thread(self, thread_id: str) -> None:
        await asyncio.to_thread(self.delete_thread, thread_id)

    def _completed(self, config: RunnableConfig) -> RunnableConfig:
        """With its namespace and subject spelled out."""
        wanted: dict[str, Any] = {"checkpoint_ns": ""} | config["configurable"]
        if key := self.subject_key:
            thread, (last_thread, last_subject) = str(wanted["thread_id"]), _last_read.get()
            # get_state(subgraphs=True) goes on to read each task's state with a bare config.
            # A task's namespace has its id after a colon, which no other subject's thread shares.
            is_task = thread == last_thread and ":" in wanted["checkpoint_ns"]
            if is_task and given_in(key, config) is None:
                wanted[key] = last_subject
            wanted[key] = self._subject_in({"configurable": wanted})
            _last_read.set((thread, wanted[key]))
        return {"configurable": wanted}

    def _save(self, config: RunnableConfig, step: str, parts: Sequence[Part]) -> RunnableConfig:
        subject, thread = self._subject_in(config), str(config["configurable"]["thread_id"])
        namespace = config["configurable"].get("checkpoint_ns", "")
        for at in range(0, len(parts), _PARTS_AT_ONCE):
            some = parts[at : at + _PARTS_AT_ONCE]
            self.client.save_parts(thread, step, some, namespace=namespace, subject=subject)
        return self._config(thread, namespace, step, subject)

    def _config(
        self, thread: str, namespace: str, step: str, subject: str | None
    ) -> RunnableConfig:
        place = {"thread_id": thread, "checkpoint_ns": namespace, "checkpoint_id": step}
        # LangGraph hands these back to us, for time travel and for a step's ancestors.
        return {"configurable": place | ({self.subject_key: subject} if self.subject_key else {})}

    def _tuple(self, step: Step, subject: str | None) -> CheckpointTuple:
        checkpoint, metadata, parent = self._load(step.parts[_STATE])
        writes = [self._load(data) for name, data in step.parts.items() if name != _STATE]
        writes.sort(key=lambda write: write[:3])
        return CheckpointTuple(
            self._config(step.thread, step.namespace, step.step, subject),
            checkpoint,
            metadata,
            self._config(step.thread, step.namespace, parent, subject) if parent else None,
            [(task, channel, value) for _, task, _, channel, value in writes],
        )

    def _dump(self, value: object) -> bytes:
        kind, data = self.serde.dumps_typed(value)
        return f"{kind}\n".encode() + data

    def _load(self, blob: bytes) -> Any:
        kind, _, data = blob.partition(b"\n")
        return self.serde.loads_typed((kind.decode(), data))


class _Ancestors(BaseCheckpointSaver[int]):
    """For LangGraph's own walk back through a thread, which would make a call for every step."""

    def __init__(self, saver: MnemogateSaver, channels: Sequence[str]) -> None:
        self._saver, self._channels = saver, channels
        self._child: CheckpointTuple | None = None
        self._page: dict[str | None, CheckpointTuple] = {}

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        step = get_checkpoint_id(config)
        if self._child and step not in self._page:
            thread: RunnableConfig = {
                "configurable": config["configurable"] | {"checkpoint_id": None}
            }
            found = self._saver.list(
                thread, before=self._child.config, limit=self._left(self._child)
            )
            self._page = {get_checkpoint_id(each.config): each for each in found}
        # Another branch of the thread can have filled the page.
        self._child = self._page.get(step) or self._saver.get_tuple(config)
        return self._child

    def _left(self, child: CheckpointTuple) -> int:
        """How many steps back the walk will end, at the channels' last snapshots."""
        counters = child.metadata.get("counters_since_delta_snapshot") or {}
        steps = [counters[each][1] + 1 for each in self._channels if each in counters]
        return max([_FEWEST_STEPS, *steps])
