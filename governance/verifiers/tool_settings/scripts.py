"""The scripts that a command runs, as far as its words show."""

import posixpath
import re

from memory.formats.steering import Steering, project_folder

_PROJECT = re.compile(
    r"\$\{?(?:\w+_PROJECT_DIR|workspaceFolder|PWD)\}?|\$\(git rev-parse --show-toplevel\)"
)
_WORD = re.compile(r"[^\s;&|()<>=`]+")
_SCRIPT = re.compile(r"\A\.\.?/.|\.(?:sh|bash|zsh|ps1|bat|cmd|py|[cm]?[jt]s|rb|pl|php)\Z")


def runs_ungoverned(command: str, settings_path: str, steering: Steering) -> bool:
    plain = re.sub(r"[\"']", "", _PROJECT.sub(".", command)).replace("\\", "/")
    for word in _WORD.findall(plain):
        if _SCRIPT.search(word) and "://" not in word:
            path = posixpath.normpath(posixpath.join(project_folder(settings_path), word))
            is_outside = word[0] in "/~$%" or path.startswith("../")
            if is_outside or steering.place_of(path) is None:
                return True
    return False
