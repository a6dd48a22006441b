"""Follows one chip from space to space. Only where the hand leaves it counts."""

from collections.abc import Mapping
from math import dist, inf
from typing import Generic, TypeVar

from referee.geometry import Point
from vision.games.striker.spaces import UNSEEN, Space, SpaceReading
from vision.games.striker.timing import ASK_AFTER_S, HOVER_S, TOGETHER_S
from vision.reports import Evidence

ERROR_MM = 3.0
"""Two readings of a chip's place differ by up to this. A handled chip that has shifted further was put down
again, and one that is not this much nearer to one space than to the next lies between them."""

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
        self.round_trip_t = -inf
        """When it left `on`, if it has come back there and nothing was made of its being away."""
        self.missing_t: float | None = None
        """Since when it has been on none of its spaces."""
        self.or_on: tuple[K, ...] = ()
        """Where else it may be: it lies between two spaces, or has a double."""
        self._strays: set[K] = set()
        self._searched_t = -inf
        self._set_out: tuple[K | None, float] = None, -inf
        """From where, and by when, it had left on the moves that nothing has been made of."""

    @property
    def in_sight(self) -> bool:
        return self.on is not None and self.missing_t is None and self.spaces[self.on].clear

    def worth_reading(self, t: float, is_sought: bool = True) -> list[Space]:
        """The nearest first. While it lies on its own space, or a hand only passes, it is on no other."""
        own = [] if self.on is None else [self.spaces[self.on]]
        lies_there = any(space.reading.found and space.hidden_s(t) < HOVER_S for space in own)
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
        if own is not None and self._doubt_of(own, others, t) < 1:
            if self.spaces[own].clear:
                self._stay(own, others)
        elif others:
            self._arrive(others)
        else:
            self._search(t, expected=belongs is not None)

    def _doubt_of(self, own: K, others: list[K], t: float) -> float:
        """What speaks against its being on its own space. From 1, it is taken to be elsewhere.

        Under a hand, that grows with the time for which a chip like it has lain on one of the `others`.
        """
        space = self.spaces[own]
        if not space.reading.found and (space.clear or others):
            return inf
        lain_s = min((t - self.spaces[name].reading.to_t for name in others), default=0)
        return 0 if self.on is None else min(lain_s, space.hidden_s(t)) / HOVER_S

    def _stay(self, own: K, others: list[K]) -> None:
        space = self.spaces[own]
        for name in others:
            if space.reading.read_t >= self.spaces[name].reading.read_t:
                self._strays.add(name)
            else:
                space.recheck = True
        shifted = self.at_mm is None or dist(self.at_mm, space.reading.found[0].at_mm) > ERROR_MM
        if self.on is None or self.missing_t is not None or (shifted and space.reading.handled):
            self._settle(own, space.reading)

    def _arrive(self, names: list[K]) -> None:
        latest, *rest = sorted(names, key=lambda name: -self.spaces[name].reading.to_t)
        self._settle(latest, self.spaces[latest].reading)
        self.or_on += tuple(rest)
        self._strays.update(rest)

    def _settle(self, name: K, reading: SpaceReading) -> None:
        at_mm = reading.found[0].at_mm
        if not self.moved:
            self._set_out = self.on, self.missing_t or reading.to_t
        self.round_trip_t = self._set_out[1] if self._set_out[0] == name else -inf
        self.moved |= not reading.first and (reading.handled or name != self.on)
        self.came_from, self.left_t = self.on, self.arrival.to_t
        self.on, self.at_mm, self.arrival, self.missing_t = name, at_mm, reading, None
        limit_mm = dist(at_mm, self.spaces[name].at_mm) + ERROR_MM
        self.or_on = tuple(
            other
            for other, space in self.spaces.items()
            if other != name and dist(at_mm, space.at_mm) < limit_mm
        )

    def _search(self, t: float, expected: bool) -> None:
        """Has spaces that seemed bare looked at closely: first where a hand has just been, later all.

        A chip in the hand is back on the table within `TOGETHER_S`, so it is not looked for more often.
        """
        if self.missing_t is None:
            self.missing_t, self._searched_t = t, -inf
        due = t - self._searched_t > max(TOGETHER_S, (t - self.missing_t) / 2)
        is_quiet = all(space.clear for space in self.spaces.values())
        if expected and due and (is_quiet or t - self.missing_t > TOGETHER_S):
            for space in self.spaces.values():
                space.recheck = self._searched_t > -inf or space.reading.to_t > self.missing_t - TOGETHER_S
            self._searched_t = t
