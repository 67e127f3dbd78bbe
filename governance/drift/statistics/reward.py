"""One number for a run that several sources have scored."""

from collections.abc import Mapping

#: A run that scores less than this has failed.
PASS_MARK = 0.5


def composite(scores: Mapping[str, float], weights: Mapping[str, float]) -> float | None:
    """The weighted mean over the sources that reported. None if none of them has any weight."""
    total = sum(weights[source] for source in scores)
    if not total:
        return None
    return sum(weights[source] * score for source, score in scores.items()) / total
