"""Finds people's names with Presidio, if it and a spaCy model are installed.

Presidio's defaults download a model and a list of domain suffixes. So the model is loaded here,
only if it is present, and no recogniser is used but the one for names.
"""

import threading
from functools import cache
from importlib.util import find_spec
from typing import Any

from memory.text.spans import Span, without_overlaps

_MODELS = ("en_core_web_lg", "en_core_web_md", "en_core_web_sm")
_CHUNK = 20_000
_lock = threading.Lock()


@cache
def model() -> str:
    """The spaCy model in use, or nothing if names are not looked for."""
    return next(filter(find_spec, _MODELS), "") if find_spec("presidio_analyzer") else ""


def find(text: str) -> list[Span]:
    """Full names only: the model takes many a tool's name for a person's first one."""
    if not model():
        return []
    found = []
    with _lock:
        engine, recogniser = _presidio()
        for offset in range(0, len(text), _CHUNK):
            chunk = text[offset : offset + _CHUNK]
            for name in recogniser.analyze(chunk, ["PERSON"], engine.process_text(chunk, "en")):
                words = chunk[name.start : name.end].split()
                if len(words) > 1 and words[0].istitle() and words[-1].istitle():
                    found.append(Span(offset + name.start, offset + name.end, "name"))
    return without_overlaps(found)


def forget() -> None:
    """Drop the model, whose vocabulary keeps every word that it has read."""
    with _lock:
        _presidio.cache_clear()


@cache
def _presidio() -> tuple[Any, Any]:
    import spacy
    from presidio_analyzer.nlp_engine import SpacyNlpEngine
    from presidio_analyzer.predefined_recognizers import SpacyRecognizer

    engine = SpacyNlpEngine(models=[{"lang_code": "en", "model_name": model()}])
    engine.nlp = {"en": spacy.load(model(), exclude=["parser"])}
    return engine, SpacyRecognizer(supported_entities=["PERSON"])
