"""What a proposal does, in one line, told from its changes. Its proposer's account could mislead.

Titles are made for each page and never stored, so an erasure or a redaction has no copy to miss.
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import takewhile

from django.template.defaultfilters import pluralize
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.text import Truncator, get_text_list

from governance.proposals.models import Proposal, Purpose
from governance.proposals.selectors.queue import FirstChange, first_changes
from memory.formats.entries import Kind, Op
from memory.web.highlight import MarkedText

QUOTED_CHARACTERS = 90
#: So many words that stay are quoted on each side of those that change.
CONTEXT_WORDS = 3

_VERBS = {Op.ADD: "add", Op.REPLACE: "change", Op.REMOVE: "remove", Op.MOVE: "move"}
_OTHERS = {Op.ADD: "addition", Op.REPLACE: "edit", Op.REMOVE: "removal", Op.MOVE: "move"}
_PREPOSITIONS = {"add": "to", "remove": "from"}
_NOUNS: dict[str, tuple[str, str]] = {
    Kind.SKILL: ("file", "s"),
    Kind.FILE: ("file", "s"),
    Kind.SETTING: ("key", "s"),
}
#: Other kinds of space are hidden characters, which must show.
_SPACE = re.compile(r"[ \t\r\n]+")
_BULLET_OR_HEADING = re.compile(r"\A(?:[-*+]|#{1,6}) ")


def headline(proposal: Proposal) -> str:
    """It quotes no text, so it suits a browser's history, and needs no query."""
    name = proposal.name
    fixed: dict[str, str] = {
        Purpose.CREATE: f"Create the {proposal.get_kind_display()} {name}",
        Purpose.ROLLBACK: f"Roll back {name}",
        Purpose.ATTACH: f"Share {name} with {proposal.recipient}",
        Purpose.DETACH: f"Stop serving {name} to {proposal.recipient}",
        Purpose.RETIRE: f"Retire {name}",
    }
    if proposal.purpose in fixed:
        return fixed[proposal.purpose]
    counts = {verb: n for op, verb in _VERBS.items() if (n := proposal.current.counts.get(op))}
    if proposal.current.moved_from:
        return f"Move {name}{' and change it' if counts else ''}"
    if not counts:
        return f"Change blank lines in {name}"
    stem, endings = _NOUNS.get(proposal.kind, ("entr", "y,ies"))
    noun = stem + pluralize(list(counts.values())[-1], endings)
    steps = ", ".join(f"{verb} {count:,}" for verb, count in counts.items())
    return f"{steps.capitalize()} {noun} {_PREPOSITIONS.get(' '.join(counts), 'in')} {name}"


def titles_of(proposals: Iterable[Proposal]) -> dict[str, SafeString]:
    """By id, each quoting its change. One query serves them all."""
    listed = list(proposals)
    first = first_changes(listed)
    return {each.id: _title(each, first.get(each.current_id)) for each in listed}


def _title(proposal: Proposal, change: FirstChange | None) -> SafeString:
    if change is None or proposal.current.moved_from or not proposal.changes_text:
        return _shown(headline(proposal))
    place = _shown(_place(proposal))
    if change.op is Op.MOVE and not (change.old or change.new):
        return _shown(headline(proposal))
    if proposal.purpose == Purpose.CREATE:
        return _creation(proposal, change, place)
    verb, what, rest = _VERBS[change.op], _what(proposal, change), _rest(proposal, change)
    if proposal.purpose == Purpose.ROLLBACK:
        back = format_html("Roll back {} to version {}", place, proposal.restores)
        is_whole = proposal.kind == Kind.FILE
        return back if is_whole else format_html("{}: {} {}{}", back, verb, what, rest)
    if proposal.kind == Kind.FILE:
        return format_html("{} the file {}", verb.capitalize(), place)
    where = _PREPOSITIONS.get(verb, "in")
    return format_html("{} {} {} {}{}", verb.capitalize(), what, where, place, rest)


def _place(proposal: Proposal) -> str:
    """People know a rulebook by its file's name."""
    if proposal.kind == Kind.SKILL:
        return f"the skill {proposal.name}"
    return proposal.current.path or (proposal.document and proposal.document.path) or proposal.name


def _creation(proposal: Proposal, change: FirstChange, place: SafeString) -> SafeString:
    size = proposal.current.counts.get(Op.ADD, 0)
    if proposal.kind == Kind.SKILL:
        return format_html("Create {}, with {} file{}", place, size, pluralize(size))
    start = format_html("Create the {} {}", proposal.get_kind_display(), place)
    if proposal.kind == Kind.FILE:
        return start
    more = f" and {size - 1:,} more entr{pluralize(size - 1, 'y,ies')}" if size > 1 else ""
    return format_html("{}, with {}{}", start, _what(proposal, change), more)


def _what(proposal: Proposal, change: FirstChange) -> SafeString:
    path = _shown(Truncator(change.path).chars(QUOTED_CHARACTERS))
    if Kind(proposal.kind).has_files:
        return path
    old, new = _words(change.old), _words(change.new)
    if proposal.kind == Kind.SETTING:
        if change.op is Op.REPLACE:
            return format_html("{} from {} to {}", path, _quoted(old), _quoted(new))
        return format_html("{} = {}", path, _quoted(new)) if change.op is Op.ADD else path
    if change.op is Op.REPLACE and old != new:
        return format_html("{} to {}", *map(_quoted, _differing(old, new)))
    return _quoted(new if change.new else old)


def _rest(proposal: Proposal, change: FirstChange) -> str:
    """A harmless first change must not pass for the whole proposal."""
    left = Counter(proposal.current.counts) - Counter([change.op.value])
    others = [
        f"{left[op]:,} {'more ' * (op is change.op)}{noun}{pluralize(left[op])}"
        for op, noun in _OTHERS.items()
        if left[op]
    ]
    return f", plus {get_text_list(list(others), 'and')}" if others else ""


def _words(text: str) -> list[str]:
    return _BULLET_OR_HEADING.sub("", _SPACE.sub(" ", text).strip(" ")).split(" ")


def _differing(old: list[str], new: list[str]) -> tuple[list[str], list[str]]:
    """Each without the words that both begin and end with, or a late change would be cut off."""
    same_start = _alike(old, new)
    same_end = _alike(old[same_start:][::-1], new[same_start:][::-1])
    start, end = (n - CONTEXT_WORDS if n > CONTEXT_WORDS + 1 else 0 for n in (same_start, same_end))

    def cut(words: list[str]) -> list[str]:
        return ["…"] * bool(start) + words[start : len(words) - end] + ["…"] * bool(end)

    return cut(old), cut(new)


def _alike(old: list[str], new: list[str]) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False))))


def _quoted(words: list[str]) -> SafeString:
    """In an element of its own, so that the text cannot pass for the end of the title."""
    text = " ".join(words)
    text = text if len(text) <= QUOTED_CHARACTERS else text[: QUOTED_CHARACTERS - 1].rstrip() + "…"
    return format_html('“<bdi class="quoted">{}</bdi>”', _shown(text))


def _shown(text: str) -> SafeString:
    return MarkedText(text).html()
