"""The pieces on a Card Striker board, as last seen."""

from collections.abc import Mapping
from itertools import chain
from math import inf
from typing import Any, TypeVar

from referee.board import Board
from referee.geometry import SIDES, Point, Side
from referee.striker.layout import StrikerLayout
from referee.striker.state import StrikerState
from vision.games.striker.chips import Chip
from vision.games.striker.places import Place
from vision.games.striker.slots import Age, Slot

SUPER_SHOT = "card:super_shot"
CHIP_MM = 24.0
"""Stands in for a piece that the board was taught without."""
CHIP_REACH = 0.85
"""How far a chip may lie from the middle of a space, in its own diameters: it still touches the space."""
CARD_REACH = 0.8
"""How far a card may lie from the middle of its slot, in its own widths."""

K = TypeVar("K")


class Tabletop:
    def __init__(self, board: Board, layout: StrikerLayout) -> None:
        self._pieces = {piece.kind: piece for piece in board.pieces}
        self.groups: list[list[Place]] = []
        """Places that compete for the same pieces: a piece is on the nearest of them."""

        squares = {square.id: square.at_mm for square in layout.squares}
        touching_mm = (layout.square_diameter_mm + self._width_mm("ball")) / 2
        self.ball = Chip("ball", self._places(squares, ("ball",), touching_mm))
        self.time = self._chip("time", dict(enumerate(layout.time_track_mm)))
        self.star = self._chip("star", {**dict(layout.toss_mm or ()), **dict(layout.bonus_mm or ())})
        tracks = dict(layout.score_track_mm or ())
        self.scores = {
            side: self._chip(f"score:{side}", dict(enumerate(tracks.get(side, ())))) for side in SIDES
        }

        zones = {
            (side, long, zone): at_mm
            for side in SIDES
            for long in (False, True)
            for zone, at_mm in layout.goals_mm[side].zones(long).items()
        }
        self.zones = self._places(zones, ("keeper",), CHIP_REACH * self._width_mm("keeper"))

        cards = tuple(kind for kind in self._pieces if kind.startswith("card:") and kind != SUPER_SHOT)
        reach_mm = CARD_REACH * max(map(self._width_mm, cards), default=0)
        slots = self._places({side: layout.card_slots_mm[side] for side in SIDES}, cards, reach_mm)
        self.slots = {side: Slot(place) for side, place in slots.items()}
        self.super_shot = None
        if layout.super_shot_slot_mm and SUPER_SHOT in self._pieces:
            self.super_shot = self._places({0: layout.super_shot_slot_mm}, (SUPER_SHOT,), reach_mm)[0]

        self.ruled_t = -inf
        """When the last play that the referee ruled on was made. The time chip's moves do not count."""
        self.cards_guessed = False
        """Cards that nobody saw have been entered, so the referee may be wrong about the hands."""

    @property
    def chips(self) -> tuple[Chip[Any], ...]:
        return (self.ball, self.time, self.star, *self.scores.values())

    def _width_mm(self, kind: str) -> float:
        piece = self._pieces.get(kind)
        return (piece.diameter_mm or min(piece.size_mm or ())) if piece else CHIP_MM

    def goal(self, side: Side, long: bool) -> dict[str, Place]:
        return {zone: place for (*goal, zone), place in self.zones.items() if goal == [side, long]}

    def wanted(self, state: StrikerState) -> list[Place]:
        """The places worth reading now, the most urgent first. Goals matter only around a shot."""
        slots = self.slots.values()
        shooting = state.awaiting in ("shot", "long_shot") or any(
            slot.top and not slot.top.is_play_card and slot.top.age == Age.NEW for slot in slots
        )
        for_shot = [*self.zones.values(), *filter(None, [self.super_shot])] if shooting else []
        ball, *other_chips = (chip.places.values() for chip in self.chips)
        return [*(slot.place for slot in slots), *ball, *for_shot, *chain(*other_chips)]

    def follow(self, t: float, state: StrikerState) -> None:
        self.ball.follow(t, state.ball)
        self.time.follow(t, state.time_chip)
        self.star.follow(t)
        for side in SIDES:
            self.scores[side].follow(t)
            self.slots[side].follow()
        if all(slot.empty for slot in self.slots.values()):
            for slot in self.slots.values():
                slot.discard()
        if self.ball.on == state.ball and not self.ball.or_on:
            self.ball.moved = False

    def spend_cards(self) -> None:
        for slot in self.slots.values():
            slot.spend()

    def _chip(self, kind: str, spaces: Mapping[K, Point]) -> Chip[K]:
        return Chip(kind, self._places(spaces, (kind,), CHIP_REACH * self._width_mm(kind)))

    def _places(self, spots: Mapping[K, Point], kinds: tuple[str, ...], reach_mm: float) -> dict[K, Place]:
        known = tuple(kind for kind in kinds if kind in self._pieces)
        width_mm = self._width_mm(known[0] if known else "")
        places = {name: Place(at_mm, known, width_mm, reach_mm) for name, at_mm in spots.items()}
        self.groups.append(list(places.values()))
        return places
