"""Bringing one workspace into line. It calls the actions, and reports what differs afterwards."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from governance.browse import given_policy
from governance.evaluation import selectors as evaluation
from governance.evaluation.actions import endpoints
from governance.evaluation.models import Endpoint, Use
from governance.proposals.actions.recheck import judge_what_waits
from memory.accounts.models import GroupGrant
from memory.errors import Conflict, Invalid, Refusal
from memory.workspaces import selectors
from memory.workspaces.actions import agents, keys, members, workspaces
from memory.workspaces.actors import Actor
from memory.workspaces.hashing import hash_secret
from memory.workspaces.models import Agent, Member, Role, User
from memory.workspaces.policy import with_defaults
from mnemogate.operations.apply import description
from mnemogate.operations.apply.report import Report, Thing
from mnemogate.operations.apply.yaml_source import Fault

#: By this reason apply knows its own suspensions, which alone `suspended: false` ends.
SUSPENDED_BY_FILE = "Suspended by `mnemogate apply`."


class Reconciler:
    def __init__(self, actor: Actor, name: str, report: Report, *, prune: bool) -> None:
        self.actor, self.name, self.report, self.prune = actor, name, report, prune
        self.faults: list[Fault] = []

    def run(self, wanted: description.Workspace) -> list[Fault]:
        """It goes on past a refusal, to name them all. The caller must then roll back."""
        with self._at("policy"):
            self._policy(wanted)
        self._members(wanted.members)
        self._agents(wanted.agents)
        self._endpoints(wanted.endpoints)
        return self.faults

    @contextmanager
    def _at(self, *place: str) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.faults.append((("workspaces", self.name, *place), refusal.detail))

    def _thing(self, kind: str, name: str = "") -> Thing:
        return Thing(self.name, kind, name)

    def _is_pruned(self, thing: Thing, section: object, verb: str = "removes") -> bool:
        """Only a section that the file has is pruned, or a short file would empty a workspace."""
        if section is None:
            self.report.unmanaged.append((thing, "The file has no section for it."))
        elif not self.prune:
            self.report.unmanaged.append((thing, f"--prune {verb} it."))
        return self.prune and section is not None

    def _policy(self, wanted: description.Workspace) -> None:
        workspace, rules = self.actor.workspace, dict(wanted.policy or {})
        if "solo" in rules:
            raise Invalid("Put solo beside policy, and not inside it.")
        if found := list(given_policy.faults(rules, workspace.rules)):
            self.faults += [(("workspaces", self.name, "policy", *at), why) for at, why in found]
            return
        before = {"solo": workspace.solo} | with_defaults(workspace.rules)
        for name in sorted(workspace.rules if isinstance(workspace.rules, dict) else ()):
            thing = self._thing("rule", name)
            if name not in rules and self._is_pruned(thing, wanted.policy, "resets"):
                rules[name] = None
        if wanted.policy is not None or wanted.solo is not None:
            workspaces.amend_policy(self.actor, rules, solo=wanted.solo)
            after = {"solo": workspace.solo} | with_defaults(workspace.rules)
            self.report.compare(self._thing("policy"), before, after)

    def _members(self, wanted: Mapping[str, description.Member] | None) -> None:
        held = selectors.roles_by_user(self.actor)
        known = {each.user.username: each for each in selectors.members(self.actor)}
        grants = GroupGrant.objects.filter(member__workspace=self.actor.workspace)
        from_groups = dict(grants.values_list("member", "roles"))
        seen: set[str] = set()
        # Admins first, so that the last one has a successor before they step down.
        for name, each in sorted(
            (wanted or {}).items(), key=lambda p: Role.ADMIN not in p[1].roles
        ):
            with self._at("members", name):
                if (username := User.normalize_username(name)) in seen:
                    raise Invalid("The file has this name twice, in different Unicode forms.")
                seen.add(username)
                roles, before = set(map(str, each.roles)), None
                if member := known.get(username):
                    before = {"roles": sorted(map(str, held.get(member.user_id, [])))}
                    # Taking these would last only until the next single sign-on.
                    theirs = set(from_groups.get(member.id, [])) & set(before["roles"])
                    if kept := ", ".join(sorted(theirs - roles)):
                        why = f"A single sign-on group gives them more roles, which stay: {kept}."
                        self.report.warnings.append((self._thing("member", name), why))
                    roles |= theirs
                    members.set_roles(self.actor, member.user_id, roles)
                else:
                    member = members.add_member(self.actor, username, roles)
                self.report.compare(self._thing("member", name), before, {"roles": sorted(roles)})
                self._keys(member, each.tokens, "members", name, "tokens")
        for name, member in known.items():
            thing = self._thing("member", name)
            if name in seen:
                continue
            if from_groups.get(member.id):
                self.report.unmanaged.append((thing, "A single sign-on group gives them roles."))
            elif self._is_pruned(thing, wanted):
                with self._at("members"):
                    members.remove_member(self.actor, member.user_id)
                    self.report.did("remove", thing)

    def _agents(self, wanted: Mapping[str, description.Agent] | None) -> None:
        known = {each.name: each for each in selectors.agents(self.actor)}
        for name, each in (wanted or {}).items():
            with self._at("agents", name):
                agent = selectors.agent_called(selectors.agents(self.actor), name)
                if agent and agent.name != name:
                    if agent.name in (wanted or {}) or agent.name not in known:
                        agent = None  # The file lists it by another name, so this is a new one.
                    else:
                        why = f"It has been renamed to {agent.name}. Use that name in the file."
                        self.report.warnings.append((self._thing("agent", name), why))
                self._agent(name, each, known.pop(agent.name) if agent else None)
        for name, agent in known.items():
            thing = self._thing("agent", name)
            if agent.is_suspended:
                self.report.unmanaged.append((thing, "It is suspended."))
            elif self._is_pruned(thing, wanted, "suspends"):
                agents.suspend(self.actor, agent.id, SUSPENDED_BY_FILE)
                self.report.did("suspend", thing)

    def _agent(self, name: str, wanted: description.Agent, known: Agent | None) -> None:
        thing, single_user, kinds = (
            self._thing("agent", name),
            wanted.single_user,
            wanted.allowed_kinds,
        )
        if known:
            agent = agents.change_agent(
                self.actor, known.id, single_user=single_user, allowed_kinds=kinds
            )
        else:
            agent = agents.create_agent(
                self.actor, name, single_user=bool(single_user), allowed_kinds=kinds
            )
        self.report.compare(thing, _agent_state(known) if known else None, _agent_state(agent))
        self._suspension(thing, agent, wanted)
        self._keys(agent, wanted.keys, "agents", name, "keys")

    def _suspension(self, thing: Thing, agent: Agent, wanted: description.Agent) -> None:
        if agent.suspended_at is None:
            if wanted.suspended:
                agents.suspend(self.actor, agent.id, SUSPENDED_BY_FILE)
                self.report.did("suspend", thing)
            return
        is_ours = agent.suspension_reason == SUSPENDED_BY_FILE
        if wanted.resume == agent.suspended_at or (is_ours and wanted.suspended is False):
            agents.resume(self.actor, agent.id)
            self.report.did("resume", thing)
        elif not wanted.suspended:
            line = "suspended: false" if is_ours else f"resume: {agent.suspended_at.isoformat()}"
            why = f"It stays suspended. To end this suspension, give it `{line}`."
            self.report.warnings.append((thing, why))

    def _keys(
        self, holder: Agent | Member, wanted: Mapping[str, description.Key] | None, *place: str
    ) -> None:
        kind = "key" if isinstance(holder, Agent) else "token"
        held = {each.secret_hash: each for each in holder.keys.order_by("id")}
        seen: set[str] = set()
        for label, each in (wanted or {}).items():
            with self._at(*place, label):
                secret = each.secret.get_secret_value()
                if (digest := hash_secret(secret)) in seen:
                    raise Invalid(f"This is the same secret as another {kind}'s.")
                seen.add(digest)
                if (key := held.get(digest)) is None:
                    keys.adopt(self.actor, holder, secret, label=label, days=each.days)
                    thing = self._thing(kind, f"{holder}/{label}")
                    self.report.compare(thing, None, {"days": each.days})
                elif key.state != "active":
                    raise Conflict(f"This {kind} is {key.state}. Put a new one in its variable.")
        for digest, key in held.items():
            thing = self._thing(kind, f"{holder}/{key.label or 'unlabelled'} ({key.id})")
            is_extra = digest not in seen and key.state == "active"
            if is_extra and self._is_pruned(thing, wanted, "revokes"):
                keys.revoke_key(self.actor, key.id)
                self.report.did("revoke", thing)

    def _endpoints(self, wanted: Mapping[Use, description.Endpoint] | None) -> None:
        known = {each.use: each for each in evaluation.endpoints(self.actor).order_by("use")}
        for use, each in (wanted or {}).items():
            with self._at("endpoints", use.value):
                self._endpoint(use.value, each, known.pop(use, None))
        for name in known:
            if self._is_pruned(thing := self._thing("endpoint", name), wanted):
                endpoints.remove_endpoint(self.actor, name)
                self.report.did("remove", thing)

    def _endpoint(self, use: str, wanted: description.Endpoint, known: Endpoint | None) -> None:
        key = wanted.key.get_secret_value() if wanted.key else ""
        if endpoints.set_endpoint(self.actor, use, key=key, **wanted.model_dump(exclude={"key"})):
            raise Invalid("A runner needs its signing secret here, as key: {env: NAME}.")
        saved = evaluation.endpoint(self.actor, use)
        before, after = _endpoint_state(known) if known else None, _endpoint_state(saved)
        if known and known.has_key and saved.encrypted_secret not in ("", known.encrypted_secret):
            after["key"] = "(another secret)"
        self.report.compare(self._thing("endpoint", use), before, after)
        if use == Use.JUDGE and before != after:
            judge_what_waits(self.actor)


def _agent_state(agent: Agent) -> dict[str, Any]:
    kinds = "all" if agent.allowed_kinds is None else agent.kinds
    return {"single_user": agent.single_user, "allowed_kinds": kinds}


def _endpoint_state(endpoint: Endpoint) -> dict[str, Any]:
    state = {name: getattr(endpoint, name) or None for name in ("provider", "url", "model")}
    return state | {"seconds": endpoint.seconds, "key": "(a secret)" if endpoint.has_key else None}
