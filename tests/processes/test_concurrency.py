import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.world import RULES, ok, replace

pytestmark = pytest.mark.services

CALLERS = 8


def at_once(function, items):
    with ThreadPoolExecutor(CALLERS) as pool:
        return list(pool.map(function, items))


@pytest.fixture
def team(server):
    team = server.team()
    # Fifty edits add up to drift, and a second approval is not what is being tested.
    team.set_policy(drift_threshold=1)
    return team


def test_50_proposals_on_different_entries_all_apply_from_concurrent_reviewers(team):
    agent = team.agent()
    before = [f"- File a ticket about topic {n} on Monday.\n" for n in range(50)]
    after = [rule.replace("Monday", "Tuesday") for rule in before]
    rules = team.document(agent, text="".join(before))

    def propose(n):
        change = replace(rules, before[n], after[n])
        return agent.submit("rules", base_version=1, changes=[change])

    proposals = [agent.settled(each) for each in at_once(propose, range(50))]
    random.Random(0).shuffle(proposals)
    reviewers = [team.person("reviewer") for _ in range(CALLERS)]
    at_once(lambda n: ok(reviewers[n % CALLERS].decide(proposals[n])), range(50))

    settled = [agent.settled(proposal) for proposal in proposals]
    assert {proposal["status"] for proposal in settled} == {"applied"}
    assert sorted(proposal["applied_version"] for proposal in settled) == list(range(2, 52))
    live = agent.read("/documents/rules")
    assert live["text"] == "".join(after)
    assert [each["id"] for each in live["entries"]] == [each["id"] for each in rules["entries"]]


def test_two_proposals_on_one_entry_give_one_applied_and_one_conflicted(team):
    agent = team.agent()
    rules = team.document(agent, text=RULES)
    texts = ["- Greet the customer warmly by name.\n", "- Greet the customer by first name.\n"]
    proposals = [agent.propose("rules", changes=[replace(rules, "Greet", text)]) for text in texts]

    answers = at_once(lambda n: team.reviewers[n].decide(proposals[n]).status_code, range(2))

    assert sorted(answers) == [201, 409]
    statuses = [agent.settled(proposal)["status"] for proposal in proposals]
    assert sorted(statuses) == ["applied", "conflicted"]
    live = agent.read("/documents/rules")
    assert live["version"] == 2
    assert live["entries"][1]["text"] == texts[statuses.index("applied")]


def test_one_idempotency_key_sent_concurrently_makes_one_proposal(team):
    agent = team.agent()
    body = {"document": "rules", "kind": "rulebook", "text": RULES, "rationale": "A start."}
    headers = {"Idempotency-Key": "once"}

    answers = at_once(lambda _: agent.post("/proposals", body, headers=headers), range(CALLERS))

    # A request that was merely recognised as a repeat would have got 200.
    assert {answer.status_code for answer in answers} == {201}
    [proposal] = agent.read("/proposals")["results"]
    assert {answer.json()["id"] for answer in answers} == {proposal["id"]}
    assert proposal["repeats"] == 0
