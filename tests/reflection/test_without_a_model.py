import html
import re
from datetime import timedelta
from urllib.parse import parse_qs, urlsplit

import pytest
from django.utils import timezone

from governance.learning.reflection.actions.schedule import start_those_due
from governance.learning.reflection.group_by_words import grouped
from governance.learning.reflection.models import Reflection, Schedule
from governance.proposals.models import Proposal
from memory.documents.models import Version
from memory.workspaces.actions import agents
from tests.drift.support import many_runs
from tests.reflection.support import LATE, RULE, failures, lived, proposal_of, reflect
from tests.support.world import entry_with, ok, refusal
from tests.workspaces.support import assert_only, send

pytestmark = pytest.mark.one_database


def removed(world):
    drafts = [proposal_of(world, {"proposals": [each]}) for each in reflect(world)["proposals"]]
    return {draft["edits"][0]["old"].strip(): draft["origin"] for draft in drafts}


def scored(world, rules, outcomes):
    """Runs of version 1, each with a score and the words of the entries that it used."""
    used = [[entry_with(rules, each) for each in words] for _, *words in outcomes]
    many_runs(world.agent, [score for score, *_ in outcomes], used=used.__getitem__)


def test_texts_are_grouped_by_what_they_are_about():
    texts = [
        "The customer's parcel 1182 is late, and tracking shows nothing.",
        "The customer wants a refund for a broken lamp.",
        "A late parcel again: the customer asked for tracking.",
        "Refund given to the customer, as the mug came broken.",
        "The customer forgot a password.",
        "",
    ]
    assert grouped(texts) == [[0, 2], [1, 3], [4], [5]]
    assert grouped([]) == []


def test_a_person_writes_a_rule_from_a_cluster(world, rules):
    episodes = [*failures(world, f"{LATE} <b>x</b>"), lived(world, subject="cy", score=1)]
    lived(world, "Something else altogether.")
    page = world.reviewer.browser.get(world.url("agent-reflection", world.agent.holder.id)).text
    assert "2 failed, 1 succeeded" in page
    assert "<b>x" not in page
    (link,) = map(html.unescape, re.findall(r'href="([^"]+/write[^"]+)"', page))
    assert "tracking link" in world.reviewer.browser.get(link).text

    form = parse_qs(urlsplit(link).query) | {"text": RULE, "rationale": "It keeps failing."}
    assert send(world.viewer, link, rulebook=rules["id"], **form).status_code == 403
    assert send(world.reviewer, link, name="rules", **form).status_code == 409
    send(world.reviewer, link, rulebook=rules["id"], **form)

    assert set(Proposal.objects.get(status="checking").current.evidence) == set(episodes)


def test_near_duplicates_are_merged_and_a_rejection_is_final(world):
    world.document(text="- Greet the customer by name.\n- Greet each customer by their name.\n")
    first = reflect(world)
    assert "No reflection model" in first["detail"]
    proposal = proposal_of(world, first)
    assert proposal["edits"][0]["old"] == "- Greet the customer by name.\n"
    assert removed(world) == {}
    ok(world.reviewer.decide(proposal, "reject", reason="Keep both."))
    assert removed(world) == {}
    assert Proposal.objects.get(id=proposal["id"]).repeats == 0


def test_what_only_looks_alike_is_kept(world):
    pairs = [
        "- Share the tracking link.\n- Never share the tracking link.",
        "- Refund up to $50.\n- Refund up to $500.",
        "- Copy billing on disputes.\n- Copy legal on disputes.",
        "# Chat\n\n- Keep it short.\n\n# Mail\n\n- Keep it short.",
        "Do:\n\n- Promise dates.\n\nAvoid:\n\n- Promise dates.",
        "1. Run the tests.\n2. Fix faults.\n3. Run the tests.",
    ]
    world.document(text="\n\n".join(pairs) + "\n")
    assert removed(world) == {}


def test_of_a_pair_the_locked_one_stays(world):
    rules = world.document(text="- Greet the customer by name.\n- Greet each customer by name.\n")
    ok(world.admin.post("/documents/rules/lock", {"entry": entry_with(rules, "the customer")}))
    assert removed(world) == {"- Greet each customer by name.": "duplicate"}


TEXT = "# Style\n\n- Use a warm tone.\n- Mention the weather.\n- Never tell jokes.\n"


@pytest.mark.parametrize(
    ("words", "is_locked", "expected"),
    [
        ("weather", False, {"- Mention the weather.": "harmful"}),
        ("weather", True, {}),
        ("jokes", False, {}),
    ],
)
def test_harmful_entries_are_retired(world, words, is_locked, expected):
    rules = world.document(text=TEXT)
    scored(world, rules, [(0.1, words), (0.2, words), (0.8,), (0.9,)] * 20)
    if is_locked:
        ok(world.admin.post("/documents/rules/lock", {"entry": entry_with(rules, words)}))
    assert removed(world) == expected


@pytest.mark.parametrize(
    ("outcomes", "days", "expected"),
    [
        ([(0.8, "warm")] * 60, 40, {"- Mention the weather.": "unused"}),
        ([(0.8, "warm")] * 60, 5, {}),
        ([(0.8, "warm")] * 30, 40, {}),
        ([(0.8,)] * 60, 40, {}),
    ],
)
def test_unused_entries_are_retired_only_on_evidence(world, outcomes, days, expected):
    scored(world, world.document(text=TEXT), outcomes)
    Version.objects.update(created_at=timezone.now() - timedelta(days=days))
    assert removed(world) == expected


def test_the_schedule_is_off_until_an_admin_turns_it_on(world, elsewhere):
    url = world.url("agent-reflection-schedule", world.agent.holder.id)
    assert_only("admins", world, elsewhere, url, hours=24)
    assert send(world.admin, url, hours=9999).status_code == 400
    ok(world.admin.post("/agents/support/reflection-schedule", {"hours": 24}))
    start_those_due()
    assert not Reflection.objects.exists()

    Schedule.objects.update(due_at=timezone.now())
    start_those_due()
    assert Reflection.objects.get().started_by == "system"
    assert Schedule.objects.get().due_at > timezone.now() + timedelta(hours=23)
    send(world.admin, url, hours=0)
    assert not Schedule.objects.exists()


def test_only_reviewers_start_a_pass_and_one_at_a_time(world, elsewhere):
    assert_only("reviewers", world, elsewhere, world.url("agent-reflection", world.agent.holder.id))
    path = "/agents/support/reflections"
    started = ok(world.reviewer.post(path))
    assert ok(world.admin.post(path))["id"] == started["id"]
    refusal(world.agent.post(path), 403)
    for read in (f"{path}/{started['id']}", "/agents/support/clusters"):
        refusal(world.agent.get(read), 403)
        refusal(elsewhere.admin.get(read), 404)
    agents.suspend(world.operator, "support", "Poisoned.")
    refusal(world.reviewer.post(path), 409)
