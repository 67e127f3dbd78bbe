"""The one list of the files that steer an agent. It is data, so the client can be sent it."""

import json
import posixpath
import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

from pathspec.patterns.gitignore.basic import GitIgnoreBasicPattern

from memory.errors import Invalid
from memory.formats.entries import Kind

SETTINGS_FILE = ".mnemogate.json"
#: Tool folders that mostly hold what has nothing to do with agents.
SHARED_FOLDERS = (".github", ".vscode")
TOOL_FOLDERS = (".agents", ".claude", ".codex", ".cursor", ".gemini", *SHARED_FOLDERS)
#: An included file with one of these is a rulebook, and may include others.
PROSE_SUFFIXES = (".md", ".mdc", ".txt", ".markdown")

#: Group 1 is an included path, in which "\ " stands for a space. The rest consumes code.
INCLUDE = (
    r"(?m)(?<![^\W_]|[/.+-])@((?:\\ |[^\s\\`#@<>()\[\]*\"])*[^\W_])"
    r"|^(?P<indent> {0,3})(?P<fence>`{3,}+(?!.*`)|~{3,}+).*\n"
    r"(?:(?! *(?P=fence)[`~]*[ \t\r]*$)(?:(?P=indent).*|[ \t\r]*)\n)*+"
    r"(?:(?P=indent) *(?P=fence)[`~]*)?"
    r"|(?<![`\\])(?P<ticks>`++).*?(?<!`)(?P=ticks)(?!`)"
)

_MOST_GLOBS = 200
_LONGEST_GLOB = 200
#: Each one more multiplies the time that a path can take to fail to match.
_MOST_WILDCARDS = 4


class Place(NamedTuple):
    """``pattern`` is searched for in a relative POSIX path. ``includes``: "@path" is expanded."""

    pattern: str
    kind: Kind
    includes: bool = False


# Patterns begin at a dot and look back, which lets ``re`` skip the rest of a path unread.
def _markdown(*stems: str) -> str:
    """Files of these names in any folder. Capitals matter: docs/agents.md is only a page."""
    names = (rf"(?<={re.escape(stem)}\.)(?<![^/].{{{len(stem) + 1}}})" for stem in stems)
    return rf"\.(?=(?i:md)\Z)(?:{'|'.join(names)})"


def _dotted(rest: str) -> str:
    """A file or folder, at any depth, whose name begins with a dot."""
    return rf"\.(?<![^/]\.)(?:{rest})"


def _inside(tool: str, folders: str, files: str) -> Place:
    """A tool's folders with all that is written in them, its settings, and its loose scripts."""
    scripts = r"[^/]+\.(?:sh|bash|zsh|ps1|py|[cm]?js|ts|rb)"
    kept = rf"(?:{folders})/(?!(?:.*/)?(?:__pycache__/|node_modules/|\.DS_Store\Z))"
    return Place(_dotted(rf"{tool}/(?:{kept}|(?:{files}|{scripts})\Z)"), Kind.FILE)


_SETTINGS = Place(rf"\.(?<=^\.){re.escape(SETTINGS_FILE[1:])}\Z", Kind.FILE)
PLACES = (
    _SETTINGS,
    Place(r"\.(?i:md\Z(?<=skill\.md))(?<![^/].{8})", Kind.SKILL),
    # AGENTS.md counts as including: CLAUDE.md is often a link to it, or includes it.
    Place(
        _markdown("AGENTS", "AGENTS.override", "CLAUDE", "CLAUDE.local", "GEMINI"),
        Kind.RULEBOOK,
        includes=True,
    ),
    # Where file names ignore case, tools read these too.
    Place(r"\.(?i:(?<=^agents\.|^claude\.|^gemini\.)md)\Z", Kind.RULEBOOK, includes=True),
    Place(_dotted(r"(?:claude|cursor)/rules/(?s:.+)\.md\Z"), Kind.RULEBOOK, includes=True),
    Place(r"\.(?i:mdc|cursorrules)\Z", Kind.RULEBOOK, includes=True),
    Place(r"\.(?i:instructions\.md|(?<=copilot-instructions\.)md)\Z", Kind.RULEBOOK),
    _inside(
        "claude",
        "agents|agent-memory(?:-local)?|commands|hooks|output-styles|scripts|workflows",
        r"settings(?:\.local)?\.json",
    ),
    _inside("codex", "agents|hooks|prompts|rules|scripts", r"config\.toml|hooks\.json"),
    _inside(
        "cursor",
        "agents|commands|hooks|scripts",
        r"(?:cli|environment|hooks|mcp|permissions|sandbox|worktrees)\.json|BUGBOT\.md",
    ),
    _inside("gemini", "agents|commands|hooks|policies|scripts", r"settings\.json|system\.md"),
    Place(
        _dotted(
            r"github/(?:(?:agents|chatmodes|copilot|hooks|prompts)/|mcp\.json\Z)"
            r"|(?:vscode/(?:mcp|settings)\.json|mcp\.json|cursorignore|geminiignore)\Z"
        ),
        Kind.FILE,
    ),
    # Hermes separates its memories with "§", which is no Markdown.
    Place(r"\.(?:(?<=memories/MEMORY\.)|(?<=memories/USER\.))md\Z", Kind.FILE),
    Place(_dotted(r"hermes\.md\Z"), Kind.RULEBOOK),
    Place(_markdown("HERMES", "SOUL", "IDENTITY", "USER", "TOOLS", "MEMORY"), Kind.RULEBOOK),
    # OpenClaw reads these in certain sessions only, or when it searches its notes.
    Place(_markdown("BOOT", "BOOTSTRAP", "HEARTBEAT"), Kind.FILE),
    Place(
        r"memory/(?:(?<=^memory/)|(?<=workspace/memory/)|(?<=/memory/)\d{4}-\d\d-\d\d)"
        r"(?s:.*)\.md\Z",
        Kind.FILE,
    ),
)


