"""The chips and cards on a Card Striker table, as last seen."""

from collections.abc import Mapping
from itertools import chain
from math import inf
from typing import Any, TypeVar

import cv2

from referee.board import Board
from referee.geometry import SIDES, Point, Side
from referee.striker.layout import StrikerLayout
from referee.striker.state import StrikerState
from vision.games.striker.chips import Chip
from vision.games.striker.laid_card import Age
from vision.games.striker.laid_cards import LaidCards
from vision.games.striker.spaces import Space
from vision.scene import Scene
from vision.sighting import Sighter

CHIP_MM = 24.0
"""Stands in for a chip that the board was taught without."""
CHIP_REACH = 0.85
"""How far a chip may lie from the middle of a space, in its own diameters: it still touches the space."""

K = TypeVar("K")


class TablePosition:
    def __init__(self, board: Board, layout: StrikerLayout, sighter: Sighter) -> None:
        self._layout = layout
        self._pieces = {piece.kind: piece for piece in board.pieces}
        self.groups: list[list[Space]] = []
        """The spaces, by the kind of chip that they take."""

        squares = {square.id: square.at_mm for square in layout.squares}
        touching_mm = (layout.square_diameter_mm + self._width_mm("ball")) / 2
        self.ball = Chip("ball", self._spaces(squares, "ball", touching_mm))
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
        self.zones = self._spaces(zones, "keeper", CHIP_REACH * self._width_mm("keeper"))
        self.cards = LaidCards(board, layout, sighter)

        self.ruled_t = -inf
        """When the last play that the referee ruled on was made. The time chip's moves do not count."""
        self.cards_guessed = False
        """Cards that nobody saw have been entered, so the referee may be wrong about the hands."""
        self.stirred_t = -inf
        """When a hand last moved over the board."""
        self.doubted_t = -inf
        """When the players were last asked whether a whole turn was missed."""

    @property
    def changed_t(self) -> float:
        """Since when the table has been at rest: nothing played, no chip moved, and no card laid."""
        chips_t = (chip.missing_t or chip.arrival.to_t for chip in self.chips)
        return max(self.ruled_t, self.cards.came_t, *chips_t, *(z.changed_t for z in self.zones.values()))

    @property
    def chips(self) -> tuple[Chip[Any], ...]:
        return (self.ball, self.time, *self._optional_chips)

    @property
    def _optional_chips(self) -> tuple[Chip[Any], ...]:
        return (self.star, *self.scores.values())

    def goal(self, side: Side, long: bool) -> dict[str, Space]:
        return {zone: space for (*goal, zone), space in self.zones.items() if goal == [side, long]}

    def wanted(self, t: float, state: StrikerState, is_last_turn: bool) -> list[Space]:
        """The spaces worth reading now, the most urgent first."""
        role = self._layout.square(state.ball).role(state.attacker)
        card_laid = any(card.age == Age.NEW and not card.is_play_card for card in self.cards.lying)
        if state.awaiting in ("shot", "long_shot") or (card_laid and role in ("shoot", "long_shot")):
            goal = self.goal(state.defender, long=role == "long_shot" and state.awaiting != "shot")
        else:
            goal = {}
        # Spaces under cards are read only in search of a chip that the rules need.
        squares = self.ball.spaces.items()
        ball = (
            s
            for name, s in squares
            if not (self.ball.in_sight and name != self.ball.on and self._is_under_card(s))
        )
        scores = (chip.worth_reading(t) for chip in self.scores.values())
        optional = chain(self.star.worth_reading(t, is_sought=is_last_turn), *scores)
        return [
            *(self.star.worth_reading(t) if state.awaiting in ("start", "bonus") else ()),
            *ball,
            *goal.values(),
            *(self.scores[state.attacker].worth_reading(t) if goal and self.ball.moved else ()),
            *self.time.worth_reading(t),
            *(s for s in optional if not self._is_under_card(s)),
        ]

    def follow(self, scene: Scene, state: StrikerState) -> None:
        t, board = scene.t, scene.grid.board
        if cv2.countNonZero(scene.moving[board] & scene.hands[board]):
            self.stirred_t = t
        self.ball.follow(t, state.ball)
        self.time.follow(t, state.time_chip)
        for chip in self._optional_chips:
            chip.follow(t)
        if self.ball.on == state.ball and not self.ball.or_on:
            self.ball.moved = False

    def _is_under_card(self, space: Space) -> bool:
        return not space.clear and not space.reading.found and self.cards.cover(space.at_mm)

    def _width_mm(self, kind: str) -> float:
        piece = self._pieces.get(kind)
        return (piece.diameter_mm or min(piece.size_mm or ())) if piece else CHIP_MM

    def _chip(self, kind: str, places_mm: Mapping[K, Point]) -> Chip[K]:
        return Chip(kind, self._spaces(places_mm, kind, CHIP_REACH * self._width_mm(kind)))

    def _spaces(self, places_mm: Mapping[K, Point], kind: str, reach_mm: float) -> dict[K, Space]:
        known, width_mm = kind if kind in self._pieces else None, self._width_mm(kind)
        spaces = {name: Space(at_mm, known, width_mm, reach_mm) for name, at_mm in places_mm.items()}
        self.groups.append(list(spaces.values()))
        return spaces
