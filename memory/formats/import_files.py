"""Finds what steers an agent in files, folders, archives and uploads."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from memory import limits
from memory.errors import Invalid, TooLarge
from memory.formats import document_names, sources
from memory.formats.encodings import UTF_8, assumption, decode, refuse_other_formats
from memory.formats.entries import Kind
from memory.formats.import_places import (
    absolute,
    from_tool_folder,
    prefix_of,
    root_of,
    same_file_as,
    short_path,
    through_folder_links,
    under,
)
from memory.formats.markdown import split
from memory.formats.paths import check_apart, check_path
from memory.formats.skills import (
    MAIN_FILE,
    File,
    check_file_size,
    check_skill_size,
    front_matter,
    is_main_file,
)
from memory.formats.sources import Member, printable
from memory.formats.steering import (
    SETTINGS_FILE,
    SHARED_FOLDERS,
    TOOL_FOLDERS,
    Place,
    Steering,
    included_place,
    includes_in,
)
from memory.formats.storable import check_length

#: Collections name rule files after their projects, as in acme-AGENTS.md.
_NAMED_LIKE_RULES = re.compile(r"(AGENTS(\.override)?|CLAUDE(\.local)?|GEMINI)\.(?i:md)$")
#: Hermes's exports have these names too, and only the content tells.
_MAY_BE_EXPORT = ("MEMORY.md", "USER.md")
_OWN_FOLDERS = frozenset(TOOL_FOLDERS) - frozenset(SHARED_FOLDERS)
_EXEMPT = f"The agent's {SETTINGS_FILE} exempts it."
_UNKNOWN = (
    "It is in a tool's folder, but is no file that is known to steer an agent. "
    f"If it does, add it to {SETTINGS_FILE}."
)
_ARCHIVE_SUFFIXES = (".zip", ".skill")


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
    #: The folder on disk that ``path`` is relative to.
    root: Path | None = field(default=None, compare=False)
    is_included: bool = False
    #: The person chose the name, so that says which document is meant.
    is_named: bool = False

    @property
    def warnings(self) -> list[str]:
        files = self.files if self.kind is Kind.SKILL else {}
        encodings = {f"{self.where}/{path}": file.encoding for path, file in files.items()}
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


class _Tree(NamedTuple):
    """What is being searched. ``prefix`` leads from its project's root to it."""

    #: The same for all that is in one project.
    key: str
    root: Path | None = None
    prefix: str = ""
    #: Stands for ``prefix`` in names, which say no more than the person did.
    short_prefix: str = ""
    skills: tuple[str, ...] = ()

    def short(self, path: str) -> str:
        is_inside = path.startswith(self.prefix)
        return self.short_prefix + path.removeprefix(self.prefix) if is_inside else path


def read_paths(
    paths: Sequence[Path], take: Taker | None = None, steering: Steering | None = None
) -> Reading:
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on an unreadable parent
            raise Invalid(f"{path} does not exist, or cannot be reached. Check the path.")
    reader = _Reader(take, steering)
    wanted = (path.parent if is_main_file(path.name) and path.is_file() else path for path in paths)
    by_location = {absolute(path): path for path in wanted}
    files = [location for location in by_location if not location.is_dir()]
    # Links come last, so that a file which is also named by its own path is found there.
    for location, path in sorted(by_location.items(), key=lambda each: each[0].is_symlink()):
        if location.is_dir():
            reader.folder(path)
        else:
            reader.file_on_disk(path, short_path(location, files))
    return reader.reading()


def read_uploads(
    uploads: Sequence[tuple[str, bytes]],
    take: Taker | None = None,
    steering: Steering | None = None,
) -> Reading:
    """Read files by their relative names. Those of an uploaded folder begin with its name."""
    reader = _Reader(take, steering)
    members = sources.without_clutter(sources.in_memory(name, data) for name, data in uploads)
    loose_skill = any(is_main_file(member.path) for member in members)
    folders: defaultdict[str, list[Member]] = defaultdict(list)
    for member in members:
        top, slash, _ = member.path.partition("/")
        place = Steering().place_of(member.path)
        is_rule_file = place and place.includes
        stands_alone = _is_archive(member) or is_rule_file or not loose_skill
        if not slash and stands_alone:
            reader.named_file(member, _Tree(str(id(member))))
        else:
            folders["" if loose_skill else top].append(member)
    for top, inside in folders.items():
        reader.packed(inside, top, top or "The upload")
    return reader.reading()


