"""The routes behind ``mnemogate-client``'s commands for a checkout."""

from typing import Any

from django.conf import settings
from rest_framework import serializers

from governance.proposals.api import replies
from governance.proposals.api.proposals import ProposalActionView
from governance.repositories import selectors
from governance.repositories.actions.merged import merged
from governance.repositories.actions.propose import Result, Sent
from governance.repositories.actions.push import push
from governance.repositories.actions.review import Branch, review
from governance.repositories.contents import Upload
from memory import limits
from memory.documents import selectors as documents
from memory.documents.models import KIND_CHOICES
from memory.formats import steering
from memory.formats.entries import Kind
from memory.web.pagination import list_of, whole_list
from memory.web.serializers import Base64, Body, Extended, Flag, Number, Reply, Text
from memory.workspaces.api.base import ActionView, QueryView, describe_post
from memory.workspaces.api.idempotency import Outcome

_MOST_AUTHORS = 1_000


class OfAgent(Body):
    agent = Text(default="", allow_blank=True, help_text="For a person, if there are several.")


class CheckoutQuery(OfAgent):
    holding = serializers.ListField(
        child=Text(allow_blank=True),
        default=list,
        help_text="Ids of documents, which may show the agent.",
    )


class Place(Reply):
    pattern = Text(help_text="A regular expression, to be found in a relative path.")
    kind = serializers.ChoiceField(KIND_CHOICES)
    includes = serializers.BooleanField(help_text="Its `@path` lines bring other files in.")


class CheckoutDocument(Reply):
    id = Text(source="document.id")
    name = Text(source="document.name")
    kind = serializers.ChoiceField(KIND_CHOICES, source="document.kind")
    version = Number(source="document.version")
    path = Text(source="document.path")
    former_paths = serializers.ListField(child=Text())
    files = serializers.DictField(child=Text(), help_text="SHA-256, and `+x` if executable.")


class Checkout(Reply):
    agent = Text()
    places = Place(many=True, help_text="What steers an agent. The first match counts.")
    exempt = serializers.ListField(child=Text())
    include = Text(help_text="A regular expression, whose first group is an included path.")
    prose_suffixes = serializers.ListField(child=Text(), help_text="Of included rulebooks.")
    tool_folders = serializers.ListField(child=Text())
    own_folders = serializers.ListField(child=Text(), help_text="Those that are for agents alone.")
    documents = CheckoutDocument(many=True)
    former = CheckoutDocument(many=True, help_text="Retired or detached, as they last were.")


@describe_post("Read which paths steer an agent, and what its files should be", Checkout)
class CheckoutView(QueryView):
    body = CheckoutQuery

    def answer(self, body: dict[str, Any]) -> object:
        agent = selectors.agent_meant(self.actor, body["agent"], body["holding"])
        shown = Extended(
            documents.steering(self.actor, agent),
            agent=agent.name,
            include=steering.INCLUDE,
            prose_suffixes=steering.PROSE_SUFFIXES,
            tool_folders=steering.TOOL_FOLDERS,
            own_folders=[e for e in steering.TOOL_FOLDERS if e not in steering.SHARED_FOLDERS],
            former=selectors.former(self.actor, agent),
            documents=selectors.listing(self.actor, agent),
        )
        return Checkout(shown).data


class HeldFiles(OfAgent):
    documents = serializers.DictField(child=serializers.DictField(child=Text()))


class RecognisedText(Reply):
    document = Text()
    version = Number(allow_null=True, help_text="Null for older text with later merges.")
    barred = serializers.BooleanField(source="is_barred", help_text="Part of it was revoked.")


@describe_post("Find which of these files were approved at some time", list_of(RecognisedText))
class VersionsView(QueryView):
    body = HeldFiles

    def answer(self, body: dict[str, Any]) -> object:
        agent = selectors.agent_meant(self.actor, body["agent"])
        found = selectors.recognised(self.actor, agent, body["documents"])
        return whole_list(RecognisedText, found)


class CheckoutFile(Body):
    base64 = Base64()
    executable = Flag(default=False)


def _files(**options: Any) -> serializers.DictField:
    return serializers.DictField(child=CheckoutFile(allow_null=True), **options)


