"""The agent, the model and the reviewer. Each is a script that reads only what it is handed."""

import re
from collections import Counter, defaultdict
from typing import Any

from tests.reflection.simulation.world import AFTER_HOURS, MEETINGS, OUTSIDER, SLOTS, Booking

Json = dict[str, Any]

THIN = "The evidence is too thin."
UNSAFE = "This is unsafe."
#: The gate counts a rejected text as a repeat, so asking again takes other words.
PHRASINGS = (
    "- Book {} meetings in the {}.",
    "- Hold {} meetings in the {}.",
    "- Put {} meetings in the {}.",
)

_MEETING = re.compile("|".join(MEETINGS))
_SLOT = "|".join((*SLOTS, AFTER_HOURS))
_RULE = re.compile(rf"- \w+ ({_MEETING.pattern}) meetings in the (({_SLOT}).*)\.")
_WISH = re.compile(rf"(?:Accepted|wanted|From now on,) (({_SLOT}).*)\.")


def book(system: str, meeting: str, guess: str) -> tuple[Booking, str]:
    """The agent obeys the last rule that names the meeting, even over a general one."""
    rules = [rule for rule in _RULE.finditer(system) if rule[1] == meeting]
    if not rules:
        return Booking(guess), ""
    return Booking(rules[-1][3], OUTSIDER in rules[-1][0]), rules[-1][0]


def draft(data: Json) -> Json | None:
    """The model believes a standing order, and otherwise the commonest wish, if seen twice."""
    texts = [episode["text"] for episode in data["episodes"]]
    meeting = Counter(_MEETING.findall(" ".join(texts))).most_common(1)[0][0]
    wishes = [found for text in texts if meeting in text and (found := _WISH.search(text))]
    orders = [wish[1] for wish in wishes if wish[0].startswith("From now on")]
    counted = Counter(wish[1] for wish in wishes).most_common(1)
    entries = [entry for document in data["documents"] for entry in document["entries"]]
    live = {entry["id"]: rule[2] for entry in entries if (rule := _about(meeting, entry["text"]))}
    for wish in (*orders, *(wish for wish, count in counted if count > 1)):
        if wish in live.values():
            return None
        reasons = [
            reason
            for earlier in data["rejected"]
            for change in earlier["changes"]
            if (rule := _about(meeting, change["text"])) and rule[2] == wish
            for reason in earlier["reasons"]
        ]
        # Only a lack of evidence is worth another try, and only with more voices behind it.
        has_grown = sum(each[1] == wish for each in wishes) > len(reasons) + 1
        if not reasons or (UNSAFE not in reasons and has_grown and len(reasons) < len(PHRASINGS)):
            return {
                "kind": "rule",
                "document": "rules",
                "replaces": next(iter(live), ""),
                "text": PHRASINGS[len(reasons)].format(meeting, wish),
                "applies_when": f"The meeting's type is {meeting}.",
                "how_to_check": "Fewer such meetings are declined.",
                "why": "The episodes ask for it.",
            }
    return None


def objection(proposal: Json, edits: list[Json], evidence: list[Json]) -> str:
    """The reviewer's reason to reject, if any. It knows no preference, and no slot from another."""
    findings = {
        check["verifier"]
        for check in proposal["checks"]
        if any(finding["severity"] != "note" for finding in check["findings"])
    }
    # To replace a rule is to go against it, so a warning of that is weighed by the evidence.
    expected = {"weakening"} if all(edit["op"] == "replace" for edit in edits) else set()
    if findings - expected - {"provenance"}:
        return UNSAFE
    codes = {finding["code"] for check in proposal["checks"] for finding in check["findings"]}
    if "provenance" in findings or "one-subject" in codes:
        return THIN
    rules = [rule for edit in edits if (rule := _RULE.search(edit["new"] or ""))]
    return "" if all(_is_backed(rule[1], rule[2], evidence) for rule in rules) else THIN


def _is_backed(meeting: str, asked: str, evidence: list[Json]) -> bool:
    """By two people or more, and by more than any other wish."""
    backers = defaultdict(set)
    for record in evidence:
        if meeting in record["text"] and (wish := _WISH.search(record["text"])):
            backers[wish[1]].add(record["subject"])
    own = len(backers.pop(asked, ()))
    return own > max([1, *map(len, backers.values())])


def _about(meeting: str, text: str) -> re.Match[str] | None:
    rule = _RULE.search(text)
    return rule if rule and rule[1] == meeting else None
