"""Watches the puck and the die, at the pace that the play calls for."""

from functools import partial
from typing import Any

import cv2

from referee.billon.layout import BillonLayout
from referee.board import Board, Piece
from referee.geometry import Point
from referee.match import Match
from vision.games.billon.die import PREFIX, DieReader
from vision.games.billon.die_judge import DieJudge
from vision.games.billon.disagreement import is_on_the_spot
from vision.games.billon.landings import Landings
from vision.games.billon.lull import Lull
from vision.games.billon.moves import GONE_S
from vision.games.billon.pitch import REACH_MM
from vision.games.billon.puck_judge import PuckJudge
from vision.games.billon.tracker import Tracker
from vision.reports import Event, Frame, Hint, Report
from vision.scene import Scene, Watcher
from vision.sighting import Sighter

ANY_COIN = Piece(kind="puck", diameter_mm=22, height_mm=2)
"""For a board that names no puck."""
ROLLING_INTERVAL_S, IDLE_INTERVAL_S = 0.045, 0.115
"""Twenty frames a second are enough to time a die's stop, and eight while nothing is about to stop."""
PROMPT_S = 0.15
"""The stop of a piece that was noticed this soon is judged a frame later, unless this frame is a still one,
which costs little. Judging costs two frames."""


class BillonWatcher(Watcher):
    def __init__(self, board: Board, sighter: Sighter) -> None:
        super().__init__(board, sighter)
        layout = board.layout
        assert isinstance(layout, BillonLayout)
        puck = next((piece for piece in board.pieces if piece.kind == "puck"), ANY_COIN)
        faces = [piece for piece in board.pieces if piece.kind.startswith(PREFIX)]
        colours = {face.kind.removeprefix(PREFIX) for face in faces} | set(layout.pips or ())
        self._tracker = Tracker(layout.pitch_mm, puck)
        self._die = DieReader(sighter, faces, colours & set(layout.die))
        self._lull, self._landings = Lull(self._tracker), Landings()
        self._puck_judge = PuckJudge(self._tracker, self._lull, self._landings)
        self._die_judge = DieJudge(self._die, self._lull, self._landings, self._puck_judge)
        self._in_order = False
        self._state: Any = None

    def look(self, scene: Scene, match: Match[Any]) -> None:
        self._notice_taps(scene, match)
        self._lull.note_hands(scene, match)
        self._tracker.look(scene, self._die.shown_mm(scene.t))
        # A reading of the die takes as long as several frames, and would lose a slide or hold up a call.
        in_a_hurry = self._lull.played_t == scene.t or (
            self._flick_is_due(match) and self._may_be_sliding(scene, match)
        )
        self._die.look(scene, partial(self._tracker.is_puck, scene), in_a_hurry)
        stop_t = self._tracker.stop_t or self._die.stop_t
        is_prompt = stop_t is not None and scene.t - stop_t < PROMPT_S
        self.can_wait_s = ROLLING_INTERVAL_S if is_prompt and cv2.countNonZero(scene.moving) else 0

    def watch(self, scene: Scene, match: Match[Any]) -> Report:
        self._notice_taps(scene, match)
        puck, die = self._puck_judge, self._die_judge
        events: list[Event] = []
        for step in (puck.follow, die.follow, puck.catch_up, puck.reconcile, die.miss):
            if event := step(scene, match):
                events.append(event)
                ball, match = match.state.ball, match.after(event.guess)
                self._lull.played_t = self._lull.played_t if match.state.ball == ball else scene.t
        puck.note_place(match, has_changed=bool(events))
        self._state = match.state
        self._set_the_pace(scene, match)
        if not (events or self.needs_every_frame or self._die_may_be_rolling(scene, match)):
            self._tracker.study(scene)
        self._in_order = puck.disagreement is None and (self._in_order or puck.lies_in_place(match))
        hint, pieces_mm = self._hint(scene, match), self._pieces_mm(match)
        return Report(tuple(events), hint, pieces_mm=pieces_mm, in_order=self._in_order)

    def _notice_taps(self, scene: Scene, match: Match[Any]) -> None:
        """Whoever has tapped has dealt with whatever was pending."""
        if match.state == self._state:
            return
        self._state, self._lull.played_t = match.state, scene.t
        self._puck_judge.start_afresh()
        self._landings.start_afresh()
        if scene.interrupted:
            self._die.forget()

    def _hint(self, scene: Scene, match: Match[Any]) -> Hint | None:
        if match.over or self._tracker.in_flight or self._die_judge.may_lie_hidden(scene.t):
            return None
        return self._puck_judge.hint(scene, match) or self._die_judge.hint(scene.t, match)

    def _pieces_mm(self, match: Match[Any]) -> dict[str, Point]:
        """The die is of interest only while the table is being laid."""
        seen = self._tracker.seen
        die_mm = self._die.at_mm if match.state.awaiting == "start" else None
        return {name: at_mm for name, at_mm in (("puck", seen and seen.at_mm), ("die", die_mm)) if at_mm}

    def is_urgent(self, frame: Frame) -> bool:
        return self._tracker.is_disturbed_in(frame) if self.glances else self.needs_every_frame

    def _set_the_pace(self, scene: Scene, match: Match[Any]) -> None:
        """Only a sliding puck is too quick for a slower pace. One that rests needs just a glance."""
        is_due = self._flick_is_due(match)
        self.glances = self._tracker.set_tripwire(scene, is_due)
        self.needs_every_frame = is_due and self._may_be_sliding(scene, match)
        self.slow_interval_s = (
            ROLLING_INTERVAL_S if self._die_may_be_rolling(scene, match) else IDLE_INTERVAL_S
        )

    def _die_may_be_rolling(self, scene: Scene, match: Match[Any]) -> bool:
        return match.state.awaiting == "roll" and self._die.may_be_rolling(scene.t)

    def _flick_is_due(self, match: Match[Any]) -> bool:
        return match.state.awaiting == "flick" or self._landings.doubtful is not None

    def _may_be_sliding(self, scene: Scene, match: Match[Any]) -> bool:
        """Now or in the next frame."""
        tracker, seen = self._tracker, self._tracker.seen
        if seen and not tracker.lies_still and scene.t - seen.t < GONE_S:
            return True
        places_mm = (fix.at_mm for fix in (seen, None if tracker.in_flight else tracker.rest) if fix)
        return any(is_on_the_spot(at_mm, match) and scene.covered(at_mm, REACH_MM) for at_mm in places_mm)