class _Reader:
    def __init__(self, take: Taker | None, steering: Steering | None) -> None:
        self._steering = steering or Steering()
        self._real_files: set[tuple[str, str]] = set()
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

    def file_on_disk(self, file: Path, short: str) -> None:
        location = absolute(file)
        root = root_of(location.parent) or location.parents[short.count("/")]
        prefix = prefix_of(location.parent, root)
        member = sources.on_disk(file, prefix + location.name)
        known = sources.in_tree(root, member.path)
        if known and known.link and known.link.target:
            member = replace(member, link=known.link)
            if (real := same_file_as(member)) != member.path and self._place(real):
                member = replace(member, path=real, link=None)
        self.named_file(member, _Tree(str(root), root, prefix, short.removesuffix(location.name)))

    def named_file(self, member: Member, tree: _Tree) -> None:
        with self._skipping(member.where):
            if not _is_archive(member):
                # What a person names is taken even if it is exempt.
                place = self._place(member.path) or Steering().place_of(member.path)
                if (place and not _may_be_export(member)) or not self._take([member], True):
                    self._with_includes([(member, place or Place("", Kind.RULEBOOK))], tree, {})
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
        location = absolute(root)
        short = from_tool_folder(location)
        is_skill = any(is_main_file(member.path) for member in members)
        project = root_of(location, may_be_project=not is_skill)
        project = project or [location, *location.parents][short.count("/")]
        tree = _Tree(str(project), project, prefix_of(location, project), short)
        self._search(members, location.name, str(root), tree, unlisted)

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
        self._search(sources.with_links_followed(safe), name, where, _Tree(where))

    def _search(
        self,
        members: list[Member],
        name: str,
        where: str,
        tree: _Tree,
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
                path = (tree.prefix + folder).rstrip("/") or name
                if folder and self._steering.is_exempt(f"{path}/{MAIN_FILE}"):
                    raise Invalid(_EXEMPT)
                found = self._skill(inside, folder, path, skill_where)
                self._found.append(replace(found, root=tree.root))
        tree = tree._replace(skills=tuple(tree.prefix + folder for folder in skills))
        took_any = self._loose_files([under(tree.prefix, member) for member in others], tree)
        if reports == len(self._found) + len(self._skipped) and not (unlisted or took_any):
            why = (
                "It holds no SKILL.md and no rule file such as AGENTS.md, nor another tool's "
                "export. To import a table, or another file as a rulebook, name the file itself."
            )
            self._skipped.append(Skipped(printable(where), why))

    def _loose_files(self, members: list[Member], tree: _Tree) -> bool:
        """Take what steers, and offer the rest as exports. Says whether any was one."""
        took_any, wanted, rest = False, [], []
        aliases = through_folder_links(members, lambda path: bool(self._place(path)))
        for member in [*members, *aliases]:
            place, link = self._place(member.path), member.link
            if link and not link.target:
                if link.folder is None and (place or link.may_be_folder):
                    self._skip_link(member)
            elif place and _may_be_export(member) and self._take([member], False):
                took_any = True
            elif place:
                wanted.append((member, place))
            else:
                rest.append(member)
        taken = self._with_includes(wanted, tree, {member.path: member for member in members})
        others = []
        for member in (each for each in rest if each.path not in taken):
            if self._steering.is_exempt(member.path) and Steering().place_of(member.path):
                self._skipped.append(Skipped(member.where, _EXEMPT))
            elif _OWN_FOLDERS.isdisjoint(member.path.split("/")):
                others.append(member)
            elif self._take([member], False):
                took_any = True
            else:
                self._skipped.append(Skipped(member.where, _UNKNOWN))
        return self._take(others, False) or took_any

    def _place(self, path: str) -> Place | None:
        place = self._steering.place_of(path)
        if place is None and _NAMED_LIKE_RULES.search(path) and not self._steering.is_exempt(path):
            return Place("", Kind.RULEBOOK)
        return place if place and place.kind is not Kind.SKILL else None

    def _with_includes(
        self, wanted: list[tuple[Member, Place]], tree: _Tree, members: Mapping[str, Member]
    ) -> set[str]:
        """Take these and all that they include, each real file once. Returns their paths."""
        seen, given = {member.path for member, _ in wanted}, len(wanted)
        read: list[tuple[Member, Found]] = []
        for at, (member, place) in enumerate(wanted):  # which grows
            with self._skipping(member.where):
                found = self._document(member, place.kind, tree)
                read.append((member, replace(found, is_included=at >= given)))
                for path in includes_in(member.path, found.text) if place.includes else ():
                    if path not in seen and (included := self._included(path, tree, members)):
                        seen.add(path)
                        wanted.append((included, self._place(path) or included_place(path)))
        for member, found in sorted(read, key=lambda each: (bool(each[0].link), each[0].path)):
            real = same_file_as(member)
            if (tree.key, real) in self._real_files or real.startswith(tree.skills):
                continue
            self._real_files.add((tree.key, real))
            self._found.append(found)
            seen.add(real)
        return seen

    def _included(self, path: str, tree: _Tree, members: Mapping[str, Member]) -> Member | None:
        member = members.get(path) or (tree.root and sources.in_tree(tree.root, path))
        if not member or path.startswith(tree.skills) or is_main_file(PurePosixPath(path).name):
            return None
        if self._steering.is_exempt(path):
            self._skipped.append(Skipped(member.where, _EXEMPT))
        elif member.link and not member.link.target:
            self._skip_link(member)
        else:
            return member
        return None

    def _document(self, member: Member, kind: Kind, tree: _Tree) -> Found:
        data, short = self._budget.read(member), tree.short(member.path)
        if kind is Kind.RULEBOOK:
            return replace(_rulebook(member, data, short), root=tree.root)
        path = check_path(member.path)
        file = File.from_bytes(data, member.where, member.executable)
        files, name = {PurePosixPath(path).name: file}, document_names.name_for_file(path)
        encoding = file.encoding or UTF_8
        return Found(Kind.FILE, name, member.where, path, file.text, encoding, files, tree.root)

    def _skill(self, members: list[Member], folder: str, location: str, where: str) -> Found:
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
        folder_name = PurePosixPath(location).name
        name = document_names.slug(str(declared) if has_name else folder_name, "skill")
        path = _safe(location, name)
        return Found(Kind.SKILL, name, where, path, main.text, main.encoding or UTF_8, files)

    def _skip_link(self, member: Member) -> None:
        why = (
            "It is a symbolic link, and those are followed only to a file in the same folder. "
            "Copy its target in, or import that by itself."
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


def _rulebook(member: Member, data: bytes, short_path: str) -> Found:
    check_file_size(len(data), member.where)
    refuse_other_formats(data, member.where)
    text, encoding = decode(data, member.where)
    check_length(len(text), member.where)
    if not text.strip():
        raise Invalid(f"{member.where} is empty, so there is nothing to import.")
    split(text)  # refuses a text of too many entries while it can still be skipped
    name = document_names.name_for_file(short_path)
    path = _safe(member.path, f"{name}.md")
    return Found(Kind.RULEBOOK, name, member.where, path, text, encoding)


def _may_be_export(member: Member) -> bool:
    return PurePosixPath(member.path).name in _MAY_BE_EXPORT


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


def _is_archive(member: Member) -> bool:
    return member.path.lower().endswith(_ARCHIVE_SUFFIXES)


def _safe(path: str, fallback: str) -> str:
    for candidate in (path, fallback):
        try:
            return check_path(candidate)
        except Invalid:
            continue
    return f"_{fallback}"  # a name that Windows reserves
