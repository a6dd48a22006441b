"""The ways in which the puck may have moved, each with a score against the same trail.

A score is a logarithm of likelihood: what such a move costs for being rare, plus what each frame adds or
takes away. A difference of 1 is odds of e to one. See "Flick or hand" in docs/watching.md.
"""

from dataclasses import dataclass
from enum import Enum, auto

from referee.geometry import Point

CLEAR_LEAD = 2.5
"""A lead of this much, twelve to one, is a call. Less is a question."""
SURE_LEAD = 4.0
"""Beyond doubt. A slide whose end or way was not seen needs it: fixes of other things led by up to 3.3,
of 130 simulated slides that were asked about."""
TWICE_SEEN = 7.5
"""No one fix gives a slide this score."""
WELL_SEEN = 10.0
"""A slide with this score has shown in three frames or more, which are enough to measure it by."""


class How(Enum):
    FLICKED = auto()
    """It slid to where it was seen at rest."""
    FLICKED_OUT = auto()
    FLICKED_OUT_OF_SIGHT = auto()
    """It slid to a stop on the pitch that was not seen."""
    PUSHED = auto()
    CARRIED = auto()
    UNSEEN = auto()
    STAYED = auto()
    """It lies hidden, most likely where it did, and whatever was seen is something else."""

    @property
    def is_a_flick(self) -> bool:
        return self in (How.FLICKED, How.FLICKED_OUT, How.FLICKED_OUT_OF_SIGHT)


@dataclass(frozen=True)
class Explanation:
    how: How
    score: float
    path_mm: tuple[Point, ...]
    """From the start to the end, if it has one, by way of a bounce."""
    left_t: float
    stop_t: float
    aside_mm: float = 0.0
    """How far to one side its end may be, if that was only foretold."""
    stopover_mm: Point | None = None
    """Where the puck may have stopped on its way, and been flicked again."""


def contenders(explanations: list[Explanation]) -> list[Explanation]:
    """Of explanations that come best first: the best, and those that it does not clearly beat."""
    return [one for one in explanations if one.score > explanations[0].score - CLEAR_LEAD]
