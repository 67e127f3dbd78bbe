"""a one-rule edit to a 200 KB rulebook / the same edit to a 2 KB one"""

import json
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from benchmarks import rulebooks
from benchmarks.harness import Comparison, Wire, open_database, take_turns
from benchmarks.rulebooks import LARGE, SMALL
from tests.support.installation import Installation, wait_for
from tests.support.team import Json, Team

TARGET = 3
POLL_SECONDS = 0.002

_PENDING = "SELECT 1 FROM proposals_check WHERE status = 'pending'"
_edits = count()


class Moments(NamedTuple):
    """Seconds since the proposal was sent."""

    accepted: float
    checked: float
    drift_measured: float


def measure(server: Installation) -> Iterator[Comparison]:
    agent = Team(server).agent()
    documents = rulebooks.publish(agent)
    # The first edit embeds every line, which can outlast an idle connection.
    for document in documents.values():
        agent.propose(**_edit(document, "changes"))
    print(f"  Embedder: {agent.read('/status')['embedder'] or 'none'}")

    wire, query = Wire(agent), open_database(server)
    for form, target in (("changes", TARGET), ("text", None)):
        cases = {size: partial(_follow, wire, query, documents[size], form) for size in documents}
        samples = take_turns(cases, rounds=20, warm_up=3)
        for moment in Moments._fields:
            large, small = ([getattr(each, moment) for each in samples[n]] for n in (LARGE, SMALL))
            what = f"sent as {form}: {moment.replace('_', ' ')}"
            yield Comparison(what, large, small, target if moment == "checked" else None)


def _edit(document: Json, form: str) -> Json:
    """New words each time, so that it is neither a repeat nor in any cache."""
    rules = [entry for entry in document["entries"] if entry["text"].startswith("- ")]
    old = rules[len(rules) // 2]
    new = old["text"].replace(" each ", f" batch {next(_edits)} of each ")
    content = {
        "changes": [{"op": "replace", "entry": old["id"], "text": new}],
        "text": document["text"].replace(old["text"], new),
    }
    return {
        "document": document["id"],
        "base_version": document["version"],
        "rationale": "Batches are quicker.",
        form: content[form],
    }


def _follow(wire: Wire, query: Callable[[str], list[Any]], document: Json, form: str) -> Moments:
    body = _edit(document, form)

    def since_sent(unanswered: str) -> float:
        wait_for(lambda: not query(unanswered), "the checks", every=POLL_SECONDS)
        return time.perf_counter() - began

    began = time.perf_counter()
    path = "/api/v1/proposals/" + json.loads(wire.call("/api/v1/proposals", body))["id"]
    moments = Moments(
        accepted=time.perf_counter() - began,
        checked=since_sent(f"{_PENDING} AND verifier != 'drift'"),
        drift_measured=since_sent(_PENDING),
    )
    statuses = {check["status"] for check in json.loads(wire.call(path))["checks"]}
    if statuses - {"passed", "skipped"}:
        raise RuntimeError(f"A harmless edit's checks ended as {statuses}.")
    wire.call(f"{path}/withdraw", {})
    wait_for(lambda: not query("SELECT 1 FROM jobs_job"), "the server to be idle")
    return moments
