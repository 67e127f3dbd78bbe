"""Telling a file's format by its content, and reading it."""

import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

from governance.importers.readers import (
    ace,
    hermes,
    json_values,
    langgraph,
    letta,
    mcp,
    mem0,
    owners,
)
from governance.importers.readers.result import Choices, Haul, check_rows
from governance.importers.readers.rows import Placed, known, read
from memory import limits
from memory.errors import Invalid, TooLarge
from memory.formats import import_files, tabular
from memory.formats.document_names import distinct
from memory.formats.encodings import assumption
from memory.formats.skills import is_main_file
from memory.formats.sources import ImportTooLarge, Member, printable
from memory.formats.steering import Steering

_TABLES = (".csv", ".tsv")
#: Files that are never rulebooks. A setting is JSON, so that suffix is not among them.
_DATA = (*_TABLES, ".jsonl", ".ndjson", ".af", ".gz", ".xlsx", ".xls")
_LINES = (".jsonl", ".ndjson", ".gz")
_MARKDOWN = (".md", ".mdc", ".markdown")
_IN_FOLDERS = re.compile(r"(?i:\.(af|jsonl?|ndjson|jsonl\.gz|txt))$|(^|/)(MEMORY|USER)\.md$")
#: A folder's other files may be many and large, so only those that begin like an export are read.
_TELLTALE = re.compile(
    rb'"(memory|entityType|relationType|subsystem|core_memory|memories|memory_blocks|block_ids'
    rb'|agent_type|skills)\\?"|helpful='
)
_ALWAYS_READ = (".af", ".md", "memories.json", "memories.jsonl.gz")
_TELLTALE_BYTES = 16 * limits.KIB
_MOST_DAMAGED_LINES = 100
_LISTS = ("records", "results", "data", "memories", "items", "rows", "facts", "edges", "history")


def read_paths(paths: Sequence[Path], choices: Choices, steering: Steering | None = None) -> Haul:
    finder = _Finder(choices, [str(e.parent if is_main_file(e.name) else e) for e in paths])
    return finder.finish(import_files.read_paths(paths, finder.take, steering))


def read_uploads(
    uploads: Sequence[tuple[str, bytes]], choices: Choices, steering: Steering | None = None
) -> Haul:
    finder = _Finder(choices, [name.partition("/")[0] for name, _ in uploads])
    return finder.finish(import_files.read_uploads(uploads, finder.take, steering))


