"""The draws for drills and second reviews, which nobody must be able to foresee."""

from random import Random, SystemRandom

source: Random = SystemRandom()


def happens(share: float) -> bool:
    return source.random() < share
