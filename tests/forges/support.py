"""Stand-ins for GitHub and GitLab, after their API references, and pull requests made by hand."""

import json

from django.utils import timezone

from governance.forges import actions
from governance.proposals.models import REPORT_JOB, Proposal, PullRequest
from memory.jobs.models import Job
from memory.jobs.queue import enqueue
from memory.jobs.runner import drain

TOKEN = "t0ken-of-the-forge"
COMMIT, LATER = "a" * 40, "b" * 40


def refuse(call, status, message, **headers):
    call.reply(status, json.dumps({"message": message}).encode(), **headers)


def github(call):
    """As GitHub Enterprise Server, which has the API under /api/v3."""
    repository, _, commit = call.path.partition("/statuses/")
    if call.headers["Authorization"] != f"Bearer {TOKEN}":
        return refuse(call, 401, "Bad credentials")
    if repository != "/api/v3/repos/acme/shop":
        return refuse(call, 404, "Not Found")
    if commit not in (COMMIT, LATER):
        return refuse(call, 422, f"No commit found for SHA: {commit}")
    is_valid = (
        call.body["state"] in ("error", "failure", "pending", "success")
        and call.body.keys() <= {"state", "target_url", "description", "context"}
        and len(call.body["description"]) <= 140
    )
    return call.reply(201, call.raw) if is_valid else refuse(call, 422, "Validation Failed")


class GitLab:
    def __init__(self):
        self.states = {}

    def __call__(self, call):
        project, _, commit = call.path.partition("/statuses/")
        state = call.body["state"]
        if call.headers["PRIVATE-TOKEN"] != TOKEN:
            return refuse(call, 401, "401 Unauthorized")
        if project != "/api/v4/projects/acme%2Fshop":
            return refuse(call, 404, "404 Project Not Found")
        if commit not in (COMMIT, LATER):
            return refuse(call, 404, "404 Commit Not Found")
        if state not in ("pending", "running", "success", "failed", "canceled", "skipped"):
            return refuse(call, 400, "state does not have a valid value")
        if state == self.states.get(commit) == "pending":
            return refuse(call, 400, "Cannot transition status via :enqueue from :pending (Reason")
        self.states[commit] = state
        return call.reply(201, json.dumps({"name": call.body["name"], "status": state}).encode())


def connect(world, stand_in, kind="github", token=TOKEN, path="acme/shop"):
    url = f"{stand_in.url}/{path}"
    actions.set_forge(world.admin.actor, world.agent.holder.id, kind=kind, url=url, token=token)
    drain()
    return stand_in


def reviewed(world, *proposals, key="one", commit=COMMIT, refused=0):
    """What the gate does with a review."""
    fields = {"commit": commit, "refused": refused, "wanted": [each["id"] for each in proposals]}
    pull_request, _ = PullRequest.objects.update_or_create(
        workspace=world.workspace,
        agent=world.agent.holder,
        key=key,
        defaults=fields | {"updated_at": timezone.now()},
    )
    report(pull_request)
    return pull_request


def report(pull_request):
    enqueue(REPORT_JOB, pull_request.id, workspace=pull_request.workspace_id)
    drain()


def put(proposal, status):
    version = 2 if status == "applied" else None
    Proposal.objects.filter(id=proposal["id"]).update(status=status, applied_version=version)


def later():
    Job.objects.update(held_until=timezone.now())
    drain()


def states(stand_in):
    return [call.body["state"] for call in stand_in.calls]
