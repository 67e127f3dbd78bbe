"""An event as the bytes that the tree hashes: RFC 8785 JSON of every column."""

from collections.abc import Mapping
from datetime import UTC
from typing import Any

import rfc8785

#: Changing this would orphan every root signed so far. The last only stands in for the first.
COLUMNS = (
    "id",
    "leaf",
    "workspace",
    "name",
    "at",
    "actor",
    "via",
    "target",
    "document",
    "correlation",
    "data",
    "former_id",
)


def encode(row: Mapping[str, Any]) -> bytes:
    """Empty for a row that the product cannot have written, so that it matches no real event."""
    row = dict(row)
    if (former_id := row.pop("former_id", None)) is not None:
        row["id"] = former_id
    try:
        at = row["at"].astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        return rfc8785.dumps({**row, "at": at})
    except (rfc8785.CanonicalizationError, AttributeError):
        return b""