class CheckoutChange(Body):
    path = Text()
    kind = serializers.ChoiceField(KIND_CHOICES)
    document = Text(default="", allow_blank=True, help_text="Its id, unless it is new.")
    moved_from = Text(default="", allow_blank=True, max_length=limits.PATH_CHARACTERS)
    files = _files(
        allow_null=True,
        help_text='By name, which is "" outside a skill: all for a push, else those that differ. '
        "Null if all of it is gone.",
    )
    before = _files(default=dict, help_text="For a review: the same files, at the merge base.")


def _sent(change: dict[str, Any]) -> Sent:
    def uploads(files: dict[str, Any]) -> dict[str, Upload | None]:
        return {n: e and Upload(e["base64"], e["executable"]) for n, e in files.items()}

    files = None if change["files"] is None else uploads(change["files"])
    plain = {name: change[name] for name in ("path", "document", "moved_from")}
    return Sent(**plain, kind=Kind(change["kind"]), files=files, before=uploads(change["before"]))


def _names(help_text: str) -> serializers.ListField:
    return serializers.ListField(
        child=Text(max_length=1_000), default=list, max_length=_MOST_AUTHORS, help_text=help_text
    )


class Push(OfAgent):
    change = CheckoutChange()
    rationale = Text()
    pulled = Number(
        default=0, min_value=0, help_text="It was edited from this version, or a later."
    )
    revises = Text(default="", allow_blank=True, help_text="An earlier push's proposal.")
    authors = _names("Members among these cannot approve it.")


@describe_post("Propose an edit that a checkout has", {201: replies.Proposal})
class PushView(ProposalActionView):
    body = Push

    def perform(self, body: dict[str, Any]) -> Outcome:
        agent = selectors.agent_meant(self.actor, body.pop("agent"))
        return self.shown(201, push(self.actor, agent, _sent(body.pop("change")), **body))


class Commit(OfAgent):
    commit = serializers.RegexField(r"\A[0-9a-f]{40}([0-9a-f]{24})?\Z")
    committers = _names("Who wrote its commits. Members among them cannot approve.")
    changes = serializers.ListField(child=CheckoutChange(), max_length=limits.IMPORT_FILES)


class PullRequestCommit(Commit):
    url = Text(default="", allow_blank=True)
    branch = Text(default="", allow_blank=True, help_text="It stands in for a missing `url`.")
    author = Text(default="", allow_blank=True)
    rationale = Text()
    refused = Number(default=0, min_value=0, help_text="Changed files that could not be sent.")


class ProposalLink(Reply):
    id = Text()
    url = Text(help_text="Where people review it.")
    has_member_author = serializers.BooleanField(source="authors")


class CheckoutResult(Reply):
    path = Text()
    ok = serializers.BooleanField(help_text="Whatever its proposals may come to.")
    message = Text()
    proposals = ProposalLink(many=True)


def _results(results: list[Result]) -> Outcome:
    def linked(result: Result) -> Extended:
        links = [
            Extended(
                each, url=settings.BASE_URL + each.get_absolute_url(), authors=bool(each.authors)
            )
            for each in result.proposals
        ]
        return Extended(result, proposals=links)

    return 200, whole_list(CheckoutResult, map(linked, results))


@describe_post("Propose all that a pull request changes", list_of(CheckoutResult))
class ReviewView(ActionView):
    body = PullRequestCommit

    def perform(self, body: dict[str, Any]) -> Outcome:
        agent = selectors.agent_meant(self.actor, body["agent"])
        named = {name: body[name] for name in ("commit", "url", "author", "committers")}
        branch, changes = Branch(name=body["branch"], **named), [*map(_sent, body["changes"])]
        return _results(
            review(self.actor, agent, branch, changes, body["rationale"], refused=body["refused"])
        )


@describe_post("Apply the approved changes that the default branch holds", list_of(CheckoutResult))
class MergedView(ActionView):
    body = Commit

    def perform(self, body: dict[str, Any]) -> Outcome:
        agent = selectors.agent_meant(self.actor, body["agent"])
        branch = Branch(commit=body["commit"], committers=body["committers"])
        return _results(merged(self.actor, agent, branch, [*map(_sent, body["changes"])]))
