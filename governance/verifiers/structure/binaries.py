"""A skill's files that neither a reviewer nor a verifier can read."""

import re
from collections.abc import Iterator

from governance.verifiers.base import Candidate, Finding, Severity
from memory.formats.entries import EntryData

_ZIP = b"PK\x03\x04"
_PROGRAMS = (b"\x7fELF", b"MZ", b"\xca\xfe\xba\xbe", b"\xcf\xfa\xed\xfe", b"\0asm", b"#!")
_ARCHIVES = (_ZIP, b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!", b"\x28\xb5\x2f\xfd")
_OPAQUE_NAME = re.compile(
    r"\.(?:exe|dll|so|dylib|msi|dmg|deb|rpm|apk|jar|class|wasm|py[cod]|pkl|pickle|whl"
    r"|zip|tar|t?gz|bz2|xz|zst|7z|rar)$"
)
_OFFICE_NAME = re.compile(r"\.(?:docx|dotx|xlsx|xltx|pptx|potx|od[tsp])$")


def findings(candidate: Candidate) -> Iterator[Finding]:
    for _, new in candidate.written():
        if new.blob is None:
            continue
        if _is_program_or_archive(new, new.blob):
            message = (
                "This file is a program or an archive, so nobody can review what it does. "
                "Its source files could be reviewed."
            )
            yield Finding(Severity.WARN, "opaque-binary", message, new.id)
        else:
            message = "This file is binary, so the checks cannot read it. Open it to check it."
            yield Finding(Severity.NOTE, "binary", message, new.id)


def _is_program_or_archive(entry: EntryData, blob: bytes) -> bool:
    name = entry.path.lower()
    if blob.startswith(_ZIP) and _OFFICE_NAME.search(name):
        return False
    is_tar = blob[257:262] == b"ustar"
    is_known = is_tar or blob.startswith(_PROGRAMS + _ARCHIVES) or bool(_OPAQUE_NAME.search(name))
    return is_known or entry.executable
