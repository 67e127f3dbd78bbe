from memory.records import filters
from memory.records.models import Record
from tests.records.support import draft, relation, write_all
from tests.support.world import ok


def test_words_are_found_in_any_case_spacing_script_and_depth(world, monkeypatch):
    monkeypatch.setattr(filters, "_ROWS_AT_ONCE", 3)
    drafts = {
        "spaced": draft("Refund\n  EVERY order"),
        "german": draft("Große Straße, ΟΔΟΣ, İzmir"),
        "chinese": draft("全额 退款"),
        "hidden": draft("wire\u200b trans\u00adfer"),
        "signs": draft("100% of a_b"),
        "near": draft("100 of axb, an new"),
        "key": draft("Leeds", key="Home-City"),
        "relation": relation("Ada", "works_at", "Acme") | {"text": "She has a job."},
        "deep": draft("x", metadata={"calls": [{"Ключ": 'say "Привет"', "n": 4711, "big": 1e20}]}),
        "origin": draft("y", origin="https://elsewhere.example", metadata={"done": True}),
    }
    written = write_all(world.agent, *drafts.values())
    names = {each["id"]: name for name, each in zip(drafts, written, strict=True)}
    item = {"namespace": ["n"], "key": "k", "value": {"note": "line one\nline two"}}
    (stored,) = ok(world.agent.post("/items", {"subject": "ann", "items": [item]}))["results"]
    names[stored["id"]] = "item"

    expected = {
        " refund every  ORDER": "spaced",
        "GROSSE strasse, οδος, izmir": "german",
        "全额退款": "chinese",
        "wire transfer": "hidden",
        "100%": "signs",
        "a_b": "signs",
        "home-city": "key",
        "ada works_at acme": "relation",
        "ключ": "deep",
        '"привет"': "deep",
        "4711": "deep",
        "1" + "0" * 20: "deep",
        "one line": "item",
    } | dict.fromkeys(["", " ", "ann", "true", "elsewhere", "Leeds Home", "xcalls"], "")
    assert expected == {
        words: " ".join(names[each] for each in filters.ids_containing(Record.objects.all(), words))
        for words in expected
    }
