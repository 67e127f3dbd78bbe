import json

import pytest

from tests.evaluation.support import completion, set_up


class Model:
    """An OpenAI-compatible server. ``lesson`` and ``notes`` are given the data, and answer."""

    def __init__(self):
        self.lesson, self.notes = lambda data: {"change": None}, lambda data: {"notes": []}
        self.asked = {"lesson": [], "notes": []}

    def __call__(self, call):
        task = call.body["response_format"]["json_schema"]["name"]
        data = json.loads(call.body["messages"][1]["content"])
        self.asked[task].append(data)
        answer = getattr(self, task)(data)
        return answer if isinstance(answer, int) or "choices" in answer else completion(answer)

    @property
    def everything(self):
        return b"".join(call.raw for call in self.server.calls).decode()


@pytest.fixture
def model(world, serve):
    scripted = Model()
    scripted.server = set_up(world, "reflection", serve(scripted))
    return scripted
