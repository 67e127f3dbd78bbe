"""The folder that Claude's memory tool sees: a subject's items, and the approved documents."""

from collections.abc import Callable, Mapping
from html import unescape
from typing import Any, NamedTuple

from mnemogate_client import prompts
from mnemogate_client.api import DocumentKind, ItemChange, Source
from mnemogate_client.clients import Client
from mnemogate_client.errors import MnemogateError
from mnemogate_client.gated import document_name, live_document
from mnemogate_client.replies import Document, Item, Written

Path = tuple[str, ...]
#: A function is asked at each write, as what the agent last read changes within a conversation.
Origin = str | Callable[[], str | None] | None

NAMESPACE = "memory-tool"
GATED = "approved"
_RATIONALE = "Written with the memory tool, which gives no reasons."
_ABOUT_GATED = (
    f"/memories/{GATED} holds your approved rules and skills. "
    "A change there takes effect only after a person has reviewed it."
)


class _File(NamedTuple):
    content: str | bytes
    document: Document | None = None
    is_shared: bool = False


class MemoryFiles:
    def __init__(self, client: Client, subject: str | None, source: Source, origin: Origin) -> None:
        self._client, self._subject = client, subject
        self._source, self._origin = source, origin

    def view(self, path: str, view_range: list[Any] | None) -> str:
        at = _parse(path)
        found = self._under(at)
        if at not in found and (found or at in ((), (GATED,))):
            return _listing(path, at, found)
        lines = _text_of(_file(found, at)).split("\n")
        first, last = _line_range(view_range, len(lines))
        shown = _numbered(lines, first, last)
        heading = f"Here's the content of {path} with line numbers:\n"
        return heading + (shown if _is_gated(at) else prompts.as_data(shown))

    def create(self, path: str, file_text: str) -> str:
        at = _parse(path)
        self._require_free(at)
        return self._write(at, file_text, None, f"File created successfully at: {path}")

    def str_replace(self, path: str, old_str: str, new_str: str) -> str:
        at = _parse(path)
        file = _file(self._under(at), at)
        text = _text_of(file)
        if old_str not in text and not _is_gated(at):
            # The model may have copied it from a view, which escapes < > and &.
            old_str, new_str = unescape(old_str), unescape(new_str)
        if not old_str or old_str not in text:
            raise MnemogateError(
                f"No replacement was performed, old_str did not appear verbatim in {path}."
            )
        if (count := text.count(old_str)) > 1:
            raise MnemogateError(
                f"No replacement was performed. Multiple occurrences ({count}) of old_str in "
                f"{path}. Please ensure it is unique"
            )
        line, edited = text[: text.index(old_str)].count("\n") + 1, text.replace(old_str, new_str)
        snippet = prompts.as_data(_numbered(edited.split("\n"), max(1, line - 2), line + 2))
        done = (
            "The memory file has been edited. "
            f"Here is the snippet showing the change (with line numbers):\n{snippet}"
        )
        return self._write(at, edited, file.document, done)

    def insert(self, path: str, insert_line: int, insert_text: str) -> str:
        at = _parse(path)
        file = _file(self._under(at), at)
        text = _text_of(file)
        lines = text.removesuffix("\n").split("\n") if text else []
        if not 0 <= insert_line <= len(lines):
            raise MnemogateError(
                f"Invalid `insert_line` parameter: {insert_line}. "
                f"It should be within the range [0, {len(lines)}]."
            )
        lines.insert(insert_line, insert_text.rstrip("\n"))
        edited = "\n".join(lines).removesuffix("\n") + "\n"
        return self._write(at, edited, file.document, f"The file {path} has been edited.")

    def delete(self, path: str) -> str:
        at = _parse(path)
        found = self._removable(at)
        if _is_gated(at):
            return self._propose_files(at, found, dict.fromkeys(found))
        return self._remove(path, found) or f"Successfully deleted {path}"

    def rename(self, old_path: str, new_path: str) -> str:
        old, new = _parse(old_path), _parse(new_path)
        found = self._removable(old)
        if new[: len(old)] == old:
            raise MnemogateError("A path cannot be renamed to itself, or to a place inside itself.")
        self._require_free(new)
        moved = {new + at[len(old) :]: file.content for at, file in found.items()}
        if _is_gated(old):
            if old[:2] != new[:2]:
                raise MnemogateError("An approved file can be renamed only within its own skill.")
            return self._propose_files(old, found, {**dict.fromkeys(found), **moved})
        if _is_gated(new):
            answer = self._write(new, _text_of(_file(found, old)), None, "")
            return f"{answer} {old_path} stays where it is."
        # The old names go last, so that nothing is lost if a new one is quarantined.
        written = self._put(moved)
        if held := next((each for each in written if each.status != "live"), None):
            return f"{old_path} stays, as its copy was held back. {prompts.about_write(held)}"
        if note := self._remove(old_path, found):
            return f"{old_path} was copied to {new_path}. {note}"
        return f"Successfully renamed {old_path} to {new_path}"

    def _remove(self, path: str, found: Mapping[Path, _File]) -> str:
        """Empty, if it was done."""
        note = prompts.about_write(self._put(dict.fromkeys(found))[0])
        return note and f"The deletion of {path} was held back. {note}"

    def _under(self, at: Path) -> dict[Path, _File]:
        """The file at this path, or the files in this folder."""
        found: dict[Path, _File] = {}
        if not at or _is_gated(at):
            for document in (each for each in self._client.documents() if each.is_offered):
                for path, content in _files_of(document).items():
                    found[GATED, *path] = _File(content, document)
        if not _is_gated(at):
            one = self._item(at)
            hidden = [(NAMESPACE, GATED)]
            for item in one or self._client.items(
                (NAMESPACE, *at), subject=self._subject, without=hidden
            ):
                file = _File(str(item.value.get("text", "")), is_shared=item.shared)
                found[*item.namespace[1:], item.key] = file
        return {path: file for path, file in found.items() if path[: len(at)] == at}

    def _item(self, at: Path) -> list[Item]:
        if not at:
            return []
        found = self._client.item((NAMESPACE, *at[:-1]), at[-1], subject=self._subject)
        return [found] if found else []

    def _require_free(self, at: Path) -> None:
        if at in ((), (GATED,)) or self._under(at):
            raise MnemogateError(f"The path {_shown(at)} already exists.")
        if not _is_gated(at) and any(self._item(at[:end]) for end in range(1, len(at))):
            raise MnemogateError(f"A folder of {_shown(at)} is a file.")

    def _removable(self, at: Path) -> dict[Path, _File]:
        if not at:
            raise MnemogateError("/memories itself cannot be deleted or renamed.")
        if _is_gated(at) and len(at) < 3:
            raise MnemogateError(
                "Only a reviewer can retire or rename a document. You can propose edits to it."
            )
        if not (found := self._under(at)):
            raise MnemogateError(f"The path {_shown(at)} does not exist")
        if self._subject is not None and any(file.is_shared for file in found.values()):
            raise MnemogateError(f"{_shown(at)} is shared with other users, so it stays.")
        return found

    def _write(self, at: Path, text: str, base: Document | None, done: str) -> str:
        if _is_gated(at):
            return self._propose_text(at, text, base)
        (written,) = self._put({at: text})
        note = prompts.about_write(written)
        if written.status != "live":
            return f"The change to {_shown(at)} was held back. {note}"
        return f"{_shown(at)} has been saved. {note}" if note else done

    def _put(self, files: Mapping[Path, str | bytes | None]) -> list[Written]:
        changes = [
            ItemChange((NAMESPACE, *at[:-1]), at[-1], None if text is None else {"text": text})
            for at, text in files.items()
        ]
        origin = self._origin() if callable(self._origin) else self._origin
        return self._client.write_items(
            changes, subject=self._subject, source=self._source, origin=origin or None
        )

    def _propose_text(self, at: Path, text: str, base: Document | None) -> str:
        if len(at) > 2:
            skill = base or live_document(self._client, at[1])
            return self._propose(at[1], "skill", skill, files={"/".join(at[2:]): text})
        name, _, suffix = at[1].rpartition(".")
        if suffix not in ("md", "json"):
            raise MnemogateError(
                f"In /memories/{GATED}, rules are NAME.md, a setting is NAME.json, and a skill is "
                "NAME/SKILL.md."
            )
        return self._propose(name, "rulebook" if suffix == "md" else "setting", base, text=text)

    def _propose_files(
        self, at: Path, found: Mapping[Path, _File], changed: Mapping[Path, str | bytes | None]
    ) -> str:
        files = {"/".join(path[2:]): content for path, content in changed.items()}
        return self._propose(at[1], "skill", next(iter(found.values())).document, files=files)

    def _propose(self, name: str, kind: DocumentKind, base: Document | None, **content: Any) -> str:
        proposal = self._client.propose(
            document_name(name),
            kind=None if base else kind,
            base_version=base.version if base else None,
            rationale=_RATIONALE,
            **content,
        )
        return prompts.about_proposal(proposal)


