"""Policy as an operator gives it: KEY=JSON pairs, or a file."""

import json
import sys
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path

from memory import limits
from memory.errors import Invalid, TooLarge
from memory.formats.encodings import assumption, decode
from memory.web.parsers import StrictJSONParser


def from_pairs(pairs: Iterable[str]) -> dict[str, object]:
    rules: dict[str, object] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise Invalid(f"{pair!r} is not KEY=JSON, as in approvals_high=3.")
        try:
            json.loads(value)
        except (ValueError, RecursionError):
            raise Invalid(
                f"The value of {name} is not JSON: write 3, true or null, and quote a list for "
                f"""the shell, as in '{name}=["text"]'."""
            ) from None
        rules |= _parse(f"{{{json.dumps(name)}: {value}}}", name)
    return rules


def from_file(path: Path) -> dict[str, object]:
    if not (text := text_of(path)).strip():
        raise Invalid(f"{path} is empty. For the default policy, write {{}}.")
    return _parse(text, str(path))


def text_of(path: Path) -> str:
    """Editors and shells add byte order marks, and some save UTF-16 or Windows-1252."""
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise Invalid(f"{path} cannot be read: {error.strerror}.") from None
    if len(data) > limits.FILE_BYTES:
        raise TooLarge(f"{path} is past the limit of {limits.FILE_BYTES // limits.MIB} MiB.")
    text, encoding = decode(data, str(path))
    if warning := assumption(encoding, str(path)):
        print(warning, file=sys.stderr)
    return text


def _parse(text: str, where: str) -> dict[str, object]:
    try:
        return dict(StrictJSONParser().parse(BytesIO(text.encode())))
    except Invalid as fault:
        detail = f"{where}: {fault.detail.replace('The body', 'It')}"
        if fault.code == "malformed-json":
            detail += " JSON has no comments, trailing commas or curly quotes, and \\ is doubled."
        raise Invalid(detail) from None
