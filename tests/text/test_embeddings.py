import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from memory.text import embeddings
from memory.text.embeddings import EmbedderUnavailable, model_files


@pytest.fixture(scope="module")
def model():
    try:
        return embeddings.load(embeddings.DEFAULT)
    except EmbedderUnavailable as error:
        if os.environ.get("MNEMOGATE_REQUIRE_SERVICES") == "1":
            raise
        pytest.skip(str(error))


def by_length(call):
    data = [{"index": at, "embedding": [len(t), 4]} for at, t in enumerate(call.body["input"])]
    return {"data": data[::-1]}


def test_the_model_gives_unit_rows_that_follow_meaning(model):
    vectors = model.embed(["Refund the order", "Give the money back", "Penguins swim", ""])
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.2
    assert model.embed([]).shape == (0, 384)


def test_the_end_of_a_long_text_counts(model):
    first, second = model.embed(["rule " * 200 + end * 100 for end in ("penguin ", "refund ")])
    assert first @ second < 0.95


def test_a_vector_depends_on_neither_batch_nor_thread(model):
    texts = [f"Rule {'very ' * count}long" for count in range(8)]
    with ThreadPoolExecutor(4) as pool:
        singly = list(pool.map(lambda text: model.embed([text])[0], texts))
    assert np.allclose(singly, model.embed(texts), atol=1e-6)


def test_a_cached_model_needs_no_hub_and_loads_as_a_folder_too(model, monkeypatch):
    monkeypatch.setattr(model_files, "_downloaded", lambda *_: pytest.fail("asked the hub"))
    folder = model_files.from_hub(embeddings.DEFAULT, None).tokenizer.parent
    assert np.allclose(embeddings.load(str(folder)).embed(["a"]), model.embed(["a"]))


def test_a_broken_folder_names_the_cause(tmp_path):
    for missing, cause in [("tokenizer.json", "tokenizer.json"), ("model.onnx", "model.onnx")]:
        with pytest.raises(EmbedderUnavailable, match=cause):
            embeddings.load(str(tmp_path))
        (tmp_path / missing).write_text("nonsense")
    with pytest.raises(EmbedderUnavailable, match="could not be loaded"):
        embeddings.load(str(tmp_path))


def test_importing_loads_neither_a_model_library_nor_django():
    heavy = "{'onnxruntime', 'tokenizers', 'huggingface_hub', 'django'}"
    code = f"import sys, governance.verifiers.registry; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])


def test_an_endpoint_gets_model_and_key_and_keeps_the_order(serve):
    server = serve(by_length)
    embedder = embeddings.load(f"{server.url}/v1#small", api_key="key")
    vectors = embedder.embed(["abc"] + ["a" * 5_000] * 30)
    assert embedder.name == "small"
    assert vectors.shape == (31, 2)
    assert vectors[0] == pytest.approx([0.6, 0.8])
    sent = {(c.path, c.headers["Authorization"], c.body["model"]) for c in server.calls}
    assert sent == {("/v1/embeddings", "Bearer key", "small")}


@pytest.mark.parametrize(
    ("status", "reply", "cause"),
    [
        (401, b"", "answered 401"),
        (302, b"", "answered 302"),
        (200, b"<html>", "no embeddings"),
        (200, b'{"data": []}', "one usable vector"),
        (200, b'{"data": [{"embedding": [NaN, 1]}]}', "one usable vector"),
    ],
)
def test_a_bad_endpoint_names_the_cause(serve, status, reply, cause):
    server = serve(lambda call: call.reply(status, reply, Location="/elsewhere"))
    with pytest.raises(EmbedderUnavailable, match=cause):
        embeddings.load(server.url)
