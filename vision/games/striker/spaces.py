"""A space on the board where a chip may lie, and what was read there."""

from collections import deque
from dataclasses import dataclass, field
from math import inf

from referee.geometry import Point
from vision.reports import Evidence
from vision.sighting import Sighting

READINGS_KEPT = 8
"""Enough to reach back over the keepers' last moves before a shot."""


@dataclass(frozen=True)
class SpaceReading:
    """What lay on a space once it had settled. It got there between `from_t` and `to_t`."""

    found: tuple[Sighting, ...]
    from_t: float
    to_t: float
    read_t: float
    unknown: bool = False
    """Something lies there that is not the space's kind of chip, or cannot be read."""
    handled: bool = False
    """A hand was there since the reading before, or may have been."""

    @property
    def first(self) -> bool:
        """Whether it shows how the table stood when watching began."""
        return self.from_t == -inf

    def evidence(self, at_mm: Point | None, t: float, from_mm: Point | None = None) -> Evidence:
        """For the replay of the change that it found, up to now."""
        path = (from_mm, at_mm) if from_mm and at_mm else ()
        error_mm = self.found[0].error_mm if self.found else 0.0
        return Evidence(self.to_t if self.first else self.from_t, t, at_mm, path, error_mm)


UNSEEN = SpaceReading((), -inf, -inf, -inf)


@dataclass(eq=False)
class Space:
    at_mm: Point
    kind: str | None
    """Of the chip that belongs there. None if the board was taught without that chip."""
    width_mm: float
    """Of that chip."""
    reach_mm: float
    """How far from `at_mm` the middle of the chip may lie."""
    readings: deque[SpaceReading] = field(default_factory=lambda: deque([UNSEEN], READINGS_KEPT))
    hidden_t: float | None = -inf
    """When the last reading stopped holding, because of a hand or a movement. None while it holds."""
    recheck: bool = False
    """Asks for another reading, though nothing has moved."""
    examined_t: float = -inf
    """When it last had a close look. Other readings go by its being much as it was."""
    changed_t: float = -inf
    """When a chip last came or went."""

    @property
    def reading(self) -> SpaceReading:
        return self.readings[-1]

    @property
    def clear(self) -> bool:
        return self.hidden_t is None

    def hidden_s(self, t: float) -> float:
        return 0.0 if self.hidden_t is None else t - self.hidden_t

    def record(self, reading: SpaceReading) -> None:
        if len(reading.found) != len(self.reading.found):
            self.changed_t = reading.to_t
        self.readings.append(reading)
        self.hidden_t, self.recheck = None, False
