"""An item is a fact whose key spells a namespace and a key, and whose text is a JSON object."""

import json
import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple, Self
from urllib.parse import quote, unquote

PREFIX = "store:"
# As little as possible is escaped, so that a subject request still finds a name in an address.
_ESCAPED = re.compile(r"[%/]|\s\Z")


class Address(NamedTuple):
    namespace: tuple[str, ...]
    key: str

    @classmethod
    def of(cls, record_key: str) -> Self:
        *namespace, key = map(unquote, record_key.removeprefix(PREFIX).split("/"))
        return cls(tuple(namespace), key)

    @property
    def record_key(self) -> str:
        return start_of(self.namespace) + _escape(self.key)

    def is_under(self, prefix: Sequence[str]) -> bool:
        return self.namespace[: len(prefix)] == tuple(prefix)


def start_of(namespace: Sequence[str]) -> str:
    return PREFIX + "".join(f"{_escape(label)}/" for label in namespace)


def text_of(value: Mapping[str, Any]) -> str:
    return json.dumps(value, ensure_ascii=False)


def value_in(text: str) -> dict[str, Any]:
    """A rectification or a redaction can leave words that are no longer a JSON object."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        value = None
    return value if isinstance(value, dict) else {"text": text}


def created_at(metadata: Mapping[str, Any], written_at: datetime) -> datetime:
    """A new value is a new record, which carries over when the item was first put."""
    try:
        since = datetime.fromisoformat(metadata["created_at"])
    except (KeyError, TypeError, ValueError):
        return written_at
    return since if since.tzinfo else written_at


def _escape(label: str) -> str:
    return _ESCAPED.sub(lambda found: quote(found[0], safe=""), label)
