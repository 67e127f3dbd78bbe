"""An agent's scored episodes, grouped by what they are about. Nothing of this is stored."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from governance.drift.rewards import scored_runs
from governance.drift.statistics.reward import PASS_MARK
from governance.learning.reflection import group_by_words, selectors
from memory.records.models import Record, Trust
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent

LATEST_EPISODES = 500
SAMPLE = 12


class Scored(NamedTuple):
    episode: Record
    reward: float

    @property
    def has_failed(self) -> bool:
        return self.reward < PASS_MARK


@dataclass(frozen=True)
class Cluster:
    #: The newest first.
    members: list[Scored]
    is_untrusted: bool

    @property
    def failed(self) -> list[Scored]:
        return [each for each in self.members if each.has_failed]

    @property
    def succeeded(self) -> list[Scored]:
        return [each for each in self.members if not each.has_failed]

    @property
    def subjects(self) -> int:
        return len({each.episode.scope.subject_id for each in self.members} - {None})

    @property
    def sample(self) -> list[Scored]:
        """The latest failures and successes in turn, as the lesson is in the contrast."""
        pairs = zip_longest(self.failed, self.succeeded)
        return [each for pair in pairs for each in pair if each][:SAMPLE]


def clusters_of(actor: Actor, agent: Agent) -> list[Cluster]:
    """Those that span several runs: trusted ones first, then by their number of failures."""
    episodes = list(selectors.episodes(actor, agent).exclude(run="")[:LATEST_EPISODES])
    runs = scored_runs(actor, {episode.run for episode in episodes})
    scored = [Scored(each, runs[each.run].reward) for each in episodes if each.run in runs]
    found = []
    # Kept apart, so that one planted episode can neither steer nor discredit the others' lesson.
    for is_untrusted in (False, True):
        alike = [each for each in scored if (each.episode.trust == Trust.UNTRUSTED) == is_untrusted]
        for places in group_by_words.grouped([each.episode.text for each in alike]):
            if len({alike[place].episode.run for place in places}) > 1:
                found.append(Cluster([alike[place] for place in places], is_untrusted))
    return sorted(
        found, key=lambda each: (each.is_untrusted, -len(each.failed), -len(each.members))
    )
