"""A workspace with a real thing behind every kind of id, and everyone who might ask for it."""

from base64 import b64encode
from copy import deepcopy
from http.cookies import SimpleCookie

from django.contrib.auth.tokens import default_token_generator
from django.test import Client
from django.utils.http import urlsafe_base64_encode

from audit import sealer
from audit.models import Event
from governance.drift.models import Alarm
from governance.evaluation import selectors as evaluation
from governance.evaluation.actions import check_keys, endpoints
from governance.forges.actions import set_forge
from governance.importers.models import Import
from governance.learning.advisor import actions as advisor
from governance.learning.advisor.advice import Answers
from governance.notifications import actions as notifications
from governance.proposals.models import Pause, Reread, SecondReview, StoredChange
from memory.accounts.actions import groups, invitations
from memory.accounts.models import GroupRule, Invitation
from memory.documents.actions import limit_reviewer
from memory.jobs.runner import drain
from memory.workspaces.actions import agents, sign_in
from memory.workspaces.models import Key
from tests.compliance import support as rights
from tests.evaluation.support import case
from tests.incidents import support as investigations
from tests.records import support as records
from tests.support.world import SKILL, Caller, World, add, edited, entry_with, ok
from tests.trials.support import RunningTrial, planned

#: It is in the workspace's memory, so it must be in no reply to an outsider.
TELLTALE = "marzipan"


class Scene:
    """``ids`` fills the braces in the table of routes. ``callers`` has the names in callers.py."""

    def __init__(self):
        self.world, self.elsewhere = World(), World("elsewhere")
        self.world.set_policy(second_review_share=0)
        self.ids = {}
        for furnish in FURNISHINGS:
            self.ids |= furnish(self.world)
        self.callers = self._callers()
        self.everything = self.world.person("everything", "admin", "reviewer", "compliance")
        self._client = Client(raise_request_exception=False)
        self._cookies = {
            name: _signed_in(caller)
            for name, caller in self.callers.items()
            if hasattr(caller.holder, "user")
        }
        drain()
        sealer.seal(self.world.workspace.id)
        self.events = Event.objects.count()

    def client(self, name, *, is_api):
        """With fresh cookies each time, since a request may sign its sender out."""
        client = self._client
        client.cookies, client.defaults = SimpleCookie(), {}
        if name == "cookie":
            client.cookies = deepcopy(self._cookies["admin"])
        elif name in self._cookies and not is_api:
            client.cookies = deepcopy(self._cookies[name])
        elif name != "stranger":
            client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {self.callers[name].key}"
        return client

    def filled(self, value):
        match value:
            case str():
                return value.format_map(self.ids)
            case list():
                return [self.filled(each) for each in value]
            case dict():
                return {self.filled(key): self.filled(each) for key, each in value.items()}
        return value

    def _callers(self):
        world = self.world
        check_key = Caller(None, check_keys.issue_check_key(world.operator, "tests"))
        candidate = check_key.read(f"/ci/proposals/{self.ids['proposal']}")
        self.ids["digest"] = candidate["digest"]
        self.ids["check_key"] = evaluation.check_keys(world.operator)[0].id
        self.elsewhere.agent  # noqa: B018 - so that its admin has an agent to act on
        return {
            "admin": world.admin,
            "reviewer": world.reviewer,
            "limited": _limited(world, "limited", "rules", "track-parcel", "shared", "tried"),
            "limited_to_others": _limited(world, "apart", "pitch"),
            "compliance": world.officer,
            "viewer": world.viewer,
            "agent": world.agent,
            "other_agent": world.other_agent,
            "check_key": check_key,
            "foreign_member": self.elsewhere.person("all", "admin", "reviewer", "compliance"),
            "foreign_agent": self.elsewhere.agent,
            "foreign_check_key": Caller(
                None, check_keys.issue_check_key(self.elsewhere.operator, "tests")
            ),
        }


def _signed_in(person):
    sign_in.set_password(person.holder.user, "a long made-up password")
    return person.browser.cookies


def _limited(world, name, *documents):
    person = world.person(name, "reviewer")
    limit_reviewer(world.operator, person.holder.user_id, documents)
    return person


def people(world):
    member = world.person("bystander", "reviewer").holder
    user = member.user
    user.email = "bystander@example.org"
    user.save()
    link = invitations.invite(world.admin.actor, "new@example.org", ["viewer"])
    groups.map_group(world.admin.actor, "staff", ["viewer"])
    suspended = agents.suspend(world.admin.actor, world.new_agent("idle").holder.name, "Idle.")
    return {
        "suspended_agent": suspended.id,
        "agent": world.agent.holder.id,
        "other_agent": world.other_agent.holder.id,
        "user": user.id,
        "key": Key.objects.get(agent=world.agent.holder).id,
        "viewers_token": Key.objects.get(member=world.viewer.holder).id,
        "invitation": Invitation.objects.get().id,
        "invitation_secret": link.rpartition("/")[2],
        "link_secret": sign_in.issue_link(world.operator, user.username).rpartition("/")[2],
        "reset_user": urlsafe_base64_encode(user.id.encode()),
        "reset_token": default_token_generator.make_token(user),
        "group_rule": GroupRule.objects.get().id,
    }