def _parse(path: str) -> Path:
    root, *parts = [part for part in path.split("/") if part not in ("", ".")] or [""]
    if not path.startswith("/") or root != "memories":
        raise MnemogateError(f"Path must start with /memories, got: {path}")
    if ".." in parts or "\\" in path or not path.isprintable():
        raise MnemogateError("A path has no '..', backslash or control character.")
    return tuple(parts)


def _shown(at: Path) -> str:
    return "/".join(("/memories", *at))


def _is_gated(at: Path) -> bool:
    return at[:1] == (GATED,)


def _files_of(document: Document) -> dict[Path, str | bytes]:
    if document.kind == "skill":
        return {(document.name, *path.split("/")): each for path, each in document.files.items()}
    return {(document.name + (".json" if document.kind == "setting" else ".md"),): document.text}


def _file(found: Mapping[Path, _File], at: Path) -> _File:
    if at in found:
        return found[at]
    if found:
        raise MnemogateError(f"The path {_shown(at)} is a directory, not a file.")
    raise MnemogateError(f"The path {_shown(at)} does not exist. Please provide a valid path.")


def _text_of(file: _File) -> str:
    if isinstance(file.content, bytes):
        raise MnemogateError("This is a binary file, which cannot be shown or edited as text.")
    return file.content


