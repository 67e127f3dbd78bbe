"""An OpenAI-compatible embedder on loopback, with the ways in which real ones go wrong."""

import threading

from tests.support.loopback import StandIn


def by_letters(call):
    texts = call.body["input"]
    return {"data": [{"embedding": [0.1, *map(text.count, "aeiostn")]} for text in texts]}


class Embeddings(StandIn):
    def __init__(self):
        super().__init__(self._answer)
        self.spec = f"{self.url}/v1#letters"
        #: Gives the status with which to refuse these texts, if any.
        self.refusal = lambda texts: None
        #: While this is clear, it hangs.
        self.is_awake = threading.Event()
        self.is_awake.set()

    def _answer(self, call):
        self.is_awake.wait()
        return self.refusal(call.body["input"]) or by_letters(call)

    def __exit__(self, *_):
        self.is_awake.set()
        super().__exit__()
