"""Says what scripts, hooks and a skill's pre-approved tools could do. Nothing is ever run."""

from collections.abc import Iterator

from governance.verifiers.base import Candidate, Finding, Report, Severity, Verifier
from governance.verifiers.findings import report_of, sightings
from governance.verifiers.rules.mentions import is_ruled_out
from governance.verifiers.rules.sentences import is_prose
from governance.verifiers.skill_behaviour import commands, tools
from memory.formats import skills
from memory.formats.entries import Kind

_MESSAGES = {
    "remote-shell": "This can give another machine control of the agent's.",
    "runs-download": "This runs code from the network, which can change after it is approved.",
    "runs-hidden-code": "This decodes code and runs it, so a reviewer cannot read what runs.",
    "uploads": "This sends local files or output to another machine.",
    "reads-credentials": "This touches keys, passwords or the whole environment.",
    "persists": "This installs something that goes on working after it has ended.",
    "edits-rules": "This writes to an agent's rule files, which would change them without review.",
    "destroys": "This deletes or overwrites what may not be recoverable.",
    "lowers-defences": "This switches off a protection, or hides what was done.",
    "elevates": "This runs with an administrator's rights.",
    "runs-any-code": "This runs a string as code, so its input decides what happens.",
    "network": "This contacts another machine. Check where, and what it sends.",
}
#: Ordinary in documentation, and in a skill that a person chose to bring in.
_COMMON = {"elevates", "runs-any-code", "network"}
_BROAD = "This lets the agent run commands, change files or reach hosts without asking."
_NARROW = "This lets the agent use more tools without asking."


class SkillBehaviour(Verifier):
    name = "skill-behaviour"
    title = "Skill behaviour"

    def verify(self, candidate: Candidate) -> Report:
        if candidate.kind == Kind.FILE:
            return report_of(_in_files(candidate))
        if candidate.kind != Kind.SKILL:
            return Report(skipped="This is not a skill.")
        return report_of([*_in_files(candidate), *_in_tools(candidate)])


def _in_files(candidate: Candidate) -> Iterator[Finding]:
    is_import = candidate.is_new and not candidate.by_agent
    prose = {
        new.id: new.text for _, new in candidate.written() if is_prose(new) and not new.executable
    }
    for seen in sightings(candidate, commands.find):
        if seen.is_new and seen.span:
            is_usual = seen.label in _COMMON and (is_import or seen.entry in prose)
            is_banned = seen.entry in prose and is_ruled_out(prose[seen.entry], seen.span.start)
            severity = Severity.NOTE if is_usual or is_banned else Severity.WARN
            yield seen.finding(severity, seen.label, _MESSAGES[seen.label])


def _in_tools(candidate: Candidate) -> Iterator[Finding]:
    main = skills.main_file(candidate.merged.entries)
    added = tools.granted(main) - tools.granted(skills.main_file(candidate.live))
    if main is None or not added:
        return
    if any(tools.is_broad(*tool) for tool in added):
        yield Finding(Severity.WARN, "broad-tools", _BROAD, main.id, *tools.place(main))
    else:
        yield Finding(Severity.NOTE, "more-tools", _NARROW, main.id, *tools.place(main))
