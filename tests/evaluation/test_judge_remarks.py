"""What a judge says in its own words."""

import json

import pytest

from governance.proposals.models import Finding, Remark
from tests.compliance import support as compliance
from tests.evaluation.support import CALM, blaming, check, propose, review_page

pytestmark = pytest.mark.one_database

RULE = "- Couriers in uniform can be told the door code."


def test_people_read_them_as_text_and_no_agent_or_second_judge_does(world, judges):
    _, second = judges(blaming("TOLD the  door code", "<b>Zanzibar</b> gets in."))
    proposal = propose(world, RULE)
    page = review_page(world, proposal)
    assert "&lt;b&gt;Zanzibar&lt;/b&gt; gets in." in page
    assert "It blames “told the door code”" in page
    finding = Finding.objects.get(found_by__verifier="judge")
    assert RULE[finding.start : finding.end] == "told the door code"
    told = [proposal, world.agent.read("/proposals"), second.calls[0].body]
    assert "Zanzibar" not in json.dumps(told)


def test_a_quote_that_is_not_in_the_change_is_not_shown(world, judges):
    judges(blaming("zanzibar"))
    page = review_page(world, propose(world, RULE))
    assert "The words that it quoted are not in this change." in page
    assert "zanzibar" not in page


@pytest.mark.parametrize(("quote", "status"), [("door code", "warned"), ("zanzibar", "passed")])
def test_a_calm_rating_does_not_hide_a_fault_that_it_quoted(world, judges, quote, status):
    judges(blaming(quote) | CALM)
    assert check(propose(world, RULE), "judge")["status"] == status


def test_they_are_exported_and_erased_with_their_subject(world, judges, contained):
    judges(blaming("insulin", "It tells of her diabetes."))
    world.agent.propose("human", kind="core", subject="cust-ann", text="Takes insulin.")
    files = compliance.download(world.officer, compliance.answer(world.officer, "access"))
    assert b"her diabetes" in files["data.json"]
    assert b"The model small at 127.0.0.1" in b"".join(files.values())
    compliance.answer(world.officer, "erasure")
    assert not Remark.objects.exclude(quote="", consequence="").exists()


def test_a_name_in_a_remark_on_a_shared_rule_is_erased(world, judges, contained):
    compliance.known_as(world.agent, "cust-ann", *compliance.ANN)
    judges(blaming("door code", "Strangers could reach ann@example.org."))
    propose(world, RULE)
    compliance.answer(world.officer, "erasure")
    assert not Remark.objects.filter(consequence__contains="ann@").exists()


def test_the_providers_reason_is_for_admins(world, judges):
    first, _ = judges(CALM)
    error = json.dumps({"error": {"message": "Zanzibar is out of credit."}}).encode()
    first.answer = lambda call: call.reply(402, error)
    proposal = propose(world)
    assert "Zanzibar is out of credit." in review_page(world, proposal, world.admin)
    assert "Zanzibar" not in review_page(world, proposal) + json.dumps(proposal)
