"""The single changes that every way of proposing ends in."""

from dataclasses import replace

from audit.ids import new_id
from memory.formats.entries import Change, EntryData, Op
from memory.formats.markdown import Block


def new_entry(block: Block, path: str = "") -> EntryData:
    return EntryData(new_id("ent"), new_id("erv"), block.body, block.before, block.after, path)


def rewritten(old: EntryData, block: Block) -> EntryData:
    """The entry with this text. Only another body makes another revision."""
    if block == (old.before, old.body, old.after):
        return old
    revision = old.revision if block.body == old.body else new_id("erv")
    return replace(old, revision=revision, body=block.body, before=block.before, after=block.after)


def add(entry: EntryData, anchor: str) -> Change:
    return Change(Op.ADD, entry.id, anchor=anchor, value=entry)


def remove(entry: EntryData) -> Change:
    return Change(Op.REMOVE, entry.id, base=entry.revision)


def move(entry: EntryData, anchor: str) -> Change:
    return Change(Op.MOVE, entry.id, base=entry.revision, anchor=anchor)


def update(old: EntryData, new: EntryData) -> list[Change]:
    """A replace, a respace or nothing, as the two differ."""
    if old.revision != new.revision or old.body != new.body:
        return [Change(Op.REPLACE, old.id, base=old.revision, value=new)]
    if (old.before, old.after) != (new.before, new.after):
        return [Change(Op.RESPACE, old.id, value=new)]
    return []
