"""Follows one chip from place to place. Only where the hand leaves it counts."""

from collections.abc import Mapping
from math import dist, inf
from typing import Generic, TypeVar

from referee.geometry import Point
from vision.games.striker.places import UNSEEN, Look, Place, evidence
from vision.reports import Evidence

HIDDEN_S = 3.0
"""How long its old place may stay hidden before a chip seen elsewhere is taken for the same one."""
PUT_DOWN_MM = 3.0
"""A handled chip that has shifted further was put down again; less is measuring error."""
BETWEEN_MM = 4.0
"""A chip that is not this much nearer to one place than to the next lies between them."""
IN_HAND_S = 2.5
"""A chip may be in someone's hand for this long before it counts as lost."""
SEARCH_S = 1.5
"""How often a missing chip is looked for again where nothing has moved."""

K = TypeVar("K")


class Chip(Generic[K]):
    def __init__(self, kind: str, places: Mapping[K, Place]) -> None:
        self.kind = kind
        self.places = places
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
        """Since when it has been on none of its places."""
        self.or_on: tuple[K, ...] = ()
        """Where else it may be: it lies between two places, or has a double."""
        self._strays: set[K] = set()
        self._searched_t = -inf

    @property
    def in_sight(self) -> bool:
        return self.on is not None and self.missing_t is None and self.places[self.on].clear

    @property
    def maybe_on(self) -> tuple[K, ...]:
        return () if self.on is None else (self.on, *self.or_on)

    def is_lost(self, t: float) -> bool:
        missing = self.missing_t is not None and t - self.missing_t > IN_HAND_S
        return missing and all(place.clear for place in self.places.values())

    def moved_since(self, t: float) -> bool:
        return self.in_sight and not self.arrival.first and self.arrival.to_t > t

    def evidence(self, t: float) -> Evidence:
        from_mm = None if self.came_from is None else self.places[self.came_from].at_mm
        return evidence(self.arrival, self.at_mm, t, from_mm)

    def follow(self, t: float, belongs: K | None = None) -> None:
        """Takes in the latest looks. Of two chips that are there from the start, `belongs` tells ours."""
        holding = [name for name, place in self.places.items() if place.look.found]
        self._strays.intersection_update(holding)
        own = belongs if self.on is None else self.on
        others = [name for name in holding if name != own and name not in self._strays]
        others = [name for name in others if self.places[name].clear]
        if own is not None and not self.places[own].clear:
            waited_s = min((t - self.places[name].look.to_t for name in others), default=0)
            if self.on is not None and min(waited_s, self.places[own].hidden_s(t)) > HIDDEN_S:
                self._arrive(others, own)
        elif own is not None and own in holding:
            self._stay(own, others)
        elif others:
            self._arrive(others)
        else:
            self._search(t, expected=belongs is not None)

    def _stay(self, own: K, others: list[K]) -> None:
        place = self.places[own]
        for name in others:
            if place.look.read_t >= self.places[name].look.read_t:
                self._strays.add(name)
            else:
                place.recheck = True
        shifted = self.at_mm is None or dist(self.at_mm, place.look.found[0].at_mm) > PUT_DOWN_MM
        if self.on is None or self.missing_t is not None or (shifted and place.look.handled):
            self._settle(own, place.look)

    def _arrive(self, names: list[K], *hidden: K) -> None:
        latest, *rest = sorted(names, key=lambda name: -self.places[name].look.to_t)
        self._settle(latest, self.places[latest].look)
        self.or_on += (*rest, *hidden)
        self._strays.update(rest, hidden)

    def _settle(self, name: K, look: Look) -> None:
        at_mm = look.found[0].at_mm
        self.moved |= not look.first and (look.handled or name != self.on)
        self.came_from, self.left_t = self.on, self.arrival.to_t
        self.on, self.at_mm, self.arrival, self.missing_t = name, at_mm, look, None
        limit_mm = dist(at_mm, self.places[name].at_mm) + BETWEEN_MM
        self.or_on = tuple(
            other
            for other, place in self.places.items()
            if other != name and dist(at_mm, place.at_mm) < limit_mm
        )

    def _search(self, t: float, expected: bool) -> None:
        """Has places that seemed bare looked at closely: first where a hand has just been, later all."""
        if self.missing_t is None:
            self.missing_t, self._searched_t = t, -inf
        due = t - self._searched_t > max(SEARCH_S, (t - self.missing_t) / 2)
        if expected and due and all(place.clear for place in self.places.values()):
            for place in self.places.values():
                place.recheck = self._searched_t > -inf or place.look.to_t > self.missing_t - SEARCH_S
            self._searched_t = t
