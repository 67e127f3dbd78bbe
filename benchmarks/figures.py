"""Results that are not a ratio of two medians."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    #: The value as it is printed, with what it was worked out from.
    shown: str
    at_least: float | None = None
    at_most: float | None = None

    @property
    def is_missed(self) -> bool:
        return (self.at_least is not None and self.value < self.at_least) or (
            self.at_most is not None and self.value > self.at_most
        )

    def __str__(self) -> str:
        bounds = {"at least": self.at_least, "at most": self.at_most}
        target = ", ".join(f"{name} {at:g}" for name, at in bounds.items() if at is not None)
        verdict = f"{target}: {'MISSED' if self.is_missed else 'met'}" if target else "no target"
        return f"{self.what:<36}{self.shown:>31}   {verdict}"


def rates(
    what: str, count: int, seconds: float, reference: float, at_least: float | None = None
) -> Figure:
    """From total times rather than medians, so that stalls count."""
    ratio = reference / seconds
    shown = f"{count / seconds:.0f} /s /{count / reference:7.0f} /s = {ratio:5.1f}"
    return Figure(what, ratio, shown, at_least)


def tally(what: str, count: int, of: int, **target: int) -> Figure:
    return Figure(f"{what:<66}", count, f"{count} of {of}", **target)
