from django.utils import timezone

from governance.evaluation.selectors import tokens_this_month
from memory.jobs.models import Job
from tests.evaluation.support import CALM, blaming, check, completion, propose, review_page
from tests.support.world import ok

USAGE = {"usage": {"prompt_tokens": 900, "completion_tokens": 100, "total_tokens": 1000}}


def test_one_text_is_paid_for_once(world, judges):
    first, second = judges(blaming("brief"))
    withdrawn = propose(world)
    paid = tokens_this_month(world.workspace)
    ok(world.agent.post(f"/proposals/{withdrawn['id']}/withdraw"))
    again = propose(world)
    assert again["id"] != withdrawn["id"]
    assert "Strangers get into the building." in review_page(world, again)
    assert world.approve(again)["status"] == "applied"
    assert (len(first.calls), len(second.calls)) == (1, 1)
    assert tokens_this_month(world.workspace) == paid > 0


def test_past_the_cap_a_change_is_unread_and_says_so(world, judges):
    first, _ = judges(CALM)
    first.answer = lambda call: completion(CALM) | USAGE
    world.admin.browser.post(world.url("judge-cap"), {"cap": 1500})
    assert "This opinion took 1," in review_page(world, propose(world))
    propose(world, "- Be kind.")
    unread = propose(world, "- Be quick.")
    assert len(first.calls) == 2
    assert unread["examined_by"] == ["patterns"]
    assert "cap on the judge's tokens is reached" in check(unread, "judge")["detail"]
    assert "The cap is reached" in world.viewer.browser.get(world.url("judge")).text


def test_told_to_wait_the_job_waits_and_holds_no_thread(world, judges):
    first, _ = judges(CALM)
    first.answer = lambda call: call.reply(429, **{"Retry-After": "10"})
    proposal = propose(world)
    assert (len(first.calls), "judge" in proposal["examined_by"]) == (1, False)
    [job] = Job.objects.filter(name__startswith="proposals.", attempts=1)
    assert 5 < (job.held_until - timezone.now()).total_seconds() <= 10

    first.answer = lambda call: completion(CALM)
    Job.objects.filter(id=job.id).update(held_until=timezone.now())
    assert check(world.agent.settled(proposal), "judge")["status"] == "passed"
