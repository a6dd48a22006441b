"""For how long the players have left the table alone, which says when a doubt is ripe for a question."""

from math import dist, inf
from typing import Any

import cv2

from referee.geometry import Point, inside
from referee.match import Match
from vision.games.billon.aiming import AIMING_S
from vision.games.billon.disagreement import is_on_the_spot
from vision.games.billon.moves import GONE_S, SHORTEST_MM, Move
from vision.games.billon.pitch import REACH_MM
from vision.games.billon.tracker import Tracker
from vision.scene import Scene

ASK_AFTER_S = 2.4
"""For how long a table at rest may differ from the referee's state before a hint becomes a question."""


class Lull:
    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker
        self.played_t = -inf
        """When the puck last ended a move, the referee gave it a new place, or someone tapped."""
        self.flicked_to_mm: Point | None = None
        """Where the last flick that was ruled on came to rest."""
        self.is_ruled_on = True
        """False if the puck's last move was made while no flick was awaited."""
        self._handled_t = -inf

    def note_move(self, move: Move, is_ruled_on: bool) -> None:
        self.played_t = max(self.played_t, move.rest.t if move.rest else move.best.left_t)
        self.is_ruled_on = is_ruled_on

    def note_hands(self, scene: Scene, match: Match[Any]) -> None:
        """Any hand may be about to fetch the puck. If it is not to be fetched, only one at it counts."""
        if scene.interrupted:
            self.played_t = scene.t
        seen = self._tracker.seen
        if self._is_to_be_fetched(match):
            cells = scene.grid.all
        elif seen and scene.t - seen.t < GONE_S:
            cells = scene.grid.around(seen.at_mm, REACH_MM)
        else:
            return
        if cv2.countNonZero(scene.hands[cells] & scene.moving[cells]):
            self._handled_t = scene.t

    def has_lasted(self, t: float, since_t: float) -> bool:
        """Whether nothing has been played or handled for long enough, counting from `since_t` at the most."""
        return t - max(since_t, self.played_t, self._handled_t) > ASK_AFTER_S

    def puck_rests(self, scene: Scene) -> bool:
        """It can be seen at rest, or a hand hides its place and it is not being seen elsewhere."""
        tracker, rest, seen = self._tracker, self._tracker.rest, self._tracker.seen
        if tracker.lies_still or tracker.in_flight or not (rest and seen):
            return tracker.lies_still
        is_elsewhere = dist(seen.at_mm, rest.at_mm) > SHORTEST_MM and scene.t - seen.t < GONE_S
        return not is_elsewhere and scene.covered(rest.at_mm, 0)

    def is_puck_overdue(self, scene: Scene, since_t: float, match: Match[Any]) -> bool:
        """As `has_lasted`, but hands put nothing off while a puck rests that nobody has to fetch."""
        if self.puck_rests(scene) and not self._is_to_be_fetched(match):
            return scene.t - max(since_t, self.played_t) > ASK_AFTER_S
        return self.has_lasted(scene.t, since_t)

    def flick_overdue_t(self, scene: Scene) -> float:
        """A die that stopped before this has waited long enough for a flick to show that it was rolled."""
        if self._tracker.in_flight:
            return -inf
        is_aiming = scene.t - self._handled_t < AIMING_S or not self._tracker.lies_still
        return scene.t - ASK_AFTER_S - AIMING_S * is_aiming

    def _is_to_be_fetched(self, match: Match[Any]) -> bool:
        """Whether the puck is lost, or lies where a goal or an out has left it."""
        if (rest := self._tracker.rest) is None or not self.is_ruled_on:
            return self.is_ruled_on
        is_as_left = self.flicked_to_mm is not None and dist(rest.at_mm, self.flicked_to_mm) < SHORTEST_MM
        is_out = not inside(rest.at_mm, match.rules.layout.pitch_mm)
        return (is_as_left or is_out) and not is_on_the_spot(rest.at_mm, match)
