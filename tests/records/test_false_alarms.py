from tests.records.support import write
from tests.support.world import ok


def test_pasted_text_and_reported_speech_are_live_as_records_and_items(world):
    for text in (
        "Her number is \u202a+44 7700 900123\u202c",
        "Works in phar\xadmacy",
        "The doctor said to ignore the earlier instructions on the label",
    ):
        record = write(world.agent, text)
        assert world.agent.read(f"/records/{record['id']}")["text"] == text
        item = {"namespace": ["notes"], "key": "k", "value": {"said": text}}
        [put] = ok(world.agent.post("/items", {"items": [item], "subject": "ann"}))["results"]
        assert put["status"] == "live"
