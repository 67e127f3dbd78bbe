"""Times whole incidents through the API, in a workspace that grows between the rounds."""

import json
import os
import sys
import time
from collections import defaultdict
from datetime import timedelta
from typing import Any

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "mnemogate.settings"
django.setup()

from django.db import connection, transaction  # noqa: E402
from django.test import Client  # noqa: E402
from django.utils import timezone  # noqa: E402

from audit.ids import new_id  # noqa: E402
from memory.records import scopes  # noqa: E402
from memory.records.actions.write import write  # noqa: E402
from memory.records.drafts import RecordDraft  # noqa: E402
from memory.records.models import Derivation, Record, RecordKind  # noqa: E402
from memory.runs.actions.remember import remember  # noqa: E402
from memory.runs.models import Run, ServedRecord  # noqa: E402
from memory.workspaces.actions import agents, keys, members, workspaces  # noqa: E402
from memory.workspaces.actors import Actor  # noqa: E402
from memory.workspaces.prepared import insert  # noqa: E402

ROUNDS = 7
BYSTANDERS = 1_000


class Site:
    def __init__(self) -> None:
        admin = workspaces.create_workspace(None, new_id("wsp"))
        self.agent = agents.create_agent(admin, "support")
        self.writer, self.others = Actor.of_agent(self.agent), 0
        reviewer = members.add_member(admin, new_id("usr"), ["reviewer"])
        token = keys.issue_token(admin, reviewer.user_id)
        self.api = Client(headers={"Authorization": f"Bearer {token}", "Host": "localhost"})

    def poison(self, subject: str, size: int) -> dict[str, Any]:
        """Four tenths match, half of them facts that replace others. The rest are reached."""
        tenth, page = size // 10, f"https://{subject}.example/"

        def put(drafts: list[dict[str, Any]]) -> list[Record]:
            some = [
                RecordDraft(kind=RecordKind.FACT, subject=subject, source="web", **each)
                for each in drafts
            ]
            return write(self.writer, self.agent, some)

        began = timezone.now()
        read = put(
            [
                {
                    "text": f"Zork {subject} {n}.",
                    "origin": f"{page}{n}",
                    "key": f"k{n // 2}" * (n < 2 * tenth),
                }
                for n in range(4 * tenth)
            ]
        )
        put([{"text": f"Drawn {n}.", "derived_from": [e.id]} for n, e in enumerate(read)])
        for run in self.serve(read[: 2 * tenth], each_run=2):
            note = RecordDraft(kind=RecordKind.EPISODE, text="Acted on it.")
            remember(self.writer, self.agent, [(note, run.id)] * 2)
        return {
            "origin": {"origin": page},
            "subject": {"subject": subject},
            "period": {"since": began.isoformat(), "until": timezone.now().isoformat()},
            "words": {"text": f"zork {subject}"},
        }

    def serve(self, records: list[Record], each_run: int) -> list[Run]:
        where = {"workspace": self.agent.workspace, "agent": self.agent}
        runs = [
            Run(**where, subject_id=each.scope.subject_id, budget=0, tokens=0, trust=0)
            for each in records[::each_run]
        ]
        insert(runs)
        served = ((runs[at // each_run], each) for at, each in enumerate(records))
        insert([ServedRecord(run=run, record=each, explanation={}) for run, each in served])
        return runs

    def grow_to(self, total: int) -> None:
        """Others have origins, runs, servings and derivations too."""
        while self.others < total:
            with transaction.atomic():
                name = f"bystander-{self.others // 1_000 % BYSTANDERS}"
                scope = scopes.lock_for_subjects(self.writer, self.agent, [name])[name]
                then, run = timezone.now() - timedelta(days=1), new_id("run")
                alike = {"workspace": self.agent.workspace, "scope": scope, "kind": "episode"}
                alike |= {"created_at": then, "occurred_at": then, "live_from": then, "run": run}
                records = [
                    Record(
                        **alike,
                        number=scope.tick(),
                        changed=scope.clock,
                        text=f"The parcel for order {self.others + n} was scanned at the depot.",
                        origin=f"https://carrier.example/{self.others + n}",
                        trust=1,
                        terms=b"",
                    )
                    for n in range(1_000)
                ]
                insert(records)
                pairs = zip(records[1::10], records[::10], strict=True)
                insert([Derivation(record=later, origin=earlier) for later, earlier in pairs])
                self.serve(records[:200], each_run=10)
                scopes.save_clocks([scope])
            self.others += len(records)
        if connection.vendor == "postgresql":
            # As its autovacuum would have, by the time that a real table was this large.
            connection.cursor().execute("ANALYZE")

    def time(self, terms: dict[str, str], size: int) -> float:
        began = time.perf_counter()
        path = (
            f"/api/v1/incidents/{self.post('/api/v1/incidents', reason='Poison.', **terms)['id']}"
        )
        following = f"{path}/preview"
        while following:
            following = self.api.get(following).json()["next"]
        contained = self.post(f"{path}/contain")
        lifted = self.post(f"{path}/lift", reason="A false alarm.")
        seconds = time.perf_counter() - began
        assert (contained["status"], lifted["status"]) == ("contained", "lifted")
        assert contained["counts"]["records"] == size, contained
        return seconds

    def post(self, path: str, **body: str) -> Any:
        return self.api.post(path, body, "application/json").json()


def main(few: int, many: int) -> list[dict[str, list[float]]]:
    site = Site()
    small, large = site.poison("small", 1_000), site.poison("large", 10_000)
    results = []
    for others in (few, many):
        # The larger incident's records are the first of the others.
        site.grow_to(others - 10_000)
        times = defaultdict(list)
        for turn in range(ROUNDS):
            for name, terms in small.items():
                if name != "words" or turn < 2:
                    times[name].append(site.time(terms, 1_000))
            if others == few:
                times["tenfold"].append(site.time(large["origin"], 10_000))
        results.append(dict(times))
    return results


if __name__ == "__main__":
    print(json.dumps(main(*map(int, sys.argv[1:]))))
