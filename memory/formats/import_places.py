"""Where in its project an imported file is, and which paths are the same file."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from memory.formats.sources import Link, Member
from memory.formats.steering import TOOL_FOLDERS, project_folder

_TOOL_FOLDER_DEPTH = 3


def absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))


def root_of(folder: Path, *, may_be_project: bool = False) -> Path | None:
    """The git work tree round a folder, else the current folder if that holds it."""
    for each in (folder, *folder.parents):
        if os.path.lexists(each / ".git"):
            return each
    is_inside = folder.is_relative_to(here := Path.cwd()) and here != here.parent
    if is_inside and (not may_be_project or from_tool_folder(folder)):
        return here
    return None


def prefix_of(folder: Path, root: Path | None) -> str:
    return "".join(f"{part}/" for part in folder.relative_to(root).parts) if root else ""


def from_tool_folder(folder: Path) -> str:
    """The end of a path from a folder such as .claude on, if one is near."""
    parts = folder.parts[-_TOOL_FOLDER_DEPTH:]
    start = next((at for at, part in enumerate(parts) if part in TOOL_FOLDERS), len(parts))
    return "".join(f"{part}/" for part in parts[start:])


def short_path(file: Path, named_files: Sequence[Path]) -> str:
    """A file's name, and enough of its path to tell it from namesakes or place it for a tool."""
    namesakes = [other for other in named_files if other.name == file.name]
    if len(namesakes) > 1 and len({other.anchor for other in namesakes}) == 1:
        return file.relative_to(os.path.commonpath(namesakes)).as_posix()
    return from_tool_folder(file.parent) + file.name


def under(prefix: str, member: Member) -> Member:
    link = member.link
    if link and link.target:
        link = replace(link, target=prefix + link.target)
    elif link and link.folder is not None:
        link = replace(link, folder=prefix + link.folder)
    return replace(member, path=prefix + member.path, link=link)


def through_folder_links(
    members: Sequence[Member], steers: Callable[[str], bool]
) -> Iterator[Member]:
    """Files that steer only by way of a link to their folder, such as .claude/commands."""
    for link in members:
        if link.link is None or (folder := link.link.folder) is None:
            continue
        for each in members:
            is_file = each.link is None or each.link.target
            if is_file and each.path.startswith(folder) and not steers(each.path):
                path = f"{link.path}/{each.path.removeprefix(folder)}"
                if steers(path):
                    real = each.link.target if each.link else each.path
                    yield replace(each, path=path, link=Link(real, is_by_folder=True))


def same_file_as(member: Member) -> str:
    """The path that it is one document with.

    A link that overrides other rules, or brings them where they did not apply, is a change itself.
    """
    link = member.link
    if link is None or not link.target:
        return member.path
    overrides = member.path.rpartition("/")[2] == "AGENTS.override.md"
    applies_already = project_folder(member.path).startswith(project_folder(link.target))
    return link.target if link.is_by_folder or (applies_already and not overrides) else member.path
