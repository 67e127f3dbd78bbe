"""The files of an Agent Skills folder."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Self

from memory import limits
from memory.errors import Invalid, TooLarge
from memory.formats._front_matter import FrontMatter, front_matter
from memory.formats.encodings import assumption, decode, other_format, refuse_other_formats
from memory.formats.entries import EntryData

__all__ = [
    "MAIN_FILE",
    "File",
    "FrontMatter",
    "check_file_size",
    "check_skill_size",
    "files_in",
    "front_matter",
    "is_main_file",
    "is_user_only",
    "main_file",
    "size_of",
]

MAIN_FILE = "SKILL.md"

_TEXT_SUFFIX = re.compile(
    r"\.(md|mdc|mdx|markdown|txt|rst|csv|tsv|jsonl?|ya?ml|toml|ini|cfg|xml|html?|css|svg|sql"
    r"|py|sh|bash|zsh|ps1|bat|cmd|[cm]?js|[jt]sx|ts|rb|pl|php|go|rs|java|lua)",
    re.I,
)
# Flat pictures and silence can be as free of control bytes as text is.
_MEDIA_MAGIC = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF|BM.{4}\0|II\*\0|MM\0\*|ID3", re.S)
_CONTROL_BYTES = bytes([*range(9), *range(14, 32)])
_NO_WORDS = re.compile(r"[\x01-\x08\x0e-\x1a\x1c-\x1f]|\A[^A-Za-z]*\Z")
# Compressed or random data has about 10% of control bytes.
_CONTROL_SHARE_OF_TEXT = 0.02
_BYTES_TO_JUDGE_BY = 200


@dataclass(frozen=True, slots=True)
class File:
    """One file's content. An ``encoding`` or ``executable`` of None means "as it was"."""

    text: str = ""
    blob: bytes | None = None
    encoding: str | None = None
    executable: bool | None = None

    @classmethod
    def from_bytes(cls, data: bytes, where: str, executable: bool | None = None) -> Self:
        """Keep as a blob only what is not text: verifiers cannot read a blob."""
        check_file_size(len(data), where)
        is_named_as_text = _TEXT_SUFFIX.fullmatch(PurePosixPath(where).suffix)
        is_media = other_format(data) or _MEDIA_MAGIC.match(data)
        if is_named_as_text:
            refuse_other_formats(data, where)
        try:
            text, encoding = decode(data, where)
        except Invalid:
            if is_named_as_text or (_is_nearly_text(data) and not is_media):
                raise
            return cls(blob=data, executable=executable)
        if (
            assumption(encoding, where)
            and not is_named_as_text
            and (is_media or _NO_WORDS.search(text))
        ):
            return cls(blob=data, executable=executable)
        return cls(text=text, encoding=encoding, executable=executable)


def is_main_file(path: str) -> bool:
    return path.lower() == MAIN_FILE.lower()


def is_user_only(main_text: str) -> bool:
    """Whether its author has said that a model may not choose the skill by itself."""
    value = front_matter(main_text).fields.get("disable-model-invocation")
    return str(value).partition("#")[0].strip().lower() in ("true", "yes", "on", "1")


def main_file(entries: Iterable[EntryData]) -> EntryData | None:
    return next((entry for entry in entries if is_main_file(entry.path)), None)


def size_of(entry: EntryData) -> int:
    """The bytes that a file takes in the store."""
    if entry.blob is not None:
        return len(entry.blob)
    return len(entry.body) if entry.body.isascii() else len(entry.body.encode())


def check_file_size(size: int, where: str) -> None:
    if size > limits.FILE_BYTES:
        raise TooLarge(
            f"{where} is larger than {limits.FILE_BYTES // limits.MIB} MiB, the limit for one "
            "file. Shorten it or leave it out."
        )


def check_skill_size(sizes: Sequence[int]) -> None:
    if len(sizes) > limits.SKILL_FILES:
        raise TooLarge(f"A skill can have at most {limits.SKILL_FILES} files. Leave some out.")
    if sum(sizes) > limits.SKILL_BYTES:
        raise TooLarge(
            f"A skill can hold at most {limits.SKILL_BYTES // limits.MIB} MiB. "
            "Leave out its largest files."
        )


def _is_nearly_text(data: bytes) -> bool:
    """Whether only its encoding, or a few stray bytes, keep the data from being read."""
    controls = len(data) - len(data.translate(None, _CONTROL_BYTES))
    if len(data) < _BYTES_TO_JUDGE_BY:  # a short key can lack control bytes by chance
        return controls <= 1 < len(data) and data.isascii()
    return controls <= len(data) * _CONTROL_SHARE_OF_TEXT


def files_in(entries: Iterable[EntryData]) -> dict[str, File]:
    return {
        each.path: File(each.body, each.blob, each.encoding, each.executable) for each in entries
    }
