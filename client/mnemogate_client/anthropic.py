"""Claude's memory tool. It needs ``mnemogate-client[anthropic]``."""

import asyncio
from typing import Any

from anthropic.tools import ToolError
from anthropic.tools.memory import BetaAbstractMemoryTool, BetaAsyncAbstractMemoryTool
from anthropic.types.beta import BetaCacheControlEphemeralParam

from mnemogate_client import prompts
from mnemogate_client._memory_files import MemoryFiles, Origin
from mnemogate_client.api import Source
from mnemogate_client.clients import Client
from mnemogate_client.errors import MnemogateError

#: The SDK does not validate what a model sends.
_ARGUMENTS: dict[str, dict[str, Any]] = {
    "view": {"path": str, "view_range": list | None},
    "create": {"path": str, "file_text": str},
    "str_replace": {"path": str, "old_str": str, "new_str": str},
    "insert": {"path": str, "insert_line": int, "insert_text": str},
    "delete": {"path": str},
    "rename": {"old_path": str, "new_path": str},
}


class _Commands:
    def __init__(
        self,
        client: Client,
        *,
        subject: str | None = None,
        source: Source = "agent",
        origin: Origin = None,
        cache_control: BetaCacheControlEphemeralParam | None = None,
    ) -> None:
        super().__init__(cache_control=cache_control)  # type: ignore[call-arg]
        client.require_agent()
        self._files = MemoryFiles(client, subject, source, origin)

    def _answer(self, command: Any) -> str:
        name = getattr(command, "command", None)
        if not isinstance(name, str) or name not in _ARGUMENTS:
            raise ToolError(f"`command` must be one of: {', '.join(_ARGUMENTS)}.")
        arguments = {field: getattr(command, field, None) for field in _ARGUMENTS[name]}
        for field, kind in _ARGUMENTS[name].items():
            if not isinstance(arguments[field], kind):
                raise ToolError(f"`{field}` is missing from {name}, or has the wrong type.")
        try:
            reply: str = getattr(self._files, name)(**arguments)
        except MnemogateError as error:
            raise ToolError(prompts.about_error(error)) from None
        return reply


class MemoryTool(_Commands, BetaAbstractMemoryTool):
    """One subject's ``/memories``. Writes to ``/memories/approved`` become proposals."""

    def execute(self, command: Any) -> str:
        return self._answer(command)

    view = create = str_replace = insert = delete = rename = execute


class AsyncMemoryTool(_Commands, BetaAsyncAbstractMemoryTool):
    """``MemoryTool`` for ``AsyncAnthropic``."""

    async def execute(self, command: Any) -> str:
        return await asyncio.to_thread(self._answer, command)

    view = create = str_replace = insert = delete = rename = execute
