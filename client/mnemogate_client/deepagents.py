"""For deepagents, over a ``MnemogateStore``. It needs ``mnemogate-client[deepagents]``."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from deepagents.backends import StoreBackend
from deepagents.backends.protocol import (
    BackendProtocol,
    DeleteResult,
    EditResult,
    GlobResult,
    GrepResult,
    LsResult,
    ReadResult,
    WriteResult,
)
from deepagents.middleware.memory import MemoryMiddleware
from deepagents.middleware.skills import SkillsMiddleware
from langchain.agents.middleware import AgentMiddleware
from langchain_core.runnables import RunnableConfig

from mnemogate_client import prompts
from mnemogate_client.errors import MnemogateError
from mnemogate_client.langgraph.store import listening

Result = TypeVar(
    "Result", DeleteResult, EditResult, GlobResult, GrepResult, LsResult, ReadResult, WriteResult
)


class MnemogateBackend(StoreBackend):
    """A ``StoreBackend`` that tells the model what became of a change.

    deepagents answers "Updated file" to any result that has no error. So whatever is not live,
    such as a proposal, is given as one.
    """

    def ls(self, path: str) -> LsResult:
        return _told(LsResult, super().ls, path)

    def read(self, file_path: str, offset: int = 0, limit: int = 2000) -> ReadResult:
        return _told(ReadResult, super().read, file_path, offset, limit)

    def grep(
        self,
        pattern: str,
        path: str | None = None,
        glob: str | None = None,
        *,
        max_count: int | None = None,
    ) -> GrepResult:
        return _told(GrepResult, super().grep, pattern, path, glob, max_count=max_count)

    def glob(self, pattern: str, path: str | None = None) -> GlobResult:
        return _told(GlobResult, super().glob, pattern, path)

    def write(self, file_path: str, content: str) -> WriteResult:
        return _told(WriteResult, super().write, file_path, content)

    def edit(
        self, file_path: str, old_string: str, new_string: str, replace_all: bool = False
    ) -> EditResult:
        return _told(EditResult, super().edit, file_path, old_string, new_string, replace_all)

    def delete(self, file_path: str) -> DeleteResult:
        return _told(DeleteResult, super().delete, file_path)

    async def aread(self, file_path: str, offset: int = 0, limit: int = 2000) -> ReadResult:
        return await asyncio.to_thread(self.read, file_path, offset, limit)

    async def awrite(self, file_path: str, content: str) -> WriteResult:
        return await asyncio.to_thread(self.write, file_path, content)

    async def aedit(
        self, file_path: str, old_string: str, new_string: str, replace_all: bool = False
    ) -> EditResult:
        return await asyncio.to_thread(self.edit, file_path, old_string, new_string, replace_all)

    async def adelete(self, file_path: str) -> DeleteResult:
        return await asyncio.to_thread(self.delete, file_path)


def _told(shape: type[Result], act: Callable[..., Result], *args: Any, **options: Any) -> Result:
    with listening() as heard:
        try:
            result = act(*args, **options)
        except MnemogateError as error:
            return shape(error=prompts.about_error(error))
    found = (getattr(result, name, None) for name in ("entries", "matches", "file_data"))
    if heard.is_fallback and not any(found):
        return shape(error=prompts.OUT_OF_REACH)
    return shape(error=" ".join(heard.notes)) if heard.notes else result


def reloading(
    backend: BackendProtocol, *, memory: Sequence[str] = (), skills: Sequence[str] = ()
) -> list[AgentMiddleware[Any, Any, Any]]:
    """Middleware that reads ``memory`` and ``skills`` for every turn.

    deepagents' own reads them once for a thread, which would keep a revoked rule in force there.
    """
    found: list[AgentMiddleware[Any, Any, Any]] = []
    if skills:
        found.append(_Skills(backend=backend, sources=list(skills)))
    if memory:
        found.append(_Memory(backend=backend, sources=list(memory), add_cache_control=True))
    return found


class _Memory(MemoryMiddleware[Any, Any]):
    # By its name, it takes the place of deepagents' own.
    name = "MemoryMiddleware"

    def before_agent(self, state: Any, runtime: Any, config: RunnableConfig) -> Any:  # type: ignore[override]
        return super().before_agent(_without(state, "memory_contents"), runtime, config)

    async def abefore_agent(self, state: Any, runtime: Any, config: RunnableConfig) -> Any:  # type: ignore[override]
        return await super().abefore_agent(_without(state, "memory_contents"), runtime, config)


class _Skills(SkillsMiddleware[Any, Any]):
    name = "SkillsMiddleware"

    def before_agent(self, state: Any, runtime: Any, config: RunnableConfig) -> Any:  # type: ignore[override]
        return super().before_agent(_without(state, "skills_metadata"), runtime, config)

    async def abefore_agent(self, state: Any, runtime: Any, config: RunnableConfig) -> Any:  # type: ignore[override]
        return await super().abefore_agent(_without(state, "skills_metadata"), runtime, config)


def _without(state: Any, key: str) -> Any:
    return {name: value for name, value in state.items() if name != key}
