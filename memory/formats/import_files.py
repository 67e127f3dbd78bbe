"""Finds rulebooks and skills in files, folders, archives and uploads."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from memory import limits
from memory.errors import Invalid, TooLarge
from memory.formats import document_names, sources
from memory.formats.encodings import UTF_8, assumption, decode, refuse_other_formats
from memory.formats.entries import Kind
from memory.formats.markdown import split
from memory.formats.paths import check_apart, check_path
from memory.formats.skills import (
    File,
    check_file_size,
    check_skill_size,
    front_matter,
    is_main_file,
)
from memory.formats.sources import Member, printable
from memory.formats.steering import TOOL_FOLDERS
from memory.formats.storable import check_length

# The capitals matter in the first group: docs/agents.md is a page about agents.
_RULE_FILE = re.compile(
    r"(AGENTS|AGENTS\.override|CLAUDE|CLAUDE\.local|GEMINI)\.(?i:md)$"
    r"|(?i:\.mdc|\.cursorrules|copilot-instructions\.md|\.instructions\.md)$"
    r"|(^|/)\.(claude|cursor)/rules/.+\.md$"
    r"|^(?i:agents|claude|gemini)\.md$"
)
_ARCHIVE_SUFFIXES = (".zip", ".skill")
_TOOL_FOLDER_DEPTH = 3


@dataclass(frozen=True, slots=True)
class Found:
    """A document to propose. ``path`` is remembered for export; ``where`` is for messages."""

    kind: Kind
    name: str
    where: str
    path: str
    text: str = ""
    encoding: str = UTF_8
    files: dict[str, File] = field(default_factory=dict)

    @property
    def warnings(self) -> list[str]:
        encodings = {f"{self.where}/{path}": file.encoding for path, file in self.files.items()}
        said = (
            assumption(e, where) for where, e in (encodings or {self.where: self.encoding}).items()
        )
        return list(filter(None, said))


class Skipped(NamedTuple):
    where: str
    why: str


class Reading(NamedTuple):
    found: list[Found]
    skipped: list[Skipped]


#: Is offered files that are no skill or rule file, with whether the person named them, and says
#: whether it took any.
Taker = Callable[[Sequence[Member], bool], bool]


def read_paths(paths: Sequence[Path], take: Taker | None = None) -> Reading:
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on an unreadable parent
            raise Invalid(f"{path} does not exist, or cannot be reached. Check the path.")
    reader = _Reader(take)
    wanted = (path.parent if is_main_file(path.name) and path.is_file() else path for path in paths)
    by_location = {_absolute(path): path for path in wanted}
    files = [location for location in by_location if not location.is_dir()]
    for location, path in by_location.items():
        if location.is_dir():
            reader.folder(path)
        else:
            reader.named_file(sources.on_disk(path, _remembered_path(location, files)))
    return reader.reading()


def read_uploads(uploads: Sequence[tuple[str, bytes]], take: Taker | None = None) -> Reading:
    """Read files by their relative names. Those of an uploaded folder begin with its name."""
    reader = _Reader(take)
    members = sources.without_clutter(sources.in_memory(name, data) for name, data in uploads)
    loose_skill = any(is_main_file(member.path) for member in members)
    folders: defaultdict[str, list[Member]] = defaultdict(list)
    for member in members:
        top, slash, _ = member.path.partition("/")
        stands_alone = _is_archive(member) or _RULE_FILE.search(member.path) or not loose_skill
        if not slash and stands_alone:
            reader.named_file(member)
        else:
            folders["" if loose_skill else top].append(member)
    for top, inside in folders.items():
        reader.packed(inside, top, top or "The upload")
    return reader.reading()


class _Reader:
    def __init__(self, take: Taker | None) -> None:
        self._take = take or (lambda members, is_named: False)
        self._found: list[Found] = []
        self._skipped: list[Skipped] = []
        self._budget = sources.Budget()

    def reading(self) -> Reading:
        # Sorted before names are handed out, so that the order of the arguments does not matter.
        found = sorted(self._found, key=lambda one: (one.path.count("/"), one.path, one.where))
        names = document_names.distinct([one.name for one in found])
        renamed = [replace(one, name=name) for one, name in zip(found, names, strict=True)]
        return Reading(renamed, list(dict.fromkeys(self._skipped)))

    def named_file(self, member: Member) -> None:
        with self._skipping(member.where):
            if not _is_archive(member):
                if _RULE_FILE.search(member.path) or not self._take([member], True):
                    self._rulebook(member)
                return
            data = member.read(limits.IMPORT_BYTES + 1)
            if len(data) > limits.IMPORT_BYTES:
                raise TooLarge(
                    f"{member.where} is larger than {limits.IMPORT_BYTES // limits.MIB} MiB. "
                    "Pack fewer files in it."
                )
            members = sources.in_archive(data, member.where)
            self.packed(members, PurePosixPath(member.path).stem, member.where)

    def folder(self, root: Path) -> None:
        unlisted: list[Skipped] = []
        members = list(sources.in_folder(root, lambda *why: unlisted.append(Skipped(*why))))
        self._skipped += unlisted
        location = _absolute(root)
        prefix = "".join(f"{part}/" for part in _from_tool_folder(location))
        self._search(members, location.name, str(root), prefix, unlisted)

    def packed(self, members: list[Member], name: str, where: str) -> None:
        """Search an archive or upload. A single folder round all of it is no part of the paths."""
        safe = []
        for member in members:
            if member.path.startswith("/") or ".." in member.path.split("/"):
                with self._skipping(member.where):
                    check_path(member.path)
            else:
                safe.append(member)
        tops = {member.path.partition("/")[:2] for member in safe}
        top, slash = tops.pop() if len(tops) == 1 else ("", "")
        if slash and top not in TOOL_FOLDERS:
            name = top
            safe = [replace(member, path=member.path[len(top) + 1 :]) for member in safe]
        self._search(safe, name, where)

    def _search(
        self,
        members: list[Member],
        name: str,
        where: str,
        prefix: str = "",
        unlisted: Sequence[Skipped] = (),
    ) -> None:
        reports = len(self._found) + len(self._skipped)
        skills, others = _by_skill(members)
        for folder, inside in skills.items():
            skill_where = printable(f"{where}/{folder}".rstrip("/") if folder else where)
            with self._skipping(skill_where):
                for failure in unlisted:
                    if Path(failure.where).is_relative_to(skill_where):
                        raise Invalid(failure.why)
                self._skill(inside, folder, PurePosixPath(folder).name or name, skill_where)
        rest = []
        for member in others:
            is_rule_file = _RULE_FILE.search(prefix + member.path)
            if member.link and not member.link.target:
                if is_rule_file or member.link.may_be_folder:
                    self._skip_link(member)
            elif is_rule_file:
                with self._skipping(member.where):
                    self._rulebook(replace(member, path=prefix + member.path))
            else:
                rest.append(member)
        took_any = self._take(rest, False)
        if reports == len(self._found) + len(self._skipped) and not (unlisted or took_any):
            why = (
                "It holds no SKILL.md and no rule file such as AGENTS.md, nor another tool's "
                "export. To import a table, or another file as a rulebook, name the file itself."
            )
            self._skipped.append(Skipped(printable(where), why))

    def _rulebook(self, member: Member) -> None:
        data = self._budget.read(member)
        check_file_size(len(data), member.where)
        refuse_other_formats(data, member.where)
        text, encoding = decode(data, member.where)
        check_length(len(text), member.where)
        if not text.strip():
            raise Invalid(f"{member.where} is empty, so there is nothing to import.")
        split(text)  # refuses a text of too many entries while it can still be skipped
        name = document_names.name_for_file(member.path)
        path = _safe(member.path, f"{name}.md")
        self._found.append(Found(Kind.RULEBOOK, name, member.where, path, text, encoding))

    def _skill(self, members: list[Member], folder: str, folder_name: str, where: str) -> None:
        check_skill_size([0] * len(members))
        files: dict[str, File] = {}
        paths, sizes = [], []
        for member in members:
            if member.link and not (member.link.target and member.link.target.startswith(folder)):
                self._skip_link(member)
                continue
            path = check_path(member.path.removeprefix(folder))
            data = self._budget.read(member)
            files[path] = File.from_bytes(data, member.where, member.executable)
            paths.append(path)
            sizes.append(len(data))
            check_skill_size(sizes)
        check_apart(paths)
        main = next((file for path, file in files.items() if is_main_file(path)), File())
        if not main.text.strip():
            raise Invalid(
                f"The SKILL.md of {where} is empty or a link. Put the skill's text in it."
            )
        declared = front_matter(main.text).fields.get("name")
        has_name = isinstance(declared, str | int) and str(declared).strip()
        name = document_names.slug(str(declared) if has_name else folder_name, "skill")
        path = _safe(folder_name, name)
        self._found.append(
            Found(Kind.SKILL, name, where, path, main.text, main.encoding or UTF_8, files)
        )

    def _skip_link(self, member: Member) -> None:
        why = (
            "It is a symbolic link, and those are followed only to a file in the same folder "
            "on disk. Copy its target in, or import that by itself."
        )
        self._skipped.append(Skipped(member.where, why))

    @contextmanager
    def _skipping(self, where: str) -> Iterator[None]:
        try:
            yield
        except sources.ImportTooLarge:
            raise
        except (Invalid, TooLarge) as refusal:
            self._skipped.append(Skipped(where, refusal.detail))


def _by_skill(members: list[Member]) -> tuple[dict[str, list[Member]], list[Member]]:
    """The members of each outermost skill folder ("" or ending in a slash), and the rest."""
    split_paths = (member.path.rpartition("/") for member in members)
    folders = {parent + slash for parent, slash, name in split_paths if is_main_file(name)}
    skills: defaultdict[str, list[Member]] = defaultdict(list)
    others: list[Member] = []
    for member in sorted(members, key=lambda member: member.path):
        slashes = re.finditer("^|/", member.path[: limits.PATH_CHARACTERS * 4])
        parents = (member.path[: slash.end()] for slash in slashes)
        folder = next((parent for parent in parents if parent in folders), None)
        (others if folder is None else skills[folder]).append(member)
    return skills, others


def _remembered_path(file: Path, named_files: list[Path]) -> str:
    """A file's name, and enough of its path to tell it from namesakes or place it for a tool."""
    namesakes = [other for other in named_files if other.name == file.name]
    if len(namesakes) > 1 and len({other.anchor for other in namesakes}) == 1:
        return file.relative_to(os.path.commonpath(namesakes)).as_posix()
    return "/".join([*_from_tool_folder(file.parent), file.name])


def _from_tool_folder(folder: Path) -> tuple[str, ...]:
    """The end of a path from .cursor, .github or .claude on, if one of them is near."""
    parts = folder.parts[-_TOOL_FOLDER_DEPTH:]
    for at, part in enumerate(parts):
        if part in TOOL_FOLDERS and parts[at + 1 : at + 2] in ((), ("rules",), ("instructions",)):
            return parts[at:]
    return ()


def _absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))


def _is_archive(member: Member) -> bool:
    return member.path.lower().endswith(_ARCHIVE_SUFFIXES)


def _safe(path: str, fallback: str) -> str:
    for candidate in (path, fallback):
        try:
            return check_path(candidate)
        except Invalid:
            continue
    return f"_{fallback}"  # a name that Windows reserves
