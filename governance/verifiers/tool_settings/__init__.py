"""Says what a tool's settings, subagents and commands newly permit or run."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from governance.verifiers.base import Candidate, Finding, Report, Risk, Severity, Verifier
from governance.verifiers.findings import report_of
from governance.verifiers.tool_settings import scripts, team_list
from governance.verifiers.tool_settings.compare import differences
from governance.verifiers.tool_settings.read import Unreadable, Value, is_strict_json, values_in
from memory.formats.encodings import UTF_8
from memory.formats.entries import EntryData, Kind
from memory.formats.steering import PROSE_SUFFIXES, SETTINGS_FILE, Steering

_MESSAGES = {
    "restriction-removed": "A rule that denied something, or made the tool ask first, is removed.",
    "broadly-allowed": "The agent may now run commands, change files or reach hosts unasked.",
    "allowed": "This changes what the agent may do without asking.",
    "loosened": "This loosens a permission, approval or sandbox mode, or switches a guard off.",
    "more-tools": "This gives the agent more tools.",
    "tools-unlimited": "The list of tools is removed, so every tool is available.",
    "hook": "This adds or changes a hook, which the tool runs without asking.",
    "hook-removed": "A hook is removed. It may have been what stopped or logged something.",
    "mcp-server": "This adds or changes an MCP server, which the tool starts or connects to.",
    "plugin": "This changes plugins, whose hooks, servers and rules are not reviewed here.",
    "command": "This adds or changes a command that the tool runs by itself.",
    "environment": "This changes the environment, which can redirect requests or load code.",
    "endpoint": "This changes where prompts or telemetry are sent.",
    "directory": "This opens another directory to the agent.",
    "rule-files": "This changes which files are read as rules. Add new ones to .mnemogate.json.",
    "ungoverned-script": (
        "This runs a script that is not governed, so that can change without review. "
        "Move it to the tool's hooks folder, or add it to .mnemogate.json."
    ),
    "unexamined-key": "This changes a key or value that is not known here, so it was not examined.",
}
_HIGH = {"restriction-removed", "broadly-allowed", "loosened"}
_RUN = {"hook", "mcp-server", "command"}
_LOOSE_JSON = (
    "This has comments or trailing commas. A tool that wants strict JSON would ignore all of it, "
    "its deny rules included."
)
_NOT_UTF_8 = "This is not UTF-8, so a tool may ignore all of it, its deny rules included."
_OTHER_FILE = (
    "This is a script, or settings in a form that is not read here. What it permits or runs was "
    "not examined, beyond a search for risky commands."
)
_SETTINGS = re.compile(
    r"(?i)\.(?:jsonc?|toml|cursorignore|geminiignore)\Z"
    r"|(?:^|/)\.\w+/(?:agents|chatmodes|commands|prompts)/.+\.md\Z"
)
_TAKES_COMMENTS = re.compile(r"(?:^|/)\.(?:vscode|gemini|cursor)/|\.jsonc\Z")
#: How Claude Code and Gemini CLI put a command's output into a prompt.
_INLINE_COMMAND = re.compile(r"(?<![^\s\"'])!(?:`[^`\n]+`|\{[^{}]+\})|^```!\s[^`]+", re.MULTILINE)


class ToolSettings(Verifier):
    name = "tool-settings"
    title = "Tool settings"
    whole_document = True
    reads_reach = True

    def verify(self, candidate: Candidate) -> Report:
        if candidate.kind is not Kind.FILE:
            return Report(skipped="This is not a tool's own file.")
        old = next(iter(candidate.live), None)
        new = next(iter(candidate.merged.entries), None)
        steps = [(candidate.path, old, new)]
        if candidate.moved_from:
            # A tool goes by the path, so all of it stops at one and starts at the other.
            steps = [(candidate.moved_from, old, None), (candidate.path, None, new)]
        steps = [step for step in steps if not _is_only_words(step[0])]
        if not steps:
            return Report(skipped="This file holds words, and no settings.")
        found = [each for step in steps for each in _findings(*step, candidate.steering)]
        if not candidate.edits:  # so there is no text on the page to point at
            found = [replace(each, entry="", start=None, end=None) for each in found]
        return report_of(found)


def _is_only_words(path: str) -> bool:
    return path.lower().endswith(PROSE_SUFFIXES) and not _SETTINGS.search(path)


def _findings(
    path: str, old: EntryData | None, new: EntryData | None, steering: Steering
) -> Iterator[Finding]:
    entry = new.id if new else ""
    if path == SETTINGS_FILE:
        yield from team_list.findings(old.body if old else None, new.body if new else None, entry)
        return
    # What a team added or a rule includes, such as package.json, is seldom a tool's settings.
    doubt = Severity.WARN if Steering().place_of(path) else Severity.NOTE
    if not _SETTINGS.search(path):
        yield Finding(doubt, "unexamined", _OTHER_FILE, entry)
        return
    try:
        after = _values(path, new)
    except Unreadable as why:
        message = f"This file was not examined: {why}. A tool may ignore it, deny rules included."
        yield Finding(Severity.WARN, "unexamined", message, entry, risk=Risk.HIGH)
        return
    try:
        before = _values(path, old)
    except Unreadable as why:
        message = f"What this takes away was not examined. The live file cannot be read: {why}."
        yield Finding(Severity.WARN, "unexamined", message, entry)
        before = []
    for finding in _of_values(path, before, after, new, steering):
        yield replace(finding, severity=doubt) if finding.code == "unexamined-key" else finding
    if new:
        if not new.encoding.startswith(UTF_8) and (old is None or old.encoding != new.encoding):
            yield Finding(Severity.WARN, "not-utf-8", _NOT_UTF_8, entry, risk=Risk.HIGH)
        yield from _of_text(path, old.body if old else "", new)


def _values(path: str, entry: EntryData | None) -> list[Value]:
    if entry and entry.blob is not None:
        raise Unreadable("it is not text")
    return values_in(path, entry.body) if entry else []


def _of_values(
    path: str, before: list[Value], after: list[Value], new: EntryData | None, steering: Steering
) -> Iterator[Finding]:
    """One finding for each list, hook event or server, so that each needs one waiver."""
    groups: defaultdict[tuple[str, tuple[str, ...]], list[Value]] = defaultdict(list)
    for code, value in differences(before, after):
        if new is None and path.endswith(".md"):
            continue  # A subagent that is gone has no tools to limit.
        groups[code, value.keys[:2]].append(value)
        if code in _RUN and any(scripts.runs_ungoverned(s, path, steering) for s in value.strings):
            groups["ungoverned-script", value.keys[:2]].append(value)
    for (code, _), values in groups.items():
        count = f" {len(values):,} values differ here." if len(values) > 1 else ""
        start, end = _place(values[0], new.body if new else "")
        risk = Risk.HIGH if code in _HIGH else Risk.MEDIUM
        entry = new.id if new else ""
        yield Finding(Severity.WARN, code, _MESSAGES[code] + count, entry, start, end, risk)


def _of_text(path: str, old: str, new: EntryData) -> Iterator[Finding]:
    if path.endswith(".json"):
        if not (_TAKES_COMMENTS.search(path) or is_strict_json(new.body)) and is_strict_json(old):
            yield Finding(Severity.WARN, "loose-json", _LOOSE_JSON, new.id, risk=Risk.HIGH)
        return
    known = set(_INLINE_COMMAND.findall(old))
    for found in _INLINE_COMMAND.finditer(new.body):
        if found[0] not in known:
            yield Finding(Severity.WARN, "command", _MESSAGES["command"], new.id, *found.span())


def _place(value: Value, text: str) -> tuple[int, int] | tuple[None, None]:
    """The value if it is written plainly after its keys, or else the last of them that is."""
    place: tuple[int, int] | tuple[None, None] = None, None
    whole = value.strings if value.json.startswith('"') else []
    for words in filter(None, [*value.keys, *whole]):
        if (start := text.find(words, place[1] or 0)) < 0:
            break
        place = start, start + len(words)
    return place
