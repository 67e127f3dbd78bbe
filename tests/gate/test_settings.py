import json

import pytest

from tests.support.world import refusal, replace

WEIGHTS = {"recency": 0.5, "similarity": 0.25, "boosts": {"größe": [1, 2]}}


@pytest.fixture
def weights(world):
    return world.document("weights", "setting", text=json.dumps(WEIGHTS))


def test_each_top_level_key_is_an_entry(weights):
    assert json.loads(weights["text"]) == WEIGHTS
    assert [entry["path"] for entry in weights["entries"]] == list(WEIGHTS)


def test_changes_to_different_keys_merge(world, weights):
    proposals = [
        world.agent.propose("weights", changes=[replace(weights, "0.5", "0.75")]),
        world.agent.propose("weights", text=json.dumps(WEIGHTS | {"similarity": 1})),
        world.agent.propose("weights", text=json.dumps(WEIGHTS | {"recency": 0})),
    ]
    statuses = [world.approve(each)["status"] for each in proposals]
    assert statuses == ["applied", "applied", "conflicted"]
    live = json.loads(world.agent.read("/documents/weights")["text"])
    assert live == WEIGHTS | {"recency": 0.75, "similarity": 1}


def test_a_setting_is_one_strict_json_object(world, weights):
    for text, cause in {
        "{": "not valid JSON",
        "[1]": "object",
        '{"a": NaN}': "finite",
        '{"a": 1, "a": 2}': "twice",
        '{"a": "\\u0000"}': "NUL",
        json.dumps(WEIGHTS, indent=8): "changes nothing",
    }.items():
        body = {"document": "weights", "base_version": 1, "text": text, "rationale": "Why."}
        assert cause in refusal(world.agent.post("/proposals", body), 400)
