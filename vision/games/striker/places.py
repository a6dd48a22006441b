"""A place on the board where a chip or a card may lie, and what was seen there."""

from collections import deque
from dataclasses import dataclass, field
from math import inf

from referee.geometry import Point
from vision.reports import Evidence
from vision.sighting import Sighting

LOOKS_KEPT = 8
"""Enough to reach back over the keepers' last moves before a shot."""


@dataclass(frozen=True)
class Look:
    """What lay on a place once it had settled. It got there between `from_t` and `to_t`."""

    found: tuple[Sighting, ...]
    from_t: float
    to_t: float
    read_t: float
    unknown: bool = False
    """Something lies there that is none of the place's pieces, or cannot be read."""
    handled: bool = False
    """A hand was there since the look before, or may have been."""

    @property
    def first(self) -> bool:
        """Whether it shows how the table stood when watching began."""
        return self.from_t == -inf


UNSEEN = Look((), -inf, -inf, -inf)


@dataclass(eq=False)
class Place:
    at_mm: Point
    kinds: tuple[str, ...]
    width_mm: float
    """Of its pieces."""
    reach_mm: float
    """How far from `at_mm` the middle of a piece may lie."""
    looks: deque[Look] = field(default_factory=lambda: deque([UNSEEN], LOOKS_KEPT))
    hidden_t: float | None = -inf
    """When the last look stopped holding, because of a hand or a movement. None while it holds."""
    recheck: bool = False
    """Asks for another look, though nothing has moved."""

    @property
    def look(self) -> Look:
        return self.looks[-1]

    @property
    def for_cards(self) -> bool:
        return any(kind.startswith("card:") for kind in self.kinds)

    @property
    def clear(self) -> bool:
        return self.hidden_t is None

    def hidden_s(self, t: float) -> float:
        return 0.0 if self.hidden_t is None else t - self.hidden_t

    def record(self, look: Look) -> None:
        self.looks.append(look)
        self.hidden_t, self.recheck = None, False


def evidence(look: Look, at_mm: Point | None, t: float, from_mm: Point | None = None) -> Evidence:
    """For the replay of the change that `look` found, up to now."""
    path = (from_mm, at_mm) if from_mm and at_mm else ()
    error_mm = look.found[0].error_mm if look.found else 0.0
    return Evidence(look.to_t if look.first else look.from_t, t, at_mm, path, error_mm)
