import pytest
from markdown_it import MarkdownIt

from governance.evaluation.actions import endpoints
from governance.learning.advisor.advice import QUESTIONS
from tests.evaluation.support import case
from tests.support.world import ok, refusal
from tests.workspaces.support import assert_only, send

ANSWERS = {"must_remember": "on", "yeses": list(QUESTIONS), "failures": ["summary"]}


@pytest.fixture
def url(world):
    return lambda name="": world.url(f"agent-advisor{name}", world.agent.holder.id)


def lacking(world, url):
    text = world.viewer.browser.get(url("-download")).text
    assert text.count("\n### ") == 8
    return {line.split("** ")[1].split(". (")[0] for line in text.split("\n") if "Lacking" in line}


def test_it_is_offered_and_not_forced(world):
    agent = world.agent.holder.id
    advisor = world.url("agent-advisor", agent)
    assert advisor in world.admin.browser.get(world.url("agent-more", agent)).text
    questions = world.admin.browser.get(advisor, follow=True).text
    assert "How much memory does it need?" in questions
    assert questions.count('type="checkbox"') == 2 + 6 + 6


def test_advice_binds_only_once_an_admin_accepts_what_they_saw(world, elsewhere, url):
    episode = {"kind": "episode", "text": "Hello.", "subject": "ann"}
    assert send(world.admin, url("-accept")).status_code == 404
    send(world.reviewer, url("-questions"), **ANSWERS)
    assert "Advice: Summary" in world.viewer.browser.get(url()).text
    assert_only("admins", world, elsewhere, url("-accept"), kind="summary")
    assert send(world.admin, url("-accept"), kind="episode").status_code == 409
    ok(world.agent.post("/records", episode))

    send(world.admin, url("-accept"), kind="summary")

    refusal(world.agent.post("/records", episode), 403)
    assert "Accepted" in world.viewer.browser.get(url()).text


def test_only_reviewers_answer_and_only_with_known_answers(world, elsewhere, url):
    assert_only("reviewers", world, elsewhere, url("-questions"), **ANSWERS)
    assert send(world.reviewer, url("-questions"), yeses="maybe").status_code == 400


def test_the_risks_follow_the_real_set_up(world, rules, url):
    send(world.reviewer, url("-questions"), **ANSWERS)
    before = lacking(world, url)

    world.set_policy(keep_summary_days=90, approvals_high=1, required_verifiers=["structure"])
    endpoints.set_endpoint(world.operator, "model", "https://model.example/v1", model="small")
    case(world, "Hello", held_out=True, must_say="hello")
    ok(world.admin.post("/documents/rules/lock", {"entry": rules["entries"][1]["id"]}))
    run = ok(world.agent.post("/runs"))
    ok(world.reviewer.post(f"/runs/{run['id']}/outcomes", {"score": 1, "source": "human"}))

    after = lacking(world, url)
    assert before - after == {
        "Summaries age out",
        "Changes are replayed on held-out cases",
        "Changes are replayed on fixed test cases",
        "Some entries are locked",
        "Someone other than the agent reports outcomes",
    }
    assert after - before == {
        "High risk needs two people",
        "The poisoning check is required",
        "The hidden-characters check is required",
    }
    assert "<td>90 days</td>" in world.viewer.browser.get(url()).text


def test_the_signal_stays_text(world, url):
    signal = "<script>x</script> ![a](b)\n# Heading"
    send(world.reviewer, url("-questions"), **ANSWERS, must_improve="on", signal=signal)
    assert "<script>x" not in world.viewer.browser.get(url()).text
    file = world.viewer.browser.get(url("-download"))
    assert file["Content-Disposition"] == 'attachment; filename="support-memory-design.md"'
    assert "&lt;script&gt;x&lt;/script&gt; ![a](b) # Heading" in MarkdownIt().render(file.text)
    assert "with a learning loop" in file.text
