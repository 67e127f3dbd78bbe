"""The words of the table of routes: who calls, and what a line is."""

from typing import NamedTuple

ADMIN = frozenset({"admin"})
COMPLIANCE = frozenset({"compliance"})
#: The reviewer who made the scene's objection, batch, import and training exports.
THAT_REVIEWER = frozenset({"reviewer"})
FULL_REVIEWERS = ADMIN | THAT_REVIEWER
#: With a reviewer who is limited to the documents at hand.
REVIEWERS = FULL_REVIEWERS | {"limited"}
ANY_REVIEWER = REVIEWERS | {"limited_to_others"}
#: Those who see the whole workspace.
UNLIMITED = FULL_REVIEWERS | COMPLIANCE | {"viewer"}
#: Those who see the documents at hand.
READERS = UNLIMITED | REVIEWERS
MEMBERS = READERS | ANY_REVIEWER
#: The agent whose document, proposal, record or run it is.
OWNER = frozenset({"agent"})
AGENTS = OWNER | {"other_agent"}
CHECK_KEY = frozenset({"check_key"})
FOREIGN = frozenset({"foreign_member", "foreign_agent", "foreign_check_key"})
SIGNED_IN = MEMBERS | {"foreign_member"}
ANYONE = MEMBERS | AGENTS | CHECK_KEY | FOREIGN | {"stranger"}

#: Whom a foreigner is like at home, where a request that names nothing of ours is served.
AT_HOME = {
    "foreign_member": ADMIN | COMPLIANCE,
    "foreign_agent": OWNER,
    "foreign_check_key": CHECK_KEY,
}


class Line(NamedTuple):
    method: str
    path: str
    allowed: frozenset
    body: dict
    #: What those who are allowed get, where the scene cannot make it a success.
    status: int | None = None
    #: Another workspace's ids are passed over as if they had not been sent, and not refused.
    ignores_foreign_ids: bool = False

    def __str__(self):
        return f"{self.method} {self.path}"

    @property
    def is_api(self):
        return self.path.startswith("/api/")

    def answering(self, status):
        return self._replace(status=status)

    def ignoring_foreign_ids(self):
        return self._replace(ignores_foreign_ids=True)


def get(path, allowed, /, **query):
    return Line("GET", path, allowed, query)


def post(path, allowed, /, **body):
    return Line("POST", path, allowed, body)


def put(path, allowed, /, **body):
    return Line("PUT", path, allowed, body)


def patch(path, allowed, /, **body):
    return Line("PATCH", path, allowed, body)


def delete(path, allowed, /):
    return Line("DELETE", path, allowed, {})


def form(path, allowed, /, **body):
    """A page that the same people may open and post to."""
    return [get(path, allowed), post(path, allowed, **body)]


def under(prefix, *lines):
    flat = [line for each in lines for line in (each if isinstance(each, list) else [each])]
    return [line._replace(path=prefix + line.path) for line in flat]