def _line_range(given: list[Any] | None, count: int) -> tuple[int, int]:
    match given:
        case None | []:
            return 1, count
        case [int(first), int(last)] if last >= -1:
            return max(1, first), count if last == -1 else last
    raise MnemogateError("`view_range` is two line numbers. The second can be -1, for the end.")


def _numbered(lines: list[str], first: int, last: int) -> str:
    return "\n".join(f"{at:>6}\t{line}" for at, line in enumerate(lines[first - 1 : last], first))


def _listing(path: str, at: Path, found: Mapping[Path, _File]) -> str:
    sizes = {_shown(at): 0} | ({} if at else {f"{_shown((GATED,))}/": 0})
    for place, (content, *_) in found.items():
        size = len(content.encode() if isinstance(content, str) else content)
        sizes[_shown(at)] += size
        for end in range(len(at) + 1, min(len(place), len(at) + 2) + 1):
            if place[end - 1].startswith("."):
                break
            name = _shown(place[:end]) + ("/" if end < len(place) else "")
            sizes[name] = sizes.get(name, 0) + size
    rows = "\n".join(f"{_size(size)}\t{name}" for name, size in sorted(sizes.items()))
    heading = (
        f"Here're the files and directories up to 2 levels deep in {path}, excluding hidden items:"
    )
    if _is_gated(at):
        return f"{heading}\n{rows}\n{_ABOUT_GATED}"
    # File names are a model's words too.
    return f"{heading}\n{prompts.as_data(rows)}{'' if at else _ABOUT_GATED}"


def _size(size: int) -> str:
    return f"{size}B" if size < 1024 else f"{size / 1024:.1f}K"
