"""A sentence-transformers model in ONNX form, run in this process."""

import os
from collections.abc import Iterator, Sequence

import numpy as np

from memory.text.embeddings.base import EmbedderUnavailable, Vectors, unit_rows
from memory.text.embeddings.model_files import ModelFiles

# These models were trained on no more, and attention is quadratic in the length.
_WINDOW_TOKENS = 128
_CHARACTERS_AT_ONCE = 4_000


class LocalEmbedder:
    def __init__(self, name: str, files: ModelFiles) -> None:
        self.name = name
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
        try:
            self._open(files)
            self._width = len(self._token_sum("ready"))
        except ModuleNotFoundError as error:
            raise EmbedderUnavailable(
                f"{name} needs {error.name}, which is not installed. An Intel Mac has it only up "
                "to Python 3.13. Set MNEMOGATE_EMBEDDER to an endpoint, or to none."
            ) from error
        except Exception as error:  # both libraries raise plain Exception
            raise EmbedderUnavailable(f"{name} could not be loaded: {error}") from error

    def embed(self, texts: Sequence[str]) -> Vectors:
        # One text at a time: nothing is padded, and int8 results do not depend on the batch.
        vectors = np.zeros((len(texts), self._width), dtype=np.float32)
        for row, text in enumerate(texts):
            vectors[row] = self._token_sum(text)
        return unit_rows(vectors)

    def _open(self, files: ModelFiles) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(files.tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_WINDOW_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the other cores are serving requests
        options.enable_cpu_mem_arena = False
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            str(files.weights), options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [wanted.name for wanted in self._session.get_inputs()]

    def _token_sum(self, text: str) -> Vectors:
        sums = []
        for window in self._windows(text.encode(errors="replace").decode() or " "):
            ids = np.array([window], dtype=np.int64)
            known = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
            }
            states = self._session.run(None, {name: known[name] for name in self._inputs})[0]
            sums.append(states.reshape(-1, states.shape[-1]).sum(axis=0))
        return np.asarray(np.sum(sums, axis=0), dtype=np.float32)

    def _windows(self, text: str) -> Iterator[list[int]]:
        for start in range(0, len(text), _CHARACTERS_AT_ONCE):
            first = self._tokenizer.encode(text[start : start + _CHARACTERS_AT_ONCE])
            for window in (first, *first.overflowing):
                yield window.ids
