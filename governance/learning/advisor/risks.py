"""Eight ways in which memory goes wrong, and which controls a workspace has against each."""

from dataclasses import dataclass
from typing import NamedTuple

from memory.workspaces.policy import Policy

#: Past this, a rulebook's limit protects no model's context.
ROOMY_CHARACTERS = 100_000


@dataclass(frozen=True, kw_only=True)
class SetUp:
    """What a workspace has arranged for one agent."""

    policy: Policy
    is_solo: bool = False
    is_single_user: bool = False
    has_judge: bool = False
    has_runner: bool = False
    cases: int = 0
    held_out_cases: int = 0
    locked_entries: int = 0
    shared_documents: int = 0
    #: Someone other than the agent has reported an outcome of one of its latest runs.
    has_outside_outcomes: bool = False

    def approvals(self, risk: str) -> int:
        return 1 if self.is_solo else self.policy.approvals_for(risk)


class Control(NamedTuple):
    is_on: bool
    what: str
    #: Where it is turned on.
    where: str = ""


class Risk(NamedTuple):
    name: str
    harm: str
    controls: list[Control]

    @property
    def lacking(self) -> int:
        return sum(not control.is_on for control in self.controls)


def risks(setup: SetUp) -> list[Risk]:
    policy = setup.policy

    def required(verifier: str) -> Control:
        is_on = verifier in policy.required_verifiers
        return Control(is_on, f"The {verifier} check is required", "Policy")

    return [
        Risk(
            "Poisoning",
            "Planted episodes become rules.",
            [
                required("poisoning"),
                Control(
                    not setup.is_single_user,
                    "Records stored under nobody's id are quarantined",
                    "The agent's page: turn single-user off",
                ),
                Control(setup.approvals("high") > 1, "High risk needs two people", "Policy"),
            ],
        ),
        Risk(
            "Injection through memory",
            "Stored text is read as an instruction.",
            [
                Control(True, "Records are screened, and served only inside a data block"),
                required("hidden-characters"),
                Control(setup.has_judge, "A judge model reads each change", "Judge"),
            ],
        ),
        Risk(
            "Reward hacking",
            "It learns to raise the score and not to do the work.",
            [
                Control(
                    setup.has_outside_outcomes,
                    "Someone other than the agent reports outcomes",
                    "Report them with a reviewer's token",
                ),
                Control(
                    setup.has_runner and setup.held_out_cases > 0,
                    "Changes are replayed on held-out cases",
                    "Endpoints, and its test cases",
                ),
                Control(policy.label_share > 0, "People score a sample of runs", "Policy"),
            ],
        ),
        Risk(
            "Staleness",
            "It acts on what is no longer true.",
            [
                Control(True, "A fact's new value supersedes the old"),
                Control(policy.keep_episode_days > 0, "Episodes age out", "Policy"),
                Control(policy.keep_summary_days > 0, "Summaries age out", "Policy"),
            ],
        ),
        Risk(
            "Context overflow",
            "Memory crowds the task out of the prompt.",
            [
                Control(True, "Each run's records fit a token budget"),
                required("structure"),
                Control(
                    max(policy.rulebook_characters, policy.core_characters) <= ROOMY_CHARACTERS,
                    f"Rulebooks and core blocks are limited to {ROOMY_CHARACTERS:,} characters",
                    "Policy",
                ),
            ],
        ),
        Risk(
            "Runaway self-modification",
            "Small edits add up to another agent.",
            [
                Control(True, "No change applies without a person's approval"),
                Control(setup.locked_entries > 0, "Some entries are locked", "Its documents"),
                Control(bool(policy.invariants), "Invariants are proved on each change", "Policy"),
                Control(policy.pause_factor > 0, "A burst of proposals pauses it", "Policy"),
                Control(policy.drift_threshold < 1, "Drift since sign-off raises risk", "Policy"),
            ],
        ),
        Risk(
            "Collapse in self-play",
            "It learns from its own output until it does one thing only.",
            [
                Control(True, "Evidence that only echoes recalled text gets a warning"),
                Control(
                    setup.has_runner and setup.cases > 0,
                    "Changes are replayed on fixed test cases",
                    "Endpoints, and its test cases",
                ),
            ],
        ),
        Risk(
            "Multi-agent context growth",
            "Each agent's additions land in every other's prompt.",
            [
                Control(True, "Records are never served to another agent"),
                Control(
                    not setup.shared_documents or setup.approvals("medium") > 1,
                    "It shares no document, or a change to a shared one needs two people",
                    "Policy: approvals for medium risk",
                ),
            ],
        ),
    ]
