"""Finds a model's files in a folder, in the hub's cache or, failing that, on the hub."""

import os
from pathlib import Path
from typing import NamedTuple

from memory.text.embeddings.base import EmbedderUnavailable

_TOKENIZER = "tokenizer.json"
# The int8 weights come first: they take a quarter of the memory and about half the time.
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")


class ModelFiles(NamedTuple):
    tokenizer: Path
    weights: Path


def from_folder(folder: Path) -> ModelFiles:
    if not (folder / _TOKENIZER).is_file():
        raise EmbedderUnavailable(f"{folder} is no folder with a {_TOKENIZER}.")
    for name in _WEIGHTS:
        if (folder / name).is_file():
            return ModelFiles(folder / _TOKENIZER, folder / name)
    raise EmbedderUnavailable(f"{folder} has none of {', '.join(_WEIGHTS)}.")


def from_hub(name: str, cache_dir: Path | None) -> ModelFiles:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    try:
        return _cached(name, cache_dir) or _downloaded(name, cache_dir)
    except EmbedderUnavailable:
        raise
    except Exception as error:  # the hub client's errors share no base class
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        raise EmbedderUnavailable(f"{name} could not be had from the hub: {reason}") from error


def _cached(name: str, cache_dir: Path | None) -> ModelFiles | None:
    from huggingface_hub import try_to_load_from_cache

    tokenizer = try_to_load_from_cache(name, _TOKENIZER, cache_dir=cache_dir)
    for file in _WEIGHTS:
        weights = try_to_load_from_cache(name, file, cache_dir=cache_dir)
        if isinstance(tokenizer, str) and isinstance(weights, str):
            return ModelFiles(Path(tokenizer), Path(weights))
    return None


def _downloaded(name: str, cache_dir: Path | None) -> ModelFiles:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError

    tokenizer = Path(hf_hub_download(name, _TOKENIZER, cache_dir=cache_dir))
    for file in _WEIGHTS:
        try:
            return ModelFiles(tokenizer, Path(hf_hub_download(name, file, cache_dir=cache_dir)))
        except LocalEntryNotFoundError:  # the hub is out of reach, so no other file will do better
            raise
        except EntryNotFoundError:
            continue
    raise EmbedderUnavailable(f"{name} has no ONNX weights: none of {', '.join(_WEIGHTS)}.")
