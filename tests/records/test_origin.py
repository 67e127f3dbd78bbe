"""Where a record came from, and a run's own ids."""

import json

from memory.records.drafts import clean_origin
from tests.records.support import OVERRIDE, ask, draft, start, stored, work, write, write_all
from tests.support.world import ok
from tests.text.samples import TOKEN

PAGE = "https://help.example/returns"
ORDINARY = [
    "https://docs.example/system/prompt?lang=en&key=PROJ-12&max_tokens=5#new-instructions",
    "https://developer.example/developer-mode/admin/override-rules",
    "https://git.example/acme/shop/blob/main/.gitignore?signal=1&passage=2",
    "https://fa.example/wiki/%D9%85%DB%8C%E2%80%8C%D8%B4%D9%88%D8%AF",
    "https://例え.example:8443/@ann/返品?to=ann@mail.example",
    "ssh://git@git.example/acme/shop.git",
    "tool:crm.lookup",
    "C:\\Users\\Public\\system.txt",
    "mail:<CAF3x-17@mail.example>",
]


def test_an_origin_comes_back_in_replies_but_not_in_the_prompt(world):
    record = write(world.agent, "Returns are free.", key="returns", origin=f" {PAGE}\n")
    item = {"namespace": ["n"], "key": "k", "value": {"a": 1}}
    ok(world.agent.post("/items", {"subject": "ann", "items": [item], "origin": "tool:crm"}))
    assert stored(world, record)["origin"] == PAGE
    assert ask(world.agent, "search", query="returns")[0]["origin"] == PAGE
    assert [each["origin"] for each in ask(world.agent, "facts")] == [PAGE, "tool:crm"]
    (found,) = ok(world.agent.post("/items/search", {"subject": "ann"}))["results"]
    assert found["origin"] == "tool:crm"
    data = start(world.agent, query="returns")["data"]
    assert ("Returns are free." in data, "help.example" in data) == (True, False)
    assert stored(world, write(world.agent, "Hello."))["origin"] is None


def test_an_origin_is_screened_and_ordinary_ones_pass_unchanged(world):
    holds = dict.fromkeys(ORDINARY) | {
        OVERRIDE: "override",
        f"{PAGE}?q={OVERRIDE.replace(' ', '%20')}": "override",
        f"{PAGE}\u202e\U000e0041": "hidden-characters",
    }
    written = write_all(world.agent, *(draft("Fine.", origin=each) for each in holds))
    assert {stored(world, each)["origin"]: each["hold"] for each in written} == holds


def test_secrets_in_an_origin_are_masked(world):
    password, token = "[masked credential: url-password]", "[masked credential: url-token]"
    masked = {
        "https://ann:sesame@wiki/a@b": f"https://ann:{password}@wiki/a@b",
        "redis://:p@ss@cache.example": f"redis://:{password}@cache.example",
        f"https://{'a1' * 20}@git.example/x": f"https://{token}@git.example/x",
        f"{PAGE}?id=7&access_token=abc&x=1": f"{PAGE}?id=7&access_token={token}&x=1",
        f"{PAGE}?X-Amz-Signature=0f#token={TOKEN}": f"{PAGE}?X-Amz-Signature={token}#token={token}",
        f"{PAGE}?next=/in?key={'k' * 20}": f"{PAGE}?next=/in?key={token}",
        f"{PAGE}/{TOKEN}": f"{PAGE}/[masked credential: github-token]",
    }
    written = write_all(world.agent, *(draft("Fine.", origin=each) for each in masked))
    for (sent, kept), record in zip(masked.items(), written, strict=True):
        (found,) = ask(world.agent, "list", origin=sent)
        assert (found["id"], found["origin"], clean_origin(kept)) == (record["id"], kept, kept)


def test_a_run_keeps_its_own_metadata_and_is_found_by_it(world):
    run = start(world.agent, metadata={"trace": "4bf9_2F", "ticket": [4711, "Ärger"], "k": TOKEN})
    assert run["metadata"]["trace"] == "4bf9_2F"
    assert TOKEN not in json.dumps(run)
    assert world.viewer.read(f"/runs/{run['id']}")["metadata"] == run["metadata"]
    saved = ok(work(world.agent, run, "checkpoints", base64="AA=="))
    assert start(world.agent, resume=saved["id"])["metadata"] == {}
    assert world.agent.post("/runs", {"metadata": {"a": "x" * 100_000}}).status_code == 413

    browser = world.viewer.browser
    for words, count in {"4BF9_2f": 1, "4711": 1, "ärger": 1, "4bf9%": 0, "4b_9": 0}.items():
        page = browser.post(world.url("memory-runs"), {"q": words}, follow=True).context["page"]
        assert [each.id for each in page.rows] == [run["id"]] * count
    assert "4bf9_2F" in browser.get(world.url("run", run["id"])).text
