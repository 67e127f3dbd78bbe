"""Where top-level Markdown blocks start: markdown-it's block rules, kept near linear."""

import re
from typing import Literal

from markdown_it import MarkdownIt, rules_block
from markdown_it.parser_block import ParserBlock, RuleFuncBlockType
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from memory import limits
from memory.errors import TooLarge

LIST_MARKER = re.compile(r" {0,3}(?:[-+*]|[0-9]{1,9}[.)])(?![^ \t\r\n])")

_DEEPEST_LEVEL = 20
_LISTS = ("bullet_list_open", "ordered_list_open")


class _State(StateBlock):
    """Keeps the tokens that open an entry, and builds nothing else."""

    def __init__(self, source: str) -> None:
        super().__init__(source, _PARSER, {}, [])
        self.openers: list[Token] = []
        self.quoted_lines_left = 100_000 + 4 * self.lineMax
        self._ignored = Token("", "", 0)
        self._in_list = False

    def push(self, ttype: str, tag: str, nesting: Literal[-1, 0, 1]) -> Token:
        level = self.level
        self.level += nesting
        if level == 0:
            self._in_list = ttype in _LISTS
        if nesting < 0 or level != (1 if self._in_list else 0):
            return self._ignored
        if len(self.openers) == limits.ENTRIES:
            raise too_many_entries()
        self.openers.append(Token(ttype, tag, nesting))
        return self.openers[-1]

    def getLines(self, begin: int, end: int, indent: int, keepLastLF: bool) -> str:
        return ""


class _BlockParser(ParserBlock):
    def tokenize(self, state: StateBlock, startLine: int, endLine: int) -> None:
        # A quote scans ahead to the next blank line, so a run of broken ones is quadratic.
        if state.parentType == "blockquote" and isinstance(state, _State):
            state.quoted_lines_left -= endLine - startLine
            if state.quoted_lines_left < 0:
                raise TooLarge(
                    "The text has too many nested or interrupted block quotes to read. "
                    "Put blank lines between them."
                )
        super().tokenize(state, startLine, endLine)


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Find a table's extent without making its cells, which can outnumber its bytes."""
    if not rules_block.table(state, start, end, True):
        return False
    # As on GitHub, a list item wins. Otherwise it would parse by what stands above it.
    if LIST_MARKER.match(state.src, state.bMarks[start] + state.tShift[start]):
        return False
    if silent:
        return True
    terminators = state.md.block.ruler.getRules("blockquote")
    parent, state.parentType = state.parentType, "table"
    line = start + 2
    while not (
        line >= end
        or state.isEmpty(line)
        or not 0 <= state.sCount[line] - state.blkIndent < 4
        or any(rule(state, line, end, True) for rule in terminators)
    ):
        line += 1
    state.push("table", "table", 0).map = [start, line]
    state.line, state.parentType = line, parent
    return True


def _shallow(rule: RuleFuncBlockType) -> RuleFuncBlockType:
    """Read deep nesting as plain text: at its own limit, markdown-it skips all that follows."""

    def limited(state: StateBlock, start: int, end: int, silent: bool) -> bool:
        return (silent or state.level < _DEEPEST_LEVEL) and rule(state, start, end, silent)

    return limited


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * _DEEPEST_LEVEL})
    parser.block = _BlockParser()
    rules = parser.block.ruler
    rules.at("table", _table, {"alt": ["paragraph"]})
    rules.at("list", _shallow(rules_block.list_block), {"alt": ["paragraph", "blockquote"]})
    rules.at(
        "blockquote", _shallow(rules_block.blockquote), {"alt": ["paragraph", "blockquote", "list"]}
    )
    # Link definitions make no token. Read as paragraphs, they become entries like any other text.
    rules.disable("reference")
    rules.getRules("")  # compiled now, as threads share the parser
    return parser


_PARSER = _parser()


def first_lines(source: str) -> list[int]:
    """The line on which each top-level block or list item starts. Lines must end in LF."""
    state = _State(source)
    _PARSER.block.tokenize(state, 0, state.lineMax)
    return [token.map[0] for token in state.openers if token.map]


def too_many_entries() -> TooLarge:
    return TooLarge(
        f"A document can have at most {limits.ENTRIES:,} entries. Split it into several documents."
    )
