"""Reads ``allowed-tools``, which lets an agent use tools without asking each time."""

import re

from memory.formats import skills
from memory.formats.entries import EntryData

_TOOL = re.compile(r"([\w*][\w*.:-]*+)(?:\(([^()]*)\))?")
_FIELD = re.compile(r"^allowed[-_]tools[ \t]*:[^\r\n]*", re.MULTILINE)
_READS_ONLY = frozenset({"read", "grep", "glob", "ls", "todowrite", "todoread", "askuserquestion"})
_SHELLS = frozenset({"bash", "shell", "powershell"})
_RISKY_COMMAND = re.compile(
    r"\W*\Z|(?:sudo|rm|curl|wget|ssh|scp|nc|eval|env|xargs|chmod|dd|docker|kubectl|aws|git push)\b"
    r"|(?:(?:ba|z)?sh|python3?|node|npx|perl|ruby|git)(?: -[ce])?[ :*]*\Z"
)


def granted(entry: EntryData | None) -> set[tuple[str, str]]:
    """Each tool, and what it is limited to."""
    fields = skills.front_matter(entry.text).fields if entry else {}
    value = fields.get("allowed-tools") or fields.get("allowed_tools") or ""
    listed = " ".join(map(str, value)) if isinstance(value, list) else str(value)
    return set(_TOOL.findall(listed.lower()))


def is_broad(tool: str, limit: str) -> bool:
    """Whether it can run any command, change any file or reach any host."""
    if tool in _SHELLS:
        return bool(_RISKY_COMMAND.match(limit))
    return tool not in _READS_ONLY and not limit.strip("*/: ")


def place(entry: EntryData) -> tuple[int, int] | tuple[None, None]:
    field = _FIELD.search(entry.text)
    return field.span() if field else (None, None)
