import pytest

from tests.support.world import SKILL, add, edited, ok, replace

RULE = "- Run `make Test` before you answer."


def send(caller, *changes, document="rules", version=1):
    body = {"document": document, "base_version": version, "changes": changes, "rationale": "Why."}
    return caller.post("/proposals", body)


def test_case_spacing_and_final_punctuation_are_ignored(world, rules):
    first = ok(send(world.agent, add(RULE)))
    again = send(world.agent, add("- run  `make Test` before YOU answer!\n"))
    assert (again.status_code, again.json()["id"], again.json()["repeats"]) == (200, first["id"], 1)


def test_other_words_code_places_and_proposers_are_no_repeat(world, rules):
    ok(send(world.agent, add(RULE)))
    for response in (
        send(world.agent, add(RULE.replace("before", "after"))),
        send(world.agent, add(RULE.replace("Test", "test"))),
        send(world.agent, add(RULE, after=None)),
        send(world.reviewer, add(RULE)),
    ):
        assert response.status_code == 201


def test_a_rejected_proposal_answers_with_its_reason(world, rules):
    first = world.agent.propose("rules", changes=[add(RULE)])
    ok(world.reviewer.decide(first, "reject", reason="We have no tests."))
    again = send(world.agent, add(RULE))
    assert (again.status_code, again.json()["status"]) == (200, "rejected")
    assert [each["reason"] for each in again.json()["decisions"]] == ["We have no tests."]


@pytest.mark.parametrize("end", ["applied", "withdrawn"])
def test_what_is_over_never_matches(world, rules, end):
    first = world.agent.propose("rules", changes=[add(RULE)])
    if end == "applied":
        world.approve(first)
    else:
        ok(world.agent.post(f"/proposals/{first['id']}/withdraw"))
    assert send(world.agent, add(RULE)).status_code == 201


def test_a_conflicted_proposal_never_matches(world, rules):
    edited(world.agent, rules, "Refund", "- Refund up to $70.")
    world.approve(edited(world.agent, rules, "Refund", "- Refund up to $60."))
    again = send(world.agent, replace(rules, "Refund", "- Refund up to $70."), version=2)
    assert again.status_code == 201


def test_a_revised_proposal_is_known_by_its_current_text(world, rules):
    first = ok(send(world.agent, add(RULE)))
    body = {"base_version": 1, "changes": [add("- Be brief.")], "rationale": "Shorter."}
    ok(world.agent.post(f"/proposals/{first['id']}/revisions", body))
    assert send(world.agent, add("- Be brief.")).status_code == 200
    assert send(world.agent, add(RULE)).status_code == 201


def test_the_order_of_changes_matters_only_where_it_alters_the_result(world, rules):
    edits = [replace(rules, "Greet", "- Say hello."), replace(rules, "Refund", "- Never refund.")]
    adds = [add("- One"), add("- Two")]
    ok(send(world.agent, *edits, *adds))
    assert send(world.agent, *adds, *edits[::-1]).status_code == 200
    assert send(world.agent, *edits, *adds[::-1]).status_code == 201


def test_files_repeat_in_any_order_and_scripts_are_compared_exactly(world):
    def propose(files):
        return world.agent.propose("track-parcel", kind="skill", files=files)["id"]

    first = propose({"SKILL.md": SKILL, "run.sh": "ls -a"})
    assert propose({"run.sh": "ls -a", "SKILL.md": SKILL}) == first
    assert propose({"SKILL.md": SKILL, "run.sh": "ls -A"}) != first
