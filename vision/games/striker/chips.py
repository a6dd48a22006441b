"""Follows one chip from space to space. Only where the hand leaves it counts."""

from collections.abc import Mapping
from math import dist, inf
from typing import Generic, TypeVar

from referee.geometry import Point
from vision.games.striker.spaces import UNSEEN, Space, SpaceReading
from vision.games.striker.timing import ASK_AFTER_S
from vision.reports import Evidence

HIDDEN_S = 1.0
"""How long a chip's old space may stay under a hovering hand before a chip seen elsewhere is taken for it."""
PUT_DOWN_MM = 3.0
"""A handled chip that has shifted further was put down again; less is measuring error."""
BETWEEN_MM = 4.0
"""A chip that is not this much nearer to one space than to the next lies between them."""
SEARCH_S = 1.5
"""How often a missing chip is looked for again where nothing has moved."""

K = TypeVar("K")


class Chip(Generic[K]):
    def __init__(self, kind: str, spaces: Mapping[K, Space]) -> None:
        self.kind = kind
        self.spaces = spaces
        self.on: K | None = None
        """Where it was last left."""
        self.came_from: K | None = None
        self.left_t = UNSEEN.to_t
        """When it had been left on `came_from`."""
        self.at_mm: Point | None = None
        self.arrival = UNSEEN
        self.moved = False
        """It has been moved, and nothing has been made of that yet."""
        self.missing_t: float | None = None
        """Since when it has been on none of its spaces."""
        self.or_on: tuple[K, ...] = ()
        """Where else it may be: it lies between two spaces, or has a double."""
        self._strays: set[K] = set()
        self._searched_t = -inf

    @property
    def in_sight(self) -> bool:
        return self.on is not None and self.missing_t is None and self.spaces[self.on].clear

    def worth_reading(self, t: float, is_sought: bool = True) -> list[Space]:
        """The nearest first. While it lies on its own space, or a hand only passes, it is on no other."""
        own = [] if self.on is None else [self.spaces[self.on]]
        lies_there = any(space.reading.found and space.hidden_s(t) < HIDDEN_S for space in own)
        if lies_there or not is_sought:
            return own
        return sorted(self.spaces.values(), key=lambda space: dist(space.at_mm, self.at_mm or space.at_mm))

    @property
    def maybe_on(self) -> tuple[K, ...]:
        return () if self.on is None else (self.on, *self.or_on)

    def is_lost(self, t: float) -> bool:
        missing = self.missing_t is not None and t - self.missing_t > ASK_AFTER_S
        return missing and all(space.clear for space in self.spaces.values())

    def moved_since(self, t: float) -> bool:
        return self.in_sight and not self.arrival.first and self.arrival.to_t > t

    def evidence(self, t: float) -> Evidence:
        from_mm = None if self.came_from is None else self.spaces[self.came_from].at_mm
        return self.arrival.evidence(self.at_mm, t, from_mm)

    def follow(self, t: float, belongs: K | None = None) -> None:
        """Takes in the latest readings. Of two chips that are there from the start, `belongs` tells ours."""
        holding = [name for name, space in self.spaces.items() if space.reading.found]
        self._strays.intersection_update(holding)
        own = belongs if self.on is None else self.on
        others = [name for name in holding if name != own and name not in self._strays]
        others = [name for name in others if self.spaces[name].clear]
        if own is not None and not self.spaces[own].clear and (own in holding or not others):
            waited_s = min((t - self.spaces[name].reading.to_t for name in others), default=0)
            if self.on is not None and min(waited_s, self.spaces[own].hidden_s(t)) > HIDDEN_S:
                self._arrive(others)
        elif own is not None and own in holding:
            self._stay(own, others)
        elif others:
            self._arrive(others)
        else:
            self._search(t, expected=belongs is not None)

    def _stay(self, own: K, others: list[K]) -> None:
        space = self.spaces[own]
        for name in others:
            if space.reading.read_t >= self.spaces[name].reading.read_t:
                self._strays.add(name)
            else:
                space.recheck = True
        shifted = self.at_mm is None or dist(self.at_mm, space.reading.found[0].at_mm) > PUT_DOWN_MM
        if self.on is None or self.missing_t is not None or (shifted and space.reading.handled):
            self._settle(own, space.reading)

    def _arrive(self, names: list[K]) -> None:
        latest, *rest = sorted(names, key=lambda name: -self.spaces[name].reading.to_t)
        self._settle(latest, self.spaces[latest].reading)
        self.or_on += tuple(rest)
        self._strays.update(rest)

    def _settle(self, name: K, reading: SpaceReading) -> None:
        at_mm = reading.found[0].at_mm
        self.moved |= not reading.first and (reading.handled or name != self.on)
        self.came_from, self.left_t = self.on, self.arrival.to_t
        self.on, self.at_mm, self.arrival, self.missing_t = name, at_mm, reading, None
        limit_mm = dist(at_mm, self.spaces[name].at_mm) + BETWEEN_MM
        self.or_on = tuple(
            other
            for other, space in self.spaces.items()
            if other != name and dist(at_mm, space.at_mm) < limit_mm
        )

    def _search(self, t: float, expected: bool) -> None:
        """Has spaces that seemed bare looked at closely: first where a hand has just been, later all."""
        if self.missing_t is None:
            self.missing_t, self._searched_t = t, -inf
        due = t - self._searched_t > max(SEARCH_S, (t - self.missing_t) / 2)
        is_quiet = all(space.clear for space in self.spaces.values())
        if expected and due and (is_quiet or t - self.missing_t > SEARCH_S):
            for space in self.spaces.values():
                space.recheck = self._searched_t > -inf or space.reading.to_t > self.missing_t - SEARCH_S
            self._searched_t = t
