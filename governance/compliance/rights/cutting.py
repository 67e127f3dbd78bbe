"""Putting a mark in the place of words, so that what held them can still be read."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from django.utils.text import slugify

from audit.digests import keyed_digest, new_key
from memory.formats.skills import front_matter, is_main_file
from memory.text.spans import Span, without_overlaps

MARK = "[redacted]"

_JSON_SCALAR = re.compile(r'"(?P<string>(?:[^"\\]|\\.)*+)"(?P<is_key>(?=\s*:))?|[^\s,:\[\]{}"]+')
_JSON_CHARACTER = re.compile(r"\\u.{4}|\\.|.")


@dataclass(frozen=True)
class Cutter:
    #: Gives the spans to take out of a text.
    find: Callable[[str], list[Span]]
    mark: str = MARK
    #: Under one salt, the same name always gets the same tag.
    salt: str = field(default_factory=new_key)

    def text(self, text: str) -> str:
        return _replaced(text, self.find(text), lambda _: self.mark)

    def name(self, name: str) -> str:
        """A name must stay valid, and apart from other names."""
        return _replaced(name, self.find(name), lambda span: self._tag(name[span.start : span.end]))

    def entry(self, body: str, path: str) -> str:
        """A setting stays JSON, and a skill's front matter stays YAML, which has no bare ``[``."""
        spans = self.find(body)
        if spans and path and _is_json(body):
            return self._json_source(body, spans)
        yaml_ends = front_matter(body).end if spans and is_main_file(path) else 0
        plain = slugify(self.mark)
        return _replaced(body, spans, lambda span: plain if span.start < yaml_ends else self.mark)

    def value(self, value: Any, *, with_keys: bool) -> Any:
        """A JSON value. Without ``with_keys``, its keys and numbers are ours, and are left."""
        match value:
            case str():
                return self.text(value)
            case dict():
                return {
                    self.name(key) if with_keys else key: self.value(each, with_keys=with_keys)
                    for key, each in value.items()
                }
            case list():
                return [self.value(each, with_keys=with_keys) for each in value]
            case int() if with_keys and not isinstance(value, bool) and self.find(str(value)):
                return self.mark
        return value

    def _tag(self, words: str) -> str:
        return f"{slugify(self.mark)}-{keyed_digest(self.salt, words)[:6]}"

    def _json_source(self, source: str, spans: list[Span]) -> str:
        """Only what strings and numbers say is cut. Brackets and quotes stay."""
        chosen = bytearray(len(source))
        for start, end, _ in spans:
            chosen[start:end] = b"\1" * (end - start)

        def is_chosen(match: re.Match[str]) -> bool:
            return chosen.find(1, *match.span()) >= 0

        def cut(scalar: re.Match[str]) -> str:
            if not is_chosen(scalar):
                return scalar[0]
            if scalar["string"] is None:
                return json.dumps(self.mark)
            mark = self.mark if scalar["is_key"] is None else self._tag(scalar["string"])
            stretches = groupby(_JSON_CHARACTER.finditer(source, *scalar.span("string")), is_chosen)
            kept = (mark if goes else "".join(c[0] for c in run) for goes, run in stretches)
            return f'"{"".join(kept)}"'

        return _JSON_SCALAR.sub(cut, source)


def _replaced(text: str, spans: Iterable[Span], mark: Callable[[Span], str]) -> str:
    pieces: list[str] = []
    position = 0
    for span in without_overlaps(spans):
        pieces += text[position : span.start], mark(span)
        position = span.end
    return "".join(pieces) + text[position:]


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
