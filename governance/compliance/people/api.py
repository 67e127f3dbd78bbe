from typing import Any

from rest_framework import serializers

from governance.compliance.people.search import find_people
from memory.web.pagination import list_of, whole_list
from memory.web.serializers import Body, Reply, Text
from memory.workspaces.api.base import QueryView, describe_post


class PersonQuery(Body):
    query = Text(help_text="An id, name, e-mail or street address, or phone number.")


class Person(Reply):
    id = Text(source="subject.id")
    subject = Text(source="subject.external_id", help_text="The id that agents use.")
    identifiers = serializers.ListField(child=Text())
    found_in = serializers.ChoiceField(
        ["identifiers", "details", "records"],
        help_text="`details` is a fact or metadata of theirs with a key such as `email`. With "
        "`records`, they may only have spoken of the person.",
    )
    excerpt = Text()


@describe_post("Find a person, in identifiers and in their own records", list_of(Person))
class SearchView(QueryView):
    body = PersonQuery

    def answer(self, body: dict[str, Any]) -> object:
        return whole_list(Person, find_people(self.actor, body["query"]))
