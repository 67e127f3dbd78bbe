"""One peer, with the product's embedder. It answers each line with the time taken and a result.

This runs in the peers' environment, in an empty folder.
"""

import json
import sqlite3
import sys
import time
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from benchmarks.recall.locomo import TOP
from memory.text import embeddings


class Embedder:
    """The product's own, under the method names that mem0 calls."""

    def __init__(self) -> None:
        self.model = embeddings.load(embeddings.DEFAULT)
        self.width = len(self.embed("ready"))

    def embed(self, text: str, memory_action: str = "") -> list[float]:
        return self.embed_batch([text])[0]

    def embed_batch(self, texts: Sequence[str], memory_action: str = "") -> list[list[float]]:
        return list(self.model.embed(texts).tolist())


class Mem0:
    """Plain: no language model extracts facts, and no optional keyword search is installed."""

    def __init__(self, embedder: Embedder) -> None:
        # It insists on making clients for a hosted service, which are dropped unused.
        unused = {"provider": "openai", "config": {"api_key": "unused"}}
        qdrant = {"path": "qdrant", "on_disk": True, "embedding_model_dims": embedder.width}
        self.memory = import_module("mem0").Memory.from_config(
            {
                "vector_store": {"provider": "qdrant", "config": qdrant},
                "history_db_path": "history.sqlite3",
                "llm": unused,
                "embedder": unused,
            }
        )
        self.memory.embedding_model, self.memory.llm = embedder, None

    def write(self, subject: str, turn: str, thread: str, text: str) -> None:
        self.memory.add(text, user_id=subject, metadata={"turn": turn}, infer=False)

    def search(self, subject: str, query: str) -> list[str]:
        found = self.memory.search(query, filters={"user_id": subject}, top_k=TOP)
        return [hit["metadata"]["turn"] for hit in found["results"]]

    def close(self) -> None:
        self.memory.vector_store.client.close()


class LangGraph:
    def __init__(self, embedder: Embedder) -> None:
        index = {"dims": embedder.width, "embed": embedder.embed_batch, "text_fields": ["text"]}
        self.database = sqlite3.connect("store.db", check_same_thread=False, isolation_level=None)
        self.store = import_module("langgraph.store.sqlite").SqliteStore(self.database, index=index)
        self.store.setup()

    def write(self, subject: str, turn: str, thread: str, text: str) -> None:
        self.store.put((subject,), turn, {"text": text})

    def search(self, subject: str, query: str) -> list[str]:
        return [hit.key for hit in self.store.search((subject,), query=query, limit=TOP)]

    def close(self) -> None:
        self.database.close()


def main() -> None:
    peers: dict[str, Any] = {"mem0": Mem0, "LangGraph": LangGraph}
    # Whatever a library prints must not pass for an answer.
    answers, sys.stdout = sys.stdout, sys.stderr
    peer = peers[sys.argv[1]](Embedder())
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        began = time.perf_counter()
        result = getattr(peer, method)(*arguments)
        print(json.dumps([time.perf_counter() - began, result]), file=answers, flush=True)
    peer.close()


if __name__ == "__main__":
    main()
