"""Tracks: the stretches of x that text takes up, and the lanes between rules that they lie in."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field

from pdfexorcist_assets.core.propose.runs import Run
from pdfexorcist_assets.core.text import shapes

OVERHANG_EM = 0.3  # by which text may cross a rule and still be on one side of it
WORDS_ONE_IN_RUNS = 4  # a column with fewer words is one of figures


@dataclass(slots=True)
class Track:
    """The stretch of x that the text of one column takes up."""

    x0: float
    x1: float
    runs: list[Run] = field(default_factory=list)

    @property
    def numeric(self) -> bool:
        texts = sum(not run.value for run in self.runs)
        if not texts or 2 * texts > len(self.runs):
            return bool(self.runs) and not texts
        return sum(
            run.value and not shapes.is_nothing(run.text) for run in self.runs
        ) > texts or WORDS_ONE_IN_RUNS * texts < len(self.runs)

    @property
    def middle(self) -> float:
        return (self.x0 + self.x1) / 2

    def take(self, other: "Track") -> None:
        self.x0, self.x1 = min(self.x0, other.x0), max(self.x1, other.x1)
        self.runs += other.runs


def lanes_of(run: Run, walls: Sequence[float]) -> tuple[int, int]:
    slack = min(OVERHANG_EM * run.size, run.width / 2)
    return bisect_left(walls, run.x0 + slack), bisect_left(walls, run.x1 - slack)


def touched(tracks: Sequence[Track], x0: float, x1: float) -> range:
    return range(bisect_right(tracks, x0, key=lambda t: t.x1), bisect_left(tracks, x1, key=lambda t: t.x0))
