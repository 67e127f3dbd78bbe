"""Which of an agent's documents an imported file is a new version of."""

import os
from collections.abc import Sequence
from dataclasses import replace

from memory.documents import selectors as documents
from memory.documents.models import Document
from memory.formats.document_names import distinct, name_for_file
from memory.formats.entries import Kind
from memory.formats.import_files import Found
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent


def document_for(
    actor: Actor, agent: Agent, found: Found, all_found: Sequence[Found]
) -> tuple[Found, Document | None]:
    """The one at its path, else the one of its name. A name that is another file's is changed."""
    theirs = documents.documents(actor).filter(agents=agent, subject=None)
    is_placed = found.kind is not Kind.SKILL or "/" in found.path
    if is_placed and not found.is_named:
        at_path = theirs.filter(path=found.path).order_by("id")
        # Its own before a shared one, and of two, the one that has the name as well.
        ranked = sorted(at_path, key=lambda each: (not each.owner_id, each.name != found.name))
        if ranked:
            return found, ranked[0]
    named = documents.named(actor, found.name, agent=agent)
    if named and not found.is_named and _is_another_file(named, found, all_found):
        taken = {*theirs.values_list("name", flat=True), *(each.name for each in all_found)}
        wanted = found.name if found.kind is Kind.SKILL else name_for_file(found.path)
        return replace(found, name=distinct([*taken, wanted])[-1]), None
    if named and not is_placed and "/" in named.path:
        return replace(found, path=named.path), named
    return found, named


def moved_from(document: Document | None, found: Found) -> str:
    """Its path, if the import knows more of that than was remembered. That alone is a change."""
    is_cut_short = document and document.path and found.path.endswith(f"/{document.path}")
    return document.path if document and is_cut_short else ""


def _is_another_file(document: Document, found: Found, all_found: Sequence[Found]) -> bool:
    """Otherwise the file has moved, or is a copy that was exported and edited."""
    if Kind.FILE in (document.kind, found.kind):
        return True
    if document.path in ("", found.path) or (found.kind is Kind.SKILL and "/" not in found.path):
        return False
    is_on_disk = found.root and os.path.lexists(found.root / document.path)
    return bool(is_on_disk) or any(each.path == document.path for each in all_found)
