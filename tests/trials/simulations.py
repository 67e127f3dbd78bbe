"""Seeded worlds in which the truth about a candidate is known."""

from dataclasses import dataclass

import numpy as np

from governance.learning.trials import statistics
from governance.learning.trials.statistics import Arms, Observation


@dataclass(frozen=True)
class World:
    """Subjects differ in how often they succeed, and a few of them make most of the runs."""

    subjects: int = 200
    runs: int = 1_000
    share: float = 0.2
    success: float = 0.6
    #: What the candidate adds to the chance of success.
    lift: float = 0

    def observe(self, seed: int) -> list[Observation]:
        random = np.random.default_rng(seed)
        ease = random.beta(4 * self.success, 4 * (1 - self.success), self.subjects)
        is_candidate = random.random(self.subjects) < self.share
        activity = random.lognormal(0, 1.2, self.subjects)
        who = random.choice(self.subjects, self.runs, p=activity / activity.sum())
        scores = random.random(self.runs) < ease[who] + self.lift * is_candidate[who]
        columns = map(str, who.tolist()), is_candidate[who].tolist(), scores.astype(float).tolist()
        return [*map(Observation, *columns)]


USUAL = World()


def has_winner(seed: int, world: World = USUAL) -> bool:
    return statistics.winner(Arms(world.observe(seed))) is not None


def is_breached(seed: int, world: World, points: int) -> bool:
    seen = world.observe(seed)
    looks = [*(look for look in statistics.LOOKS if look <= len(seen)), len(seen)]
    return any(statistics.breached({"reward": Arms(seen[:n])}, {"reward": points}) for n in looks)
