"""Faults that people have reported in other products' record stores."""

from concurrent.futures import ThreadPoolExecutor

from tests.records.support import act, ask, draft, facts, found, start, texts, write, write_all
from tests.support.world import findings, ok, refusal


def test_668_copies_of_one_fact_are_one_record(world):
    write_all(world.agent, *[draft("Ann prefers Vim.", kind="fact")] * 668)
    (hit,) = ask(world.agent, "search", query="vim")
    assert hit["repeats"] == 667


def test_recalled_text_is_no_new_evidence(world):
    write(world.agent, "Ann prefers Vim.", source="agent")
    echoes = [write(world.agent, "Ann prefers Vim", run=start(world.agent)["id"]) for _ in range(3)]
    evidence = [echo["id"] for echo in echoes]
    proposal = world.agent.propose("ann", kind="core", subject="ann", text="Vim", evidence=evidence)
    (warning,) = findings(proposal, "warn", "provenance")
    assert "recalled" in warning["message"]


def test_old_and_new_facts_are_never_both_recalled_and_both_stay_in_the_history(world):
    write(world.agent, "Works at Acme.", key="job")
    new = write(world.agent, "Works at Zenith.", key="job")
    assert found(world.agent, "works at Acme") == ["Works at Zenith."]
    ok(act(world.agent, "retract", new))
    assert found(world.agent, "works") == []
    history = world.viewer.read(f"/records/{new['id']}/history")["results"]
    assert texts(history) == ["Works at Zenith.", "Works at Acme."]


def test_one_users_data_heading_for_shared_memory_is_held(world):
    assert write(world.agent, "Ann has asthma.", subject=None)["status"] == "quarantined"
    assert found(world.agent, "asthma", subject="bob") == []


def test_the_user_id_is_never_accepted_and_ignored(world, elsewhere):
    write(world.agent, "Leeds", key="city")
    assert facts(world.agent, subject="bob") == facts(elsewhere.agent) == {}
    bodies = {"/records": draft("Hi."), "/records/search": {"query": "city"}, "/runs": {}}
    for path, body in bodies.items():
        assert "user_id" in refusal(world.agent.post(path, body | {"user_id": "bob"}), 400)


def test_writers_at_the_same_time_drop_nothing(server):
    team = server.team()
    agent, viewer = team.agent(), team.person("viewer")

    def send(number):
        both = draft(f"Town {number}", key="city"), draft("Likes tea.", kind="fact")
        return write_all(agent, *both)[0]

    with ThreadPoolExecutor(6) as pool:
        written = list(pool.map(send, range(24)))
    history = viewer.read(f"/records/{written[0]['id']}/history")["results"]
    assert {each["id"] for each in history} == {each["id"] for each in written}
    assert [each["status"] for each in history] == ["live"] + ["superseded"] * 23
    assert [hit["repeats"] for hit in ask(agent, "search", query="tea")] == [23]
