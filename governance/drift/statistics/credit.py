"""Which of many pieces of memory go with better or worse outcomes."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from governance.drift.statistics.effects import Effect, Mask, Sample, effect

#: The chance that any interval of one call misses its truth.
ALPHA = 0.05


class Verdict(StrEnum):
    HARMFUL = "harmful"
    HELPFUL = "helpful"
    UNKNOWN = "unknown"


class Doubt(StrEnum):
    """Why a verdict is unknown."""

    NO_COMPARISON = "no-comparison"
    INSEPARABLE = "inseparable"
    EXPLAINED = "explained"
    UNCLEAR = "unclear"


class Contrast(NamedTuple):
    """The runs that had it, and those to compare in, which include them. None means all."""

    exposed: Mask
    among: Mask | None = None


class Estimate(NamedTuple):
    effect: float = 0.0
    low: float = -1.0
    high: float = 1.0
    doubt: Doubt | None = Doubt.NO_COMPARISON

    @property
    def verdict(self) -> Verdict:
        if self.doubt:
            return Verdict.UNKNOWN
        return Verdict.HARMFUL if self.effect < 0 else Verdict.HELPFUL


def estimate(sample: Sample, contrasts: Sequence[Contrast], alpha: float = ALPHA) -> list[Estimate]:
    """An effect for each contrast, with Bonferroni intervals that hold for all at once.

    The clearest are settled first. A later one keeps its verdict only if it stands with those held
    equal, so an entry is not blamed for the company that it keeps.
    """
    effects = {
        place: found for place, each in enumerate(contrasts) if (found := _effect(sample, each))
    }
    alike = Counter(contrasts[place].exposed.tobytes() for place in effects)
    alpha /= max(1, len(alike))
    estimates = [Estimate()] * len(contrasts)
    settled: list[Mask] = []
    for place in sorted(effects, key=lambda at: -abs(effects[at].size) / effects[at].error):
        contrast, size = contrasts[place], effects[place].size
        low, high = effects[place].interval(alpha)
        doubt = Doubt.UNCLEAR if low <= 0 <= high else None
        if not doubt and settled and (adjusted := _effect(sample, contrast, settled)):
            lower, upper = adjusted.interval(alpha)
            if (upper >= 0) if size < 0 else (lower <= 0):
                low, high, doubt = min(low, lower), max(high, upper), Doubt.EXPLAINED
        if not doubt:
            settled.append(contrast.exposed)
        if alike[contrast.exposed.tobytes()] > 1:
            low, high, doubt = -1.0, 1.0, Doubt.INSEPARABLE
        estimates[place] = Estimate(size, low, high, doubt)
    return estimates


def _effect(sample: Sample, contrast: Contrast, holding: Sequence[Mask] = ()) -> Effect | None:
    exposed, among = contrast
    if among is None or among.all():
        return effect(sample, exposed, holding)
    return effect(sample[among], exposed[among], [each[among] for each in holding])