def documents(world):
    rules = world.document()
    world.approve(edited(world.agent, rules, "Greet", f"- Offer the customer {TELLTALE}."))
    world.document("track-parcel", "skill", files={"SKILL.md": SKILL})
    world.document("pitch", by=world.other_agent, text="- Name the price first.\n")
    shared = world.document("shared", text="- Write in British English.\n")
    reach = {"agent": "sales", "rationale": "Both need it."}
    world.approve(ok(world.admin.post("/documents/shared/attach", reach)))
    entry, locked = entry_with(rules, "tracking link"), entry_with(rules, "Never share")
    ok(world.admin.post("/documents/rules/lock", {"entry": locked}))
    return {
        "document": rules["id"],
        "shared": shared["id"],
        "entry": entry,
        "locked_entry": locked,
        "reworded_entry": entry_with(rules, "Greet"),
        "reread": Reread.objects.create(entry_id=entry, why="redacted").id,
    }


def proposals(world):
    def adding(text):
        return world.agent.propose("rules", changes=[add(text)])

    rejected, objected = adding("- Sign with a smile."), adding("- Quote the order number.")
    ok(world.colleague.decide(rejected, "reject", reason="No."))
    objection = ok(world.reviewer.decide(objected, "request_changes", reason="Why?"))
    in_bulk = world.agent.propose("shared", changes=[add("- Use metric units.")])
    batch = ok(world.reviewer.post("/proposals/approvals", {"proposals": {in_bulk["id"]: 1}}))
    drain()
    logo = {"base64": b64encode(bytes(range(256))).decode()}
    with_file = world.agent.propose("track-parcel", files={"logo.png": logo})
    change = StoredChange.objects.get(revision__proposal=with_file["id"])
    Pause.objects.create(agent=world.new_agent("hasty").holder, recent=40, usual=2)
    return {
        "proposal": adding(f"- Wrap {TELLTALE} in paper.")["id"],
        "rejected": rejected["id"],
        "objected": objected["id"],
        "objection": objection["decisions"][0]["id"],
        "batch": batch["id"],
        "with_file": with_file["id"],
        "file": change.entry_revision,
        "paused_agent": Pause.objects.get().agent_id,
        "second_review": SecondReview.objects.create(
            proposal_id=rejected["id"], was_approved=False
        ).id,
    }


def memories(world):
    agent = world.agent
    subject = rights.known_as(agent, "cust-ann", *rights.ANN)
    record = rights.hers(agent, f"She likes {TELLTALE}.")
    rights.hers(agent, "Leeds", key="city")
    fact = rights.hers(agent, "York", key="city")
    run = rights.start(agent, query=TELLTALE)
    upload = Import.objects.create(
        workspace=world.workspace, member=world.reviewer.holder, agent=agent.holder, is_shared=False
    )
    return {
        "subject": subject["id"],
        "record": record["id"],
        "fact": fact["id"],
        "quarantined": rights.hers(agent, records.OVERRIDE)["id"],
        "run": run["id"],
        "checkpoint": rights.checkpoint(agent, run)["id"],
        "import": upload.id,
    }


def incidents(world):
    rules = world.reviewer.read("/documents/rules")
    entry = next(each["id"] for each in rules["entries"] if not each["locked"])
    bad = records.write(world.agent, f"Say {TELLTALE}.", subject="cust-cy", origin="tool:bad")
    return {
        "incident": investigations.opened(world, records=[bad["id"]], entry=entry)["id"],
        "incident_entry": entry,
        "contained": investigations.contained(world, origin="tool:bad")["id"],
        "contained_record": bad["id"],
    }


def subject_requests(world):
    rights.bobs(world.agent, "He has moved.")
    return {
        "request": rights.register(world.officer, "access")["id"],
        "answered": rights.answer(world.officer, "access")["id"],
        "restriction": rights.answer(world.officer, "restriction", "cust-bob")["id"],
    }


def integrations(world):
    admin = world.admin.actor
    endpoints.set_endpoint(admin, "judge", "https://judge.test/v1", model="m", key="k3y")
    set_forge(admin, "support", kind="gitea", url="https://forge.test/acme/shop", token="t0ken")
    channel, _ = notifications.add_channel(admin, "ops", "webhook", "https://ops.test/")
    return {
        "case": case(world, f"Is there {TELLTALE}?", must_say="yes").id,
        "channel": channel.id,
        "delivery": notifications.send_test(admin, channel.id).id,
    }


def alarms(world):
    rules = world.workspace.documents.get(name="rules")
    figures = {"gdi": 0.4, "threshold": 0.3, "baseline": 1, "version": 2}
    alarm = Alarm.objects.create(
        workspace=world.workspace, kind="drift", key=rules.id, document=rules, figures=figures
    )
    return {"alarm": alarm.id}


def learning(world):
    def export():
        body = {"agent": "support", "recipient": "A lab", "purpose": "Tuning."}
        return ok(world.reviewer.post("/training-exports", body))["id"]

    world.document("tried", text="- Answer on the same day.\n")
    trial = RunningTrial(
        world, proposal=world.agent.propose("tried", changes=[add("- Offer a call.")])
    )
    approved = export()
    ok(world.officer.post(f"/training-exports/{approved}/approve"))
    advisor.answer(world.admin.actor, "support", Answers())
    return {
        "trial": trial.id,
        "planned": planned(world)["id"],
        "export": export(),
        "approved_export": approved,
        "reflection": ok(world.reviewer.post("/agents/support/reflections"))["id"],
    }


FURNISHINGS = [
    people,
    documents,
    proposals,
    memories,
    incidents,
    subject_requests,
    integrations,
    alarms,
    learning,
]