class _Finder:
    def __init__(self, choices: Choices, given: list[str]) -> None:
        self._haul = Haul(choices, [*map(printable, dict.fromkeys(given))])
        self._bytes_left = limits.IMPORT_BYTES

    def take(self, members: Sequence[Member], is_named: bool) -> bool:
        """Read those that are exports, and say whether there were any."""
        paths = {member.path for member in members}
        taken = False
        for member in members:
            # OpenMemory writes its memories twice, and only the other file names their user.
            if member.path.endswith(".jsonl.gz") and member.path.removesuffix("l.gz") in paths:
                continue
            before = len(self._haul.unreadable)
            with self._haul.trying(member.where):
                if is_named or _may_be_export(member):
                    taken |= self._read(member, is_named)
            if len(self._haul.unreadable) > before:
                self._haul.expected.append(member.where)
                taken = True
        return taken

    def finish(self, reading: import_files.Reading) -> Haul:
        haul = self._haul
        haul.files += reading.found
        haul.unreadable += reading.skipped
        haul.blocks.sort(key=lambda block: block.found.where)
        wanted = [*haul.files, *(block.found for block in haul.blocks)]
        names = distinct([found.name for found in wanted])[len(haul.files) :]
        for at, (block, name) in enumerate(zip(haul.blocks, names, strict=True)):
            if name != block.found.name:
                haul.warnings.append(
                    f"{block.found.where} is named {name}, as {block.found.name} is taken."
                )
                haul.blocks[at] = replace(block, found=replace(block.found, name=name))
        return haul

    def _read(self, member: Member, is_named: bool) -> bool:
        where, suffix = member.where, PurePosixPath(member.path).suffix.lower()
        data = self._spend(member.read(self._bytes_left + 1))
        if data.startswith(b"\x1f\x8b"):
            data = self._spend(_unpacked(data, self._bytes_left + 1))
        is_data = is_named and suffix in _DATA
        try:
            text, encoding = tabular.text_of(data, where)
        except Invalid:
            if is_data:
                raise
            return False
        # A file that is refused halfway leaves nothing behind.
        haul = Haul(self._haul.choices)
        try:
            name = _read_text(haul, where, suffix, text, is_named)
        except RecursionError:
            raise Invalid(f"{where} is nested too deeply.") from None
        if name:
            haul.formats[where] = name
            # Agents are given origins, and a folder's name is no business of theirs.
            origin = f"import:{printable(PurePosixPath(member.path).name)}"
            haul.rows = [row if row.origin else replace(row, origin=origin) for row in haul.rows]
            haul.warnings += filter(None, [assumption(encoding, where)])
            if not (haul.size or haul.blocks or haul.edits):
                haul.leave_out(where, "It holds nothing to import.")
            self._haul.extend(haul)
        elif is_data and not text.strip():
            raise Invalid(f"{where} is empty, so there is nothing to import.")
        elif is_data:
            raise Invalid(
                f"{where} is in no format that can be imported. "
                "Records must be a table or a plain list, with a column or field named text."
            )
        return bool(name)

    def _spend(self, data: bytes) -> bytes:
        self._bytes_left -= len(data)
        if self._bytes_left < 0:
            raise ImportTooLarge(
                f"One import can read at most {limits.IMPORT_BYTES // limits.MIB} MiB, unpacked. "
                "Split the files."
            )
        return data


def _may_be_export(member: Member) -> bool:
    if not _IN_FOLDERS.search(member.path):
        return False
    if member.path.endswith(_ALWAYS_READ):
        return True
    return bool(_TELLTALE.search(member.read(_TELLTALE_BYTES).replace(b"\0", b"")))


def _unpacked(data: bytes, most: int) -> bytes:
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
            return stream.read(most)
    except (OSError, EOFError, zlib.error):
        raise Invalid("It is a damaged gzip archive. Export it again.") from None


def _read_text(haul: Haul, where: str, suffix: str, text: str, is_named: bool) -> str:
    """The name of its format, or nothing if it is no export."""
    if suffix not in _MARKDOWN and tabular.begins_as_json(text):
        found = _json_values(text)
        if name := _read_json(haul, where, found, is_named, suffix in _LINES):
            return name
        damage = next((value for _, value in found if isinstance(value, Invalid)), None)
        if damage and (suffix == ".af" or (is_named and suffix in (*_DATA, ".json"))):
            raise damage
        return ""
    if ace.is_playbook(text):
        ace.read_playbook(haul, where, text)
        return "ACE playbook"
    if suffix not in _DATA and hermes.is_memory_file(where, text):
        hermes.read_memory(haul, where, text)
        return "Hermes memory"
    if is_named and suffix not in _MARKDOWN and (header := _header(text, suffix in _TABLES)):
        rows = _bounded(tabular.table(text, header))
        items = [
            (f"line {at}", row if isinstance(row, Invalid) else _cells(row)) for at, row in rows
        ]
        if any(langgraph.is_item(row) for _, row in items[:1]):
            langgraph.read(haul, where, items)
            return "LangGraph store"
        read(haul, where, items)
        return "CSV of records"
    return ""


