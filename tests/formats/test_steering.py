import json
import re

import pytest

from memory.errors import Invalid
from memory.formats.entries import Kind
from memory.formats.steering import PLACES, Steering, includes_in

GOVERNED = {
    Kind.RULEBOOK: """AGENTS.md AGENTS.override.md CLAUDE.local.md GEMINI.md .cursorrules
        .claude/CLAUDE.md .claude/rules/web/a.md .cursor/rules/a.mdc SOUL.md MEMORY.md .hermes.md
        .github/copilot-instructions.md .github/instructions/py.instructions.md""",
    Kind.FILE: """.claude/settings.json .claude/settings.local.json .claude/agents/a.md .mcp.json
        .claude/commands/git/TOOLS.md .claude/hooks/stop .claude/statusline.sh .codex/config.toml
        .claude/agent-memory/a/MEMORY.md .codex/rules/default.rules .cursor/hooks.json
        .gemini/commands/a.toml .github/prompts/a.prompt.md .vscode/mcp.json HEARTBEAT.md
        memory/2026-01-05.md memories/USER.md""",
    Kind.SKILL: "SKILL.md .agents/skills/x/SKILL.md skills/x/skill.md",
}


def kind_of(path, steering=None):
    place = (steering or Steering.of(None)).place_of(path)
    return place and place.kind


@pytest.mark.parametrize("folder", ["", "packages/new/"])
def test_each_tools_files_are_known_at_any_depth(folder):
    for kind, paths in GOVERNED.items():
        assert {path: kind_of(folder + path) for path in paths.split()} == dict.fromkeys(
            paths.split(), kind
        )


def test_lookalikes_are_not_governed():
    others = """docs/agents.md SUBAGENTS.md AGENTS.md.bak my.claude/settings.json MYSKILL.md
        .github/workflows/ci.yml docs/memory/design.md sub/.mnemogate.json .gemini/.env
        .claude/hooks/__pycache__/a.pyc"""
    assert [path for path in others.split() if kind_of(path)] == []


def test_a_team_adds_and_exempts_but_never_the_settings_file():
    steering = Steering.of(json.dumps({"add": ["./prompts/", "*.j2"], "exempt": ["vendor", ".m*"]}))
    paths = ["prompts/a/b.txt", "x/a.j2", ".mnemogate.json", "x/prompts/a", "x/vendor/AGENTS.md"]
    assert [kind_of(path, steering) for path in paths] == [Kind.FILE] * 3 + [None] * 2
    assert re.compile("|".join([*(each.pattern for each in steering.places), *steering.exempt]))
    assert steering.places[: len(PLACES)] == PLACES


@pytest.mark.parametrize(
    "text",
    [
        *("", "[]", '{"exempts": []}', '{"add": [], "add": []}', '{"add": "x"}', '{"add": [1]}'),
        *('{"add": ["!x"]}', '{"add": ["a\\\\b"]}', '{"add": ["*a*a*a*a*b"]}', "[" * 9999),
        '{"add": ["[z-a]"]}',
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_settings_file_is_refused(text):
    with pytest.raises(Invalid, match=r"\.mnemogate\.json"):
        Steering.of(text)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_includes_are_relative_to_their_file_and_never_in_code(line_end):
    lines = [
        "@a.md and **@../b.md**, see @docs/c.md#part. Or @my\\ notes.txt.",
        "Mail ann@example.com, use `@span.md` or ``a ` @span.md``; @~/own.md @/etc/x @../../out.md",
        *("````", "```", "@fenced.md", "````", "@after.md"),
        *("- item", "  ```", "  @fenced.md", "@dedented.md"),
    ]
    assert includes_in("pkg/CLAUDE.md", line_end.join(lines)) == [
        *("pkg/a.md", "b.md", "pkg/docs/c.md", "pkg/my notes.txt"),
        *("pkg/after.md", "pkg/dedented.md"),
    ]