@dataclass(frozen=True)
class Steering:
    """The list with a team's additions. ``exempt`` holds regular expressions."""

    places: tuple[Place, ...] = PLACES
    exempt: tuple[str, ...] = ()

    @classmethod
    def of(cls, settings_text: str | None) -> Self:
        if settings_text is None:
            return cls()
        globs = globs_in(settings_text)
        added = (Place(_regex(glob), Kind.FILE) for glob in globs["add"])
        return cls((*PLACES, *added), tuple(map(_regex, globs["exempt"])))

    def place_of(self, path: str) -> Place | None:
        if not self._any_place.search(path) or self.is_exempt(path):
            return None
        return next(place for place in self.places if re.search(place.pattern, path))

    def is_exempt(self, path: str) -> bool:
        return path != SETTINGS_FILE and any(re.search(each, path) for each in self.exempt)

    @cached_property
    def _any_place(self) -> re.Pattern[str]:
        return re.compile("|".join(place.pattern for place in self.places))


def includes_in(path: str, text: str) -> list[str]:
    """What the file at ``path`` includes, each once. Paths that leave the tree are left out."""
    written = (found[1].replace("\\ ", " ") for found in re.finditer(INCLUDE, text) if found[1])
    folder = posixpath.dirname(path)
    paths = (posixpath.normpath(posixpath.join(folder, each)) for each in written if each[0] != "~")
    return [each for each in dict.fromkeys(paths) if not each.startswith(("/", "../"))]


def included_place(path: str) -> Place:
    """What a file is governed as, if only an include makes it so."""
    is_prose = path.lower().endswith(PROSE_SUFFIXES)
    return Place(rf"^{re.escape(path)}\Z", Kind.RULEBOOK if is_prose else Kind.FILE, is_prose)


def project_folder(path: str) -> str:
    """The folder that a file is about, "" or ending in a slash: its own, or its tool folder's."""
    folders = path.split("/")[:-1]
    end = next((at for at, name in enumerate(folders) if name in TOOL_FOLDERS), None)
    return "".join(f"{name}/" for name in folders[:end])


def globs_in(settings_text: str) -> dict[str, list[str]]:
    """The ``add`` and ``exempt`` of a team's file. Refusals quote none of it: findings may not."""
    shape = 'Write it like {"add": ["prompts/"], "exempt": ["vendor/"]}.'
    try:
        pairs = json.loads(settings_text.removeprefix("\ufeff"), object_pairs_hook=tuple)
    except (ValueError, RecursionError) as error:
        line = f" (see line {error.lineno})" if isinstance(error, json.JSONDecodeError) else ""
        raise Invalid(f"{SETTINGS_FILE} is not valid JSON{line}. {shape}") from None
    given = dict(pairs) if isinstance(pairs, tuple) else None
    if given is None or len(given) < len(pairs) or given.keys() - {"add", "exempt"}:
        raise Invalid(f"{SETTINGS_FILE} may have only add and exempt, each once. {shape}")
    globs = {key: given.get(key, []) for key in ("add", "exempt")}
    for key, listed in globs.items():
        if not isinstance(listed, list) or len(listed) > _MOST_GLOBS:
            raise Invalid(f"In {SETTINGS_FILE}, {key} is a list of up to {_MOST_GLOBS}. {shape}")
        for at, glob in enumerate(listed):
            if problem := _problem_with(glob):
                raise Invalid(f"In {SETTINGS_FILE}, {key}[{at}] {problem}.")
    return globs


def _problem_with(glob: object) -> str:
    if not isinstance(glob, str) or not glob.strip("./ "):
        return 'is no pattern. Write one like "prompts/*.txt"'
    if len(glob) > _LONGEST_GLOB or len(re.findall(r"\*+", glob)) > _MOST_WILDCARDS:
        return f"has over {_LONGEST_GLOB} characters or {_MOST_WILDCARDS} wildcards. Simplify it"
    if glob.startswith(("!", "#")):
        return "begins with ! or #, which have no meaning here. List only what is wanted"
    if "\\" in glob or ".." in glob.split("/") or not glob.isprintable() or glob != glob.strip():
        return "has a backslash, '..' or stray spacing. Give a path inside the tree, with /"
    try:
        re.compile(_regex(glob))
    except (ValueError, re.error):
        return "is not a pattern that .gitignore could hold. Check its brackets"
    return ""


def _regex(glob: str) -> str:
    regex, _ = GitIgnoreBasicPattern.pattern_to_regex(re.sub(r"^\./", "/", glob))
    if regex is None:
        raise ValueError("It matches nothing.")
    return str(regex)