def _json_values(text: str) -> list[Placed]:
    found: list[Placed] = []
    damaged = 0
    for line, value in islice(
        tabular.json_values(text, **json_values.FINITE), limits.IMPORT_ROWS + 1
    ):
        found.append((f"line {line}", value))
        if isinstance(value, Invalid) and (damaged := damaged + 1) > _MOST_DAMAGED_LINES:
            raise TooLarge(f"Over {_MOST_DAMAGED_LINES} lines are damaged. {value.detail}")
    match found:
        case [(_, str(inner))]:  # as Letta's web client saves an agent
            return _json_values(inner)
        case [(_, list(items))]:
            return _numbered(items)
    return _bounded(found)


def _read_json(haul: Haul, where: str, items: list[Placed], is_named: bool, is_lines: bool) -> str:
    def has(test: Callable[[Any], bool]) -> bool:
        return any(test(value) for _, value in items[:_MOST_DAMAGED_LINES])

    only: Any = items[0][1] if len(items) == 1 else None
    if letta.is_agent_file(only):
        letta.read(haul, where, only)
        return "Letta agent file"
    if mem0.is_openmemory(only):
        mem0.read_openmemory(haul, where, only)
        return "OpenMemory backup"
    if ace.is_skillbook(only):
        ace.read_skillbook(haul, where, only)
        return "ACE skillbook"
    if mcp.is_graph(only) or has(mcp.is_item):
        mcp.read(haul, where, mcp.items_in(only) if mcp.is_graph(only) else items)
        return "MCP memory"
    if has(hermes.is_pending):
        for place, item in items:
            here = where if only else f"{where}, {place}"
            with haul.trying(here):
                hermes.read_pending(haul, here, json_values.fields(item))
        return "Hermes backlog"
    if has(mem0.is_reply):
        mem0.read_replies(haul, where, [value for _, value in items])
        return "mem0 export"
    if has(mem0.is_memory):
        mem0.read(haul, where, items)
        return "mem0 export"
    if has(mem0.is_openmemory_row):
        read(haul, where, items, source="agent")
        return "OpenMemory backup"
    is_listed = is_lines or any(place == "row 1" for place, _ in items[:1])
    if isinstance(only, dict) and not (is_listed and _is_row(only)):
        lists = (only[name] for name in _LISTS if isinstance(only.get(name), list))
        rows = _numbered(owners.handed_down(only, next(lists, [])))
        # A lone object with a key such as "note" is more likely a setting than a record.
        is_one = "text" in only or "subject" in known(only) or langgraph.is_item(only)
        items = rows or (items if is_one else [])
    if is_named and has(langgraph.is_item):
        langgraph.read(haul, where, items)
        return "LangGraph store"
    if is_named and has(_is_row):
        read(haul, where, items)
        return "JSON of records"
    return ""


def _is_row(value: Any) -> bool:
    return isinstance(value, dict) and "text" in known(value)


def _header(text: str, is_table: bool) -> tabular.Header | None:
    """The line that names most columns. Without a table's suffix, it must not be prose."""

    def count(header: tabular.Header) -> int:
        names = known(header.titles)
        return len(names) if "text" in names else 0

    def merit(header: tabular.Header) -> tuple[int, bool]:
        # A title above the table may be the one word "Memory".
        return count(header), len(header.titles) > 1

    best = max(tabular.possible_headers(text), key=merit)
    is_plain = best.line == 1 and all(title.count(" ") < 2 for title in best.titles)
    return best if (count(best) if is_table else count(best) > 1 and is_plain) else None


def _cells(pairs: list[tuple[str, str]]) -> dict[str, str]:
    """Two columns of one title are both kept."""
    cells: dict[str, str] = {}
    for number, (title, cell) in enumerate(pairs, 1):
        cells[f"{title} ({number})" if title in cells else title] = cell
    return cells


def _numbered(items: list[Any]) -> list[Placed]:
    return _bounded((f"row {number}", item) for number, item in enumerate(items, 1))


def _bounded(items: Iterable[Any]) -> list[Any]:
    kept = list(islice(items, limits.IMPORT_ROWS + 1))
    check_rows(len(kept))
    return kept
