"""Turns texts into vectors, with a local ONNX model or an OpenAI-compatible endpoint."""

from pathlib import Path

from memory.text.embeddings.base import Embedder, EmbedderUnavailable, TextsRefused, Vectors
from memory.text.embeddings.endpoint import EndpointEmbedder
from memory.text.embeddings.fallback import or_on_words
from memory.text.embeddings.local import LocalEmbedder
from memory.text.embeddings.model_files import from_folder, from_hub

__all__ = [
    "DEFAULT",
    "Embedder",
    "EmbedderUnavailable",
    "TextsRefused",
    "Vectors",
    "is_endpoint",
    "load",
    "or_on_words",
]

DEFAULT = "Xenova/all-MiniLM-L6-v2"


def is_endpoint(spec: str) -> bool:
    return spec.startswith(("http://", "https://"))


def load(spec: str, *, cache_dir: Path | None = None, api_key: str = "") -> Embedder:
    """The embedder for a hub name, a folder, or ``https://host/v1#model``. It is known to work."""
    if is_endpoint(spec):
        return EndpointEmbedder(spec, api_key)
    if spec.startswith(("/", ".", "~")) or Path(spec).is_dir():
        return LocalEmbedder(spec, from_folder(Path(spec).expanduser()))
    return LocalEmbedder(spec, from_hub(spec, cache_dir))
