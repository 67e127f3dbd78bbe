"""The whole flow against a real Gitea, with the scripts of the shipped workflow files."""

import os
import re

import httpx
import pytest
import yaml

from tests.forges import gitea as forges
from tests.support.installation import CHECKOUT, wait_for
from tests.support.live import missing
from tests.support.world import RULES, add

pytestmark = pytest.mark.services


@pytest.fixture
def gitea(tmp_path):
    program = os.environ.get("TEST_GITEA") or missing("Gitea (see .ci/services)")
    with forges.running(program, tmp_path / "gitea") as started:
        yield started


def script(workflow, name):
    text = (CHECKOUT / "examples/ci/gitea" / workflow).read_text()
    [job] = yaml.safe_load(text)["jobs"].values()
    return next(step["run"] for step in job["steps"] if step.get("name") == name)


def submit(browser, page, action, **form):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get(page).text)[1]
    return browser.post(page + action, data=form | {"csrfmiddlewaretoken": token}).text


def test_a_pull_request_is_held_until_it_is_approved_and_is_live_once_merged(gitea, installation):
    installation.environment["MNEMOGATE_PRIVATE_ENDPOINTS"] = "127.0.0.1"
    team = installation.start().team()
    agent = team.agent()
    team.document(agent, text=RULES)
    variables = {"MNEMOGATE_URL": installation.url, "MNEMOGATE_KEY": agent.key}

    def job(workflow, name, **event):
        update = "git fetch --quiet; git reset --quiet --hard origin/main\n"
        return gitea.shell("ci", update + script(workflow, name), **variables, **event)

    def review(pull):
        event = {"NUMBER": str(pull["number"]), "COMMIT": pull["head"]["sha"]}
        job("mnemogate.yml", "Review", LINK=pull["html_url"], AUTHOR=pull["user"]["login"], **event)

    def status(pull, state):
        def shown():
            statuses = gitea.get(f"/commits/{pull['head']['sha']}/status")["statuses"] or []
            return next((each for each in statuses if each["status"] == state), None)

        return wait_for(shown, f"a {state} status")

    def merge(pull):
        def answered():
            reply = gitea.post(f"/pulls/{pull['number']}/merge", Do="squash")
            return None if "try again later" in reply.text else reply

        return wait_for(answered, "Gitea to look for conflicts")

    with httpx.Client(follow_redirects=True, trust_env=False, timeout=60) as browser:
        team.person("admin").sign_in(browser)
        page = f"{team.url}agents/{agent.id}/forge"
        for may, said in {"read": "may not set statuses", "write": "took the token"}.items():
            token = gitea.token(f"{may}:repository")
            submit(browser, page, "/save", kind="gitea", url=gitea.url, token=token)
            assert said in submit(browser, page, "/test")

    gitea.shell(
        "ann",
        """mnemogate-client pull; git add --all; git commit -m Rules; git push
        git switch --create thanks
        echo "- Thank them." >>"$(git grep -l 'Greet the customer' -- '*.md')"
        git commit --all -m Thanks; git push origin thanks""",
        **variables,
    )
    required = {"enable_status_check": True, "status_check_contexts": ["mnemogate"]}
    gitea.post("/branch_protections", rule_name="main", **required).raise_for_status()
    pull = gitea.post("/pulls", base="main", head="thanks", title="Thanks").json()

    review(pull)
    pending = status(pull, "pending")
    [proposal] = [p for p in agent.read("/proposals")["results"] if p["status"] != "applied"]
    assert pending["target_url"].endswith(f"/w/{team.slug}/proposals/{proposal['id']}")
    refused = merge(pull)
    assert (refused.status_code, "status checks" in refused.text) == (405, True)

    assert team.approve(proposal)["status"] == "awaiting_merge"
    assert status(pull, "success")["description"] == "1 of 1 proposal approved"
    assert merge(pull).status_code == 200
    assert agent.read("/documents/rules")["text"] == RULES
    job("mnemogate.yml", "Merged")
    assert agent.read("/documents/rules")["text"] == f"{RULES}- Thank them.\n"

    # What is approved elsewhere arrives as a pull request that needs no second review.
    team.approve(agent.submit("rules", changes=[add("- Sign with a smile.")]))
    job("mnemogate-pull.yml", "Pull")
    [update] = gitea.get("/pulls?state=open")
    review(update)
    status(update, "success")
