from memory.text.token_count import estimate_tokens
from tests.records.support import draft, set_up, start, write, write_all
from tests.support.tables import nothing_stored
from tests.support.world import RULES, edited, refusal


def test_it_gets_documents_whole_then_the_best_records(world, rules):
    persona = world.document("persona", "core", text="You are Wren.\n")
    set_up(world, "ranker", recency=0)
    world.document("pitch", by=world.other_agent, text="- Sell.\n")
    weak, best, _ = write_all(world.agent, draft("A tent."), draft("A red tent."), draft("Hello."))
    run = start(world.agent, query="red tent")
    assert run["system"] == f"You are Wren.\n\n{RULES}"
    served = [(each["id"], each["version"]) for each in run["documents"]]
    assert served == [(persona["id"], 1), (rules["id"], 1)]
    assert run["records"] == [best["id"], weak["id"]]
    assert run["data"].index("A red tent.") < run["data"].index("A tent.")


def test_an_agent_with_no_memory_gets_an_empty_context(world):
    run = start(world.agent, subject=None)
    assert (run["system"], run["data"], run["documents"], run["records"]) == ("", "", [], [])


def test_it_keeps_what_it_was_served(world, rules):
    write(world.agent, "A tent.")
    run = start(world.agent)
    write(world.agent, "A stove.")
    world.approve(edited(world.agent, rules, "Refund", "- Refund up to $60."))
    assert world.viewer.read(f"/runs/{run['id']}") == run
    assert start(world.agent)["documents"][0]["version"] == 2


def test_subjects_and_workspaces_get_their_own_blocks_and_records(world, elsewhere):
    people = [(world, "ann", "tea"), (world, "bob", "gin"), (elsewhere, "ann", "rum")]
    for place, subject, drink in people:
        place.document("profile", "core", text=f"Offer {drink}.\n", subject=subject)
        write(place.agent, f"I like {drink}.", subject=subject)
    for place, subject, drink in people:
        run = start(place.agent, subject=subject)
        assert (run["system"], len(run["records"])) == (f"Offer {drink}.\n", 1)
        assert f"I like {drink}." in run["data"]
    assert start(world.agent, subject=None)["system"] == ""


def test_documents_past_the_budget_are_an_error_and_never_cut(world, rules):
    write(world.agent, "A tent.")
    with nothing_stored():
        response = world.agent.post("/runs", {"budget": 10, "subject": "new"})
    refusal(response, 422)
    needed = response.json()["needed"]
    refusal(world.agent.post("/runs", {"budget": needed - 1}), 422)
    run = start(world.agent, budget=needed)
    assert (run["system"], run["data"]) == (RULES, "")


def test_records_fill_what_is_left_and_a_long_one_is_cut(world, rules):
    long, *_ = write_all(
        world.agent, draft("tent " * 2000), *(draft(f"A tent <{n}> 帐篷.") for n in range(30))
    )
    counts = []
    for budget in (200, 400, 800):
        run = start(world.agent, query="tent", budget=budget)
        assert estimate_tokens(run["system"] + run["data"]) <= run["tokens"] <= budget
        assert (long["id"] in run["records"]) == ("of 10000 characters" in run["data"])
        counts.append(run["data"].count("<record "))
        assert counts[-1] == len(run["records"])
    assert 0 < counts[0] < counts[1] < counts[2]


def test_a_record_is_framed_with_its_origin(world):
    record = write(world.agent, "Leeds", key="city", source="web", occurred_at="2024-03-01T09:00Z")
    assert (
        f'<record id="{record["id"]}" kind="fact" key="city" date="2024-03-01" source="web" '
        'trust="untrusted">Leeds</record>\n</memory-data>'
    ) in start(world.agent)["data"]


def test_only_an_agent_starts_one(world):
    refusal(world.admin.post("/runs"), 403)
