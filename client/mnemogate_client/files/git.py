"""The little that is asked of git. Nothing here changes a repository."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from mnemogate_client.errors import MnemogateError

_WHO_WROTE = "--format=%an <%ae>%n%(trailers:key=Co-authored-by,valueonly,unfold)"


class Git:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    def around(cls, folder: Path) -> "Git | None":
        is_inside = any((each / ".git").exists() for each in (folder, *folder.parents))
        return cls(folder) if is_inside and cls(folder).ask("rev-parse", "--git-dir") else None

    def run(self, *arguments: str, given: bytes = b"") -> bytes:
        command = [
            "git",
            "--literal-pathspecs",
            "--no-replace-objects",
            "--no-optional-locks",
            *arguments,
        ]
        try:
            done = subprocess.run(command, cwd=self.folder, input=given, capture_output=True)
        except FileNotFoundError:
            raise MnemogateError("This needs git, which is not on the PATH.") from None
        if done.returncode:
            raise MnemogateError(f"git {arguments[0]}: {os.fsdecode(done.stderr).strip()}")
        return done.stdout

    def ask(self, *arguments: str) -> str:
        """Its answer, or nothing if it has none."""
        try:
            return self.run(*arguments).decode(errors="replace").strip()
        except MnemogateError:
            return ""

    def commit(self, ref: str) -> str:
        if found := self.ask("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}"):
            return found
        # It names the cause if this is no repository, or one that git distrusts.
        self.run("rev-parse", "--git-dir")
        hint = "" if "/" in ref else f" In CI, try origin/{ref}."
        raise MnemogateError(f"git knows no commit {ref}. Check the name, or fetch it.{hint}")

    def merge_base(self, one: str, other: str) -> str:
        if found := self.ask("merge-base", one, other):
            return found
        raise MnemogateError(
            "The branch and its base share no commit here. Fetch the whole history, "
            "as with `git fetch --unshallow`."
        )

    def branch(self, ref: str = "HEAD") -> str:
        name = self.ask("rev-parse", "--symbolic-full-name", "--verify", "--end-of-options", ref)
        return name.removeprefix("refs/heads/") if name.startswith("refs/") else ""

    def user(self) -> list[str]:
        name, address = self.ask("config", "user.name"), self.ask("config", "user.email")
        return [f"{name} <{address}>"] if name or address else []

    def authors(self, commits: Sequence[str], paths: Sequence[str] = ()) -> list[str]:
        lines = self.ask("log", "--no-merges", _WHO_WROTE, *commits, "--", *paths).splitlines()
        return sorted(set(filter(None, lines)))

    def has_held(self, path: str) -> bool:
        return bool(self.ask("log", "-1", "--format=%H", "--", path))

    def uncommitted(self, *paths: str) -> list[str]:
        """What has been edited or added since the last commit, ignored files aside."""
        edited = self.run("diff", "--name-only", "--relative", "-z", "HEAD", "--", *paths)
        added = self.run("ls-files", "--others", "--exclude-standard", "-z", "--", *paths)
        return sorted(filter(None, os.fsdecode(edited + added).split("\0")))

    def ignores(self, path: str) -> bool:
        return bool(self.ask("--no-literal-pathspecs", "check-ignore", "--", f"./{path}"))

    @property
    def own_folder(self) -> Path:
        return Path(os.fsdecode(self.run("rev-parse", "--absolute-git-dir")).rstrip("\r\n"))
