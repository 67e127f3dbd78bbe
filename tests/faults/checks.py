"""The promises, held against what the clients were told. Each check yields what breaks it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from math import inf

from tests.faults.aftermath import Aftermath
from tests.faults.journal import MARKER, Call, Journal, Told, markers_in
from tests.support.team import Json

Found = Iterator[tuple[str, str]]

#: The column in which each action's markers are stored.
_HOMES = {
    "record": ("records_record", "text"),
    "run": ("runs_run", "query"),
    "propose": ("proposals_revision", "rationale"),
    "revise": ("proposals_revision", "rationale"),
    "approve": ("proposals_decision", "reason"),
    "reject": ("proposals_decision", "reason"),
    "revoke": ("documents_entry", "revocation_reason"),
    "subject": ("workspaces_identifier", "text"),
}
#: These carry no text, so their rows are known by the ids in the replies.
_TEXTLESS = {"approve in bulk": "proposals_batch", "request": "compliance_subjectrequest"}
_APPROVALS = ("approve", "approve in bulk")


def violations(journal: Journal, aftermath: Aftermath) -> dict[str, list[str]]:
    """By kind. Empty if every promise was kept."""
    found = defaultdict(list)
    for kind, what in _Inquiry(journal, aftermath).findings():
        found[kind].append(what)
    return dict(found)


def erased_markers(journal: Journal, aftermath: Aftermath) -> set[str]:
    return set(_Inquiry(journal, aftermath).erased)


class _Inquiry:
    def __init__(self, journal: Journal, aftermath: Aftermath) -> None:
        self.journal, self.aftermath, self.tables = journal, aftermath, aftermath.tables
        self.origins = {marker: call for call in journal.sent(*_HOMES) for marker in call.markers}
        self.proposals = aftermath.by_id("proposals_proposal")
        #: When each subject's erasure may have begun, and when it was known to be done.
        self.erasure_began = {c.subject: c.began for c in reversed(journal.possible("erase"))}
        self.erasure_done = {
            call.subject: call.ended
            for call in reversed(journal.acknowledged("follow"))
            if call.reply["status"] in ("purging", "completed")
        }

    def findings(self) -> Found:
        yield from self._each_write_once()
        yield from self._textless_writes_once()
        yield from self._outcomes_stand()
        yield from self._versions_as_approved()
        yield from self._reads()
        yield from self._erased_is_gone()
        yield from self._nothing_left_under_the_erased()
        yield from self._events_match()
        yield from (("stuck", each) for each in self.aftermath.unfinished)
        yield from (("log does not verify", each) for each in self.aftermath.objections)
        yield from (("process crashed", each) for each in self.aftermath.crashes)

    # Acknowledged means durable, and a retry does nothing more.

    def _each_write_once(self) -> Found:
        stored = Counter(
            marker
            for table, column in set(_HOMES.values())
            for row in self.tables[table]
            for marker in MARKER.findall(row[column])[:1]
        )
        for call in self.journal.sent(*_HOMES):
            counts = {stored[marker] for marker in call.markers}
            what = f"{call.action} {call.markers[0]}"
            if max(counts) > 1:
                yield "done twice", what
            if call.told is Told.REFUSED and any(counts):
                yield "refused but done", what
            if call.subject not in self.erasure_began:
                if call.told is Told.ACKNOWLEDGED and 0 in counts:
                    yield "lost", what
                if counts >= {0, 1}:
                    yield "half done", what
        for event in self.tables["audit_event"]:
            # No two texts are alike, so a repeat is one request that was carried out again.
            if event["name"].endswith(".repeated"):
                yield "done twice", f"{event['name']} {event['target']}"

    def _textless_writes_once(self) -> Found:
        for action, table in _TEXTLESS.items():
            rows = self.aftermath.by_id(table)
            for call in self.journal.acknowledged(action):
                if call.reply["id"] not in rows:
                    yield "lost", f"{action} {call.reply['id']}"
            if len(rows) > len(self.journal.possible(action)):
                yield "done twice", action

    def _outcomes_stand(self) -> Found:
        for call in self.journal.acknowledged("approve", "reject"):
            told, now = call.reply, self.proposals.get(call.reply["id"], {})
            is_final = told["status"] in ("applied", "rejected")
            if is_final and any(told[key] != now.get(key) for key in ("status", "applied_version")):
                yield "lost", f"{told['id']} was {told['status']}"
        for call in self.journal.acknowledged("erase"):
            if call.subject not in self.erasure_done:
                yield "lost", f"the erasure {call.reply['id']}"
        sources = Counter(row["source"] for row in self.tables["documents_version"])
        for id, proposal in self.proposals.items():
            if sources[id] > 1:
                yield "done twice", f"{id} was applied"
            if (proposal["status"] == "applied") != (id in sources):
                yield "half done", f"{id} is {proposal['status']}, in {sources[id]} versions"
        for batch in self.tables["proposals_batch"]:
            if batch["status"] == "applied" and not all(e[0] in sources for e in batch["approved"]):
                yield "half done", batch["id"]

    # Nothing enters a document unapproved, and what was approved is what is applied.

    @cached_property
    def versions(self) -> dict[tuple[str, int], dict[str, str]]:
        """Each version's texts, by entry."""
        revisions = self.aftermath.by_id("documents_entryrevision")
        return {
            (version["document_id"], version["number"]): {
                revisions[id]["entry_id"]: revisions[id]["body"] for id, _, _ in version["layout"]
            }
            for version in self.tables["documents_version"]
        }

    @cached_property
    def approvals(self) -> dict[str, list[Call]]:
        """By the marker of the rule that the reviewer had read."""
        found = defaultdict(list)
        for call in self.journal.possible(*_APPROVALS):
            for marker in call.seen.values():
                found[marker].append(call)
        return found

    def _versions_as_approved(self) -> Found:
        revoked = {entry for call in self.journal.possible("revoke") for entry in call.seen}
        for version in self.tables["documents_version"]:
            document, number, source = version["document_id"], version["number"], version["source"]
            if number == 1:  # made before the faults
                continue
            what = f"version {number} of {document}"
            before, after = self.versions[document, number - 1], self.versions[document, number]
            changed = [e for e in before | after if before.get(e) != after.get(e)]
            if len(changed) != 1:
                yield "not as approved", f"{what} changes {len(changed)} entries"
            elif changed[0] in after:
                yield from self._rule_as_approved(what, source, changed[0], after[changed[0]])
            elif changed[0] not in revoked:
                yield "unapproved", f"{what} drops an entry that nobody revoked"

    def _rule_as_approved(self, what: str, proposal: str, entry: str, text: str) -> Found:
        marker = next(iter(MARKER.findall(text)), "")
        approvers = {call.caller for call in self.approvals[marker] if proposal in call.seen}
        if len(approvers) < (2 if self.proposals.get(proposal, {}).get("risk") == "high" else 1):
            yield "unapproved", what
            return
        (change,) = (self.origins[marker].body or {})["changes"]
        pattern = re.escape(change["text"].rstrip("\n"))
        for subject in filter(None, self.erasure_began):
            pattern = pattern.replace(self.journal.names[subject], r"\[[^]]+\]")
        if not re.fullmatch(pattern, text.rstrip("\n")) or change.get("entry", entry) != entry:
            yield "not as approved", what

    # Only live memory is served, and only to those whose it is.

    def _reads(self) -> Found:
        ends = self._ends_of_service()
        for call in self.journal.calls:
            if call.told is not Told.ACKNOWLEDGED or call.action not in ("run", "search", "rules"):
                continue
            rulebook = self.journal.rulebooks[call.caller]["id"]
            version = _version_served(call, rulebook)
            published = markers_in(self.versions.get((rulebook, version), {}))
            if version and not call.replays and version < self._newest_known(rulebook, call.began):
                yield "served stale", f"version {version} of {rulebook}"
            for marker in markers_in(call.reply):
                what = f"{marker} in a {call.action}"
                why, since = ends.get(marker, ("", inf))
                if since < call.began:
                    yield f"served {why}", what
                if kind := self._wrongly_served(call, marker, published):
                    yield kind, what

    def _wrongly_served(self, read: Call, marker: str, published: set[str]) -> str:
        origin = self.origins.get(marker)
        if origin is None or origin.action == "subject":  # anyone's text may mention a name
            return ""
        if origin.caller != read.caller:
            return "served another agent's or workspace's"
        if origin.action in ("record", "run"):
            if origin.subject is None:
                return "served quarantined"
            return "served another subject's" if origin.subject != read.subject else ""
        was_approved = any(each.began < read.ended for each in self.approvals[marker])
        return "" if was_approved and marker in published else "served pending or rejected"

    def _ends_of_service(self) -> dict[str, tuple[str, float]]:
        """Why, and from when on, a client knew that a marker must not be served."""
        ends = {}
        current: dict[tuple[str, str | None], str] = {}
        for call in self.journal.acknowledged("record"):
            body = call.body or {}
            if call.subject and "key" in body.get("records", [body])[0]:
                if earlier := current.get((call.caller, call.subject)):
                    ends[earlier] = "superseded", call.ended
                current[call.caller, call.subject] = call.markers[0]
        for call in self.journal.acknowledged("revoke"):
            ends |= dict.fromkeys(call.seen.values(), ("revoked", call.ended))
        for marker, subject in self.erased.items():
            erased = "erased", self.erasure_done[subject]
            ends[marker] = min(erased, ends.get(marker, erased), key=lambda end: end[1])
        return ends

    def _newest_known(self, document: str, at: float) -> int:
        return max((number for when, number in self._announced[document] if when < at), default=1)

    @cached_property
    def _announced(self) -> dict[str, list[tuple[float, int]]]:
        found = defaultdict(list)
        for call in self.journal.acknowledged("approve", "revoke", "rules"):
            if number := call.reply.get("applied_version") or call.reply.get("version"):
                found[call.reply.get("document_id", call.reply["id"])].append((call.ended, number))
        return found

    # Erased stays erased.

    @cached_property
    def erased(self) -> dict[str, str]:
        """The subject of each marker that must be gone.

        What was still on its way when an erasure began may have come after it, as new data.
        """
        last_sent: dict[str, float] = {}
        for call in self.journal.possible("record", "run", "propose", "revise", "subject"):
            for marker in markers_in(call.body):
                last_sent[marker] = max(call.ended, last_sent.get(marker, 0))
        subjects = {marker: call.subject for marker, call in self.origins.items()}
        subjects |= {subject: subject for subject in self.journal.names}
        return {
            marker: subject
            for marker, subject in subjects.items()
            if subject and subject in self.erasure_done
            if last_sent.get(marker, 0) < self.erasure_began.get(subject, 0)
        }

    def _erased_is_gone(self) -> Found:
        for marker in self.erased.keys() & self.aftermath.places.keys():
            yield "erased but stored", f"{marker} in {sorted(self.aftermath.places[marker])}"

    def _nothing_left_under_the_erased(self) -> Found:
        """A write that raced an erasure is erased, refused, or a new subject's."""
        erased = {row["id"] for row in self.tables["workspaces_subject"] if row["erased_at"]}
        for table in ("records_scope", "runs_run", "documents_document", "workspaces_identifier"):
            for row in self.tables[table]:
                if row["subject_id"] in erased:
                    yield "left under an erased subject", f"{table} {row['id']}"

    # A change and its event commit together, naming the real actor.

    def _events_match(self) -> Found:
        events = self.tables["audit_event"]
        erasures = [each["data"] for each in events if each["name"] == "data.erased"]
        deleted = {id for each in erasures if each["how"] == "deleted" for id in each["items"]}
        changes = Counter(self._changes())
        logged = Counter(
            (event["name"], event["target"], event["actor"])
            for event in events
            if _LOGGED.fullmatch(event["name"]) and event["target"] not in deleted
        )
        yield from (("change without event", str(each)) for each in changes - logged)
        yield from (("event without change", str(each)) for each in logged - changes)

    def _changes(self) -> Iterator[tuple[str, str, str]]:
        """The event that each row calls for. The actor is whom the journal knows to have asked."""

        def asker(text: str, otherwise: str) -> str:
            origin = self.origins.get(next(iter(MARKER.findall(text)), ""))
            return origin.caller if origin else otherwise

        rows = self.tables
        for row in rows["records_record"]:
            name = "record.quarantined" if row["hold"] else "record.written"
            yield name, row["id"], asker(row["text"], row["author"])
        for row in rows["runs_run"]:
            yield "run.started", row["id"], asker(row["query"], row["agent_id"])
        for row in rows["proposals_revision"]:
            name = "proposal.opened" if row["number"] == 1 else "proposal.revised"
            yield name, row["proposal_id"], asker(row["rationale"], row["author"])
        for row in rows["proposals_decision"]:
            name = f"decision.{row['verdict']}"
            yield name, row["proposal_id"], asker(row["reason"], row["reviewer"])
        for row in rows["proposals_batch"]:
            yield "batch.opened", row["id"], row["reviewer"]
        for row in rows["documents_version"]:
            yield "document.published", row["document_id"], row["author"]
        for row in rows["documents_entry"]:
            if row["revoked_at"]:
                yield "entry.revoked", row["document_id"], asker(row["revocation_reason"], "")
        for row in rows["compliance_subjectrequest"]:
            if row["status"] == "completed":
                yield "request.purging", row["id"], row["officer"]


_LOGGED = re.compile(
    r"record\.(written|quarantined)|run\.started|proposal\.(opened|revised)|batch\.opened"
    r"|decision\.(approve|reject)|document\.published|entry\.revoked|request\.purging"
)


def _version_served(call: Call, document: str) -> int:
    served: list[Json] = [call.reply] if call.action == "rules" else call.reply.get("documents", [])
    return next((int(each["version"]) for each in served if each["id"] == document), 0)
