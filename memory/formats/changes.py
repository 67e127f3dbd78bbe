"""What a proposer sends, turned into changes to entries. An empty list changes nothing."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from audit.ids import new_id
from memory.errors import Invalid
from memory.formats import _entry_changes, _json, _match_entries
from memory.formats._operations import ONLY_FILE, from_operations
from memory.formats.encodings import UTF_8
from memory.formats.entries import END, START, Change, EntryData, Kind
from memory.formats.markdown import Block, split
from memory.formats.paths import check_apart, check_path
from memory.formats.skills import MAIN_FILE, File, check_file_size, main_file, size_of
from memory.formats.storable import check_storable

__all__ = ["from_file", "from_files", "from_operations", "from_text", "towards"]


def from_text(kind: Kind, base: Sequence[EntryData], text: str) -> list[Change]:
    """Change ``base`` into a whole new text: Markdown, a SKILL.md, JSON or a file's body."""
    if kind == Kind.FILE:
        return from_file(base, base[0].path if base else "file", File(text))
    if kind == Kind.SKILL:
        main = main_file(base)
        return from_files(base, {main.path if main else MAIN_FILE: File(text)})
    check_storable(text, "The text")
    if kind == Kind.SETTING:
        return _from_json(base, text)
    blocks = split(text)
    pairs, staying = _match_entries.match([old.body for old in base], [new.body for new in blocks])
    target = [
        _entry_changes.rewritten(base[pairs[at]], block)
        if at in pairs
        else _entry_changes.new_entry(block)
        for at, block in enumerate(blocks)
    ]
    return _ordered_changes(base, target, pairs, staying)


def from_files(
    base: Sequence[EntryData], files: Mapping[str, File | None], *, complete: bool = False
) -> list[Change]:
    """Change a skill's files. None removes one, as does leaving it out of a ``complete`` set."""
    target = {old.path: old for old in base if not complete or old.path in files}
    for path, file in files.items():
        check_path(path)
        if file is not None:
            target[path] = _file_entry(path, file, target.get(path))
        elif target.pop(path, None) is None:
            raise Invalid(f"The skill has no file {path!r} to remove. Check the path.")
    check_apart(target)
    return towards(Kind.SKILL, base, list(target.values()))


def from_file(base: Sequence[EntryData], name: str, file: File | None) -> list[Change]:
    """Change a document that is one file. Under a new name it is the same entry, lock and all."""
    if file is None:
        raise Invalid(ONLY_FILE)
    if "/" in check_path(name):
        raise Invalid(f"Give the file's own name, not {name!r}. Its folder goes in the path.")
    return towards(Kind.FILE, base, [_file_entry(name, file, base[0] if base else None)])


def towards(kind: Kind, base: Sequence[EntryData], target: Sequence[EntryData]) -> list[Change]:
    """Change one version of a document into another, knowing entries by their ids."""
    positions = {old.id: at for at, old in enumerate(base)}
    pairs = {at: positions[new.id] for at, new in enumerate(target) if new.id in positions}
    if not kind.is_markdown:
        return _ordered_changes(base, target, pairs, pairs, anchored=False)
    untouched = {at for at in pairs if target[at].revision == base[pairs[at]].revision}
    return _ordered_changes(base, target, pairs, _match_entries.unmoved(pairs, untouched))


def _ordered_changes(
    base: Sequence[EntryData],
    target: Sequence[EntryData],
    pairs: Mapping[int, int],
    staying: Collection[int],
    *,
    anchored: bool = True,
) -> list[Change]:
    kept = set(pairs.values())
    changes = [_entry_changes.remove(old) for at, old in enumerate(base) if at not in kept]
    anchor = START
    for at, new in enumerate(target):
        if at not in pairs:
            changes.append(_entry_changes.add(new, anchor if anchored else END))
        else:
            changes += _entry_changes.update(base[pairs[at]], new)
            if at not in staying:
                changes.append(_entry_changes.move(base[pairs[at]], anchor))
        anchor = new.id
    return changes


def _from_json(base: Sequence[EntryData], text: str) -> list[Change]:
    by_key = {old.path: old for old in base}
    target = [
        _entry_changes.rewritten(by_key[key], Block("", body, ""))
        if key in by_key
        else _entry_changes.new_entry(Block("", body, ""), key)
        for key, body in _json.bodies_by_key(text).items()
    ]
    return towards(Kind.SETTING, base, target)


def _file_entry(path: str, file: File, old: EntryData | None) -> EntryData:
    check_storable(file.text, path)
    was = old or _entry_changes.new_entry(Block("", "", ""), path)
    is_text = file.blob is None
    new = replace(
        was,
        path=path,
        body=file.text if is_text else "",
        blob=file.blob,
        encoding=(file.encoding or was.encoding) if is_text else UTF_8,
        executable=was.executable if file.executable is None else file.executable,
    )
    check_file_size(size_of(new), path)
    return new if old is None or new == old else replace(new, revision=new_id("erv"))
