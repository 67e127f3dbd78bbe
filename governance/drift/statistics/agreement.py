"""How far two raters agree, beyond what chance would give."""

from collections.abc import Iterable
from typing import NamedTuple

from governance.drift.statistics.reward import PASS_MARK


class Agreement(NamedTuple):
    """How many runs both raters, only one, or neither thought good."""

    both: int = 0
    only_first: int = 0
    only_second: int = 0
    neither: int = 0

    @classmethod
    def of(cls, scores: Iterable[tuple[float, float]]) -> "Agreement":
        cells = [2 * (first < PASS_MARK) + (second < PASS_MARK) for first, second in scores]
        return cls(*map(cells.count, range(4)))

    @classmethod
    def pooled(cls, tables: Iterable[Iterable[int]]) -> "Agreement":
        return cls(*map(sum, zip(*tables, strict=True)))

    @property
    def pairs(self) -> int:
        return sum(self)

    @property
    def kappa(self) -> float | None:
        """Cohen's. It is undefined while both raters have only ever given one and the same mark."""
        both, first, second, neither = self
        spread = (both + first) * (first + neither) + (both + second) * (second + neither)
        return 2 * (both * neither - first * second) / spread if spread else None
