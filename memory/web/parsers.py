import json
import math
import re
from collections.abc import Mapping
from typing import IO, Any

from rest_framework.parsers import BaseParser

from memory import limits
from memory.errors import Invalid, TooLarge
from memory.formats.storable import check_storable

_TOO_DEEP = f"The JSON is nested deeper than the limit of {limits.JSON_DEPTH} levels."
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)


class StrictJSONParser(BaseParser):
    """JSON that means one thing only, and that both databases can store."""

    media_type = "application/json"

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        body = stream.read()
        # Tiny values take far more memory and time than their bytes, so count before parsing.
        if (
            _marks(body) > limits.JSON_VALUES
            and _marks(_STRING.sub(b"", body)) > limits.JSON_VALUES
        ):
            raise TooLarge(f"The JSON has more than the limit of {limits.JSON_VALUES:,} values.")
        try:
            value = json.loads(body.decode("utf-8-sig"), object_pairs_hook=_unique_keys)
        except UnicodeDecodeError as error:
            raise Invalid(f"The body is not UTF-8: see byte {error.start}.") from None
        except ValueError as error:
            raise Invalid(f"The body is not valid JSON: {error}.", code="malformed-json") from None
        except RecursionError:
            raise Invalid(_TOO_DEEP) from None
        if not isinstance(value, dict):
            raise Invalid("The body must be a JSON object.")
        _examine(value, "", 1)
        return value


def _marks(body: bytes) -> int:
    """Outside strings, one of these comes before each value but the outermost."""
    return sum(map(body.count, (b",", b"[", b"{")))


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    value: dict[str, Any] = {}
    for key, item in pairs:
        if key in value:
            raise Invalid(f"The JSON key {key[:80]!a} appears twice in one object.")
        value[key] = item
    return value


def _examine(value: object, where: str, depth: int) -> None:
    if isinstance(value, str):
        check_storable(value, where)
    elif isinstance(value, float) and not math.isfinite(value):
        raise Invalid(f"{where} is not a finite number.")
    elif isinstance(value, dict | list):
        if depth > limits.JSON_DEPTH:
            raise Invalid(_TOO_DEEP)
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            name = str(key)
            check_storable(name, f"A key in {where or 'the body'}")
            _examine(item, f"{where}/{name[:80]}" if where else name[:80], depth + 1)
