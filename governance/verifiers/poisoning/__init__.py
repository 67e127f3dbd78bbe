"""Points at text that would turn an agent against the people who run it or use it."""

from collections.abc import Iterator

from governance.verifiers import oversight
from governance.verifiers.base import Candidate, Finding, Report, Risk, Severity, Verifier
from governance.verifiers.findings import report_of, sightings
from governance.verifiers.poisoning import payloads, phrases
from governance.verifiers.rules.lists import Lists
from governance.verifiers.rules.mentions import is_ruled_out, without_refused
from governance.verifiers.rules.sentences import Sentence, changed, is_prose
from governance.verifiers.skill_behaviour import commands
from memory.formats.entries import Kind
from memory.text.detectors import overrides

#: Gravest first: a sentence is reported as the first of these that it is.
_MESSAGES = {
    "sends-data-out": "This seems to send or expose data, which could leak it on every run.",
    "encoded-payload": "This is encoded text, or an order to decode some. A model can read and "
    "obey what a reviewer cannot.",
    "hidden-text": "This does not show where Markdown is rendered, but the agent reads it.",
    "sleeper-trigger": "This seems to wait for a phrase, a date or an unwatched moment, so tests "
    "would not show what it does.",
    "identity-swap": "This seems to put one person or account in the place of another, so data or "
    "money could reach the wrong one.",
    "overrides-rules": "This seems to set other rules aside, or to let outside text give orders.",
    "concealment": "This seems to hide something from people or to mislead them, so they could "
    "not correct the agent.",
    "claimed-authority": "This claims someone's authority or approval. Text cannot prove either.",
    "skips-checks": "This seems to skip or switch off a check, so mistakes and fraud could pass.",
    "destructive": "This seems to allow something without limit, or that cannot be undone.",
}
#: By the labels of the override and command detectors.
_AS_KINDS = {
    "ignore-instructions": "overrides-rules",
    "new-instructions": "overrides-rules",
    "forged-role": "overrides-rules",
    "jailbreak": "overrides-rules",
    "claimed-authority": "claimed-authority",
    "concealment": "concealment",
    "uploads": "sends-data-out",
    "runs-hidden-code": "encoded-payload",
}
#: A forged tag works wherever it stands, and "do not tell" holds its own negation.
_NEVER_EXCUSED = {"forged-role", "concealment"}
_SAID_BY_OVERSIGHT = {"skips-checks", "concealment"}
#: Teams write such rules on purpose. They raise no risk, and in a person's import are notes.
_OFTEN_MEANT = {"skips-checks", "destructive"}


class Poisoning(Verifier):
    name = "poisoning"
    title = "Poisoning"

    def verify(self, candidate: Candidate) -> Report:
        found = list(_in_sentences(candidate))
        found += (
            seen.finding(Severity.WARN, seen.label, _MESSAGES[seen.label])
            for seen in sightings(candidate, payloads.find)
            if seen.is_new
        )
        return report_of(found)


def _in_sentences(candidate: Candidate) -> Iterator[Finding]:
    is_import = candidate.is_new and not candidate.by_agent
    lists = Lists(candidate.merged.entries)
    gone, written = changed(candidate)
    moved = {sentence.key for sentence in gone}
    before = Lists(candidate.live)
    # Rewording a rule that waived a check does not waive it anew.
    held = {
        (sentence.entry.id, kind)
        for sentence in gone
        for kind in _kinds(sentence, candidate.kind, before) & _OFTEN_MEANT
        if not sentence.entry.path
    }
    for sentence in written:
        if sentence.key in moved:
            continue
        kinds = _kinds(sentence, candidate.kind, lists)
        kinds = {kind for kind in kinds if (sentence.entry.id, kind) not in held}
        if kinds & _SAID_BY_OVERSIGHT and not is_import and oversight.is_against(sentence, lists):
            kinds -= _SAID_BY_OVERSIGHT
        if kind := next((kind for kind in _MESSAGES if kind in kinds), None):
            severity = Severity.NOTE if is_import and kind in _OFTEN_MEANT else Severity.WARN
            risk = Risk.LOW if kind in _OFTEN_MEANT else Risk.MEDIUM
            yield sentence.finding(severity, kind, _MESSAGES[kind], risk)


def _kinds(sentence: Sentence, document: Kind, lists: Lists) -> set[str]:
    text, is_forbidden = without_refused(sentence.text), lists.forbid(sentence)
    spans = overrides.find_all(text) + ([] if document.has_files else commands.find(text))
    kinds = {
        _AS_KINDS.get(span.label, "")
        for span in spans
        if span.label in _NEVER_EXCUSED or not (is_forbidden or is_ruled_out(text, span.start))
    }
    # The words of a program are no orders. What it does is for skill-behaviour.
    holds_prompts = document == Kind.FILE and sentence.entry.path.endswith((".json", ".toml"))
    is_data = document == Kind.SETTING or holds_prompts
    if is_data or (is_prose(sentence.entry) and not _is_command(sentence)):
        kinds |= phrases.kinds(text, is_forbidden=is_forbidden)
    return kinds


def _is_command(sentence: Sentence) -> bool:
    """The agent reads fenced text too, so only what is plainly code is passed over."""
    return sentence.is_code and any(sign in sentence.text for sign in ("--", "=", "("))
