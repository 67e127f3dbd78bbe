import pytest

from tests.queue.support import page_of
from tests.records.support import write
from tests.support.world import add, findings, ok, refusal

RULE = [add("- Offer a voucher for late parcels.")]


def record(world, text, source):
    return write(world.agent, text, source=source)["id"]


def again(world, *evidence):
    return world.agent.propose("rules", changes=RULE, evidence=evidence)


@pytest.fixture
def rejected(world, rules):
    return ok(world.reviewer.decide(again(world), "reject", reason="Too costly."))


def test_a_repeats_evidence_is_kept_apart_and_marked_unchecked(world, rules):
    first = again(world)
    second = again(world, record(world, "A forum says vouchers work.", "web"))
    assert (second["revision"], second["checks"]) == (1, first["checks"])
    page = page_of(world, world.reviewer, first)
    assert page.context["screen"].evidence == []
    assert "Unchecked" in page.text
    assert "A forum says vouchers work." in page.text


@pytest.mark.parametrize("source", ["web", "user", "agent", "tool"])
def test_other_evidence_does_not_reopen(world, rejected, source):
    answer = again(world, record(world, "Vouchers calm people.", source))
    assert (answer["status"], answer["decisions"][0]["reason"]) == ("rejected", "Too costly.")


def test_trusted_new_evidence_reopens_it_once_and_is_checked(world, rejected):
    reopened = again(world, record(world, "Finance has funded vouchers.", "operator"))
    assert (reopened["id"], reopened["status"]) == (rejected["id"], "pending")
    assert (reopened["revision"], reopened["decisions"]) == (2, [])
    assert [each["code"] for each in findings(reopened, verifier="provenance")] == ["one-subject"]
    ok(world.reviewer.decide(reopened, "reject"))
    assert again(world, record(world, "It really has.", "operator"))["status"] == "rejected"


def test_evidence_that_was_already_cited_is_not_new(world, rules):
    cited = record(world, "Finance has funded vouchers.", "operator")
    ok(world.reviewer.decide(again(world, cited), "reject"))
    assert again(world, cited)["status"] == "rejected"


def test_a_reviewer_reopens_it_and_nobody_else_may(world, rejected):
    path = f"/proposals/{rejected['id']}/reopen"
    for caller in (world.agent, world.viewer):
        refusal(caller.post(path), 403)
    ok(world.colleague.post(path))
    refusal(world.colleague.post(path), 409)
    assert world.approve(rejected)["status"] == "applied"


def test_withdrawing_and_proposing_anew_does_not_shed_an_objection(world, rules):
    first = ok(world.reviewer.decide(again(world), "request_changes", reason="Name a sum."))
    ok(world.agent.post(f"/proposals/{first['id']}/withdraw"))
    anew = again(world)
    assert (anew["id"] != first["id"], anew["decisions"][0]["reason"]) == (True, "Name a sum.")
    refusal(world.colleague.decide(anew), 409)
    assert ok(world.reviewer.decide(anew))["status"] == "applied"
