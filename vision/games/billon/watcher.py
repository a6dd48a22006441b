"""Sets what the puck and the die did against what the referee awaits."""

from math import dist
from typing import Any

from referee.billon import rulebook
from referee.billon.layout import BillonLayout
from referee.board import Board, Piece
from referee.geometry import Point
from referee.match import Match
from vision.games.billon import wording
from vision.games.billon.die import PREFIX, Die, Roll
from vision.games.billon.disagreement import (
    ASK_AFTER_S,
    RESTART_ASK_AFTER_S,
    Disagreement,
    as_restart,
    does_it_count,
    which_is_right,
)
from vision.games.billon.flight import SHORTEST_MM
from vision.games.billon.journey import How, Move
from vision.games.billon.measuring import Ruler
from vision.games.billon.readings import judge
from vision.games.billon.tracker import MISSING_S, ON_THE_SPOT_MM, Tracker
from vision.reports import Answer, Evidence, Hint, Proposal, Question, Report
from vision.scene import Scene, Watcher
from vision.sighting import Sighter

ANY_COIN = Piece(kind="puck", diameter_mm=22, height_mm=2)
"""For a board that names no puck."""
DOUBTFUL_MARGIN = 0.15
BLINK_S = 1.5
"""A puck that moved while the camera was blind for less than this was most likely flicked."""
DIE_HIDDEN_S = 1.5
"""How long a flicking hand may hide a rolled die before anyone is told to roll first."""
DIE_MISSING_S = 6.0

Event = Proposal | Question


class BillonWatcher(Watcher):
    def __init__(self, board: Board, sighter: Sighter) -> None:
        super().__init__(board, sighter)
        assert isinstance(board.layout, BillonLayout)
        self._layout = layout = board.layout
        self._puck = next((piece for piece in board.pieces if piece.kind == "puck"), ANY_COIN)
        self._tracker = Tracker(layout, self._puck)
        faces = [piece for piece in board.pieces if piece.kind.startswith(PREFIX)]
        colours = {face.kind.removeprefix(PREFIX) for face in faces} | set(layout.pips or ())
        colours &= set(layout.die)
        self._die = (
            Die(sighter, layout.die_tray_mm, faces, colours) if layout.die_tray_mm and colours else None
        )
        self._early_roll: Roll | None = None
        self._waiting_flick: Move | None = None
        """A flick made while the rolled die could not yet be read."""
        self._disagreement: Disagreement | None = None
        self._quiet_t = 0.0
        """When the match last changed, or the puck was last on the move."""
        self._flicks_astray = 0
        self._state: Any = None
        self._t = self._blind_s = 0.0

    def watch(self, scene: Scene, match: Match[Any]) -> Report:
        if scene.interrupted:
            self._blind_s = scene.t - self._t
        tapped = match.state != self._state
        if tapped:
            self._disagreement = self._early_roll = self._waiting_flick = None
            self._quiet_t = scene.t
        if tapped and scene.interrupted and self._die:
            self._die.forget()  # Whatever was rolled unseen has been tapped in.
        events: list[Event] = []
        for step in (self._follow_puck, self._read_die, self._catch_up, self._reconcile):
            if event := step(scene, match):
                events.append(event)
                match = match.after(Report((event,)).actions)
                self._quiet_t = scene.t
        self._state, self._t = match.state, scene.t
        seen = self._tracker.seen
        return Report(tuple(events), self._hint(scene, match), pieces_mm={"puck": seen.at_mm} if seen else {})

    def _follow_puck(self, scene: Scene, match: Match[Any]) -> Event | None:
        state = match.state
        move = self._tracker.follow(scene, state.ball, kick_off=match.depth <= 1)
        if not self._tracker.lies_still:
            self._quiet_t = scene.t
        if move is None or state.awaiting not in ("roll", "flick"):
            return None
        self._waiting_flick = None
        if move.how in (How.FLICKED, How.VANISHED):
            return self._flicked(move, scene, match)
        if dist(move.start.at_mm, move.end.at_mm) < SHORTEST_MM or not self._is_on_spot(
            move.start.at_mm, match
        ):
            return None
        may_be_a_short_flick = move.how is How.JABBED and match.state.awaiting == "flick"
        if self._is_back(move.end.at_mm, match) and not may_be_a_short_flick:
            return None
        may_have_gone_out = as_restart(move.end.at_mm, move.start.at_mm, self._layout) is not None
        if move.how is How.CARRIED and not (may_have_gone_out and match.state.awaiting == "flick"):
            self._disagreement = Disagreement(wording.NOT_A_FLICK, ASK_AFTER_S, move)
            return None
        likely_flick = move.how is How.UNSEEN and move.end.t - move.start.t < BLINK_S
        question = which_is_right(match, move.end, move, likely_flick)
        if not (question and question.answers[0].actions):
            self._disagreement = Disagreement(wording.PUT_HERE, ASK_AFTER_S, move, asked=True)
        return question

    def _flicked(self, move: Move, scene: Scene, match: Match[Any]) -> Event | None:
        ruler = Ruler(scene, self.sighter, self._puck.height_mm or 0)
        from_the_spot = self._is_on_spot(move.start.at_mm, match)
        if match.state.awaiting == "roll":
            if from_the_spot:
                self._disagreement = Disagreement(rulebook.ROLL_FIRST, ASK_AFTER_S, move)
                self._waiting_flick = move
            return None
        if from_the_spot:
            self._disagreement, self._flicks_astray = None, 0
            return judge(move, match, ruler)
        if move.how is How.VANISHED or self._is_on_spot(move.end.at_mm, match):
            return None  # Slid back to its place, or to the player whose turn it is.
        self._flicks_astray += 1
        self._disagreement = Disagreement(wording.PUT_HERE, ASK_AFTER_S, asked=True)
        return does_it_count(match, move, ruler, playing_on=self._flicks_astray > 1)

    def _read_die(self, scene: Scene, match: Match[Any]) -> Event | None:
        rest = self._tracker.rest if self._tracker.lies_still else None
        roll = self._die.watch(scene, rest.at_mm if rest else None) if self._die else None
        roll = roll or self._early_roll
        # The next player may roll before an arm has let the last flick be seen.
        self._early_roll = roll if match.state.awaiting == "flick" and self._tracker.in_flight else None
        if roll is None or match.state.awaiting != "roll":
            return None
        flick = self._waiting_flick
        if flick and max(roll.from_t, roll.landed_after_t) > flick.start.t:
            self._waiting_flick = None  # It did come before the roll.
        sighting = roll.sighting
        evidence = Evidence(roll.from_t, roll.to_t, sighting.at_mm, error_mm=sighting.error_mm)
        colours = [roll.colour]
        if sighting.margin < DOUBTFUL_MARGIN and sighting.runner_up:
            colours.append(sighting.runner_up.removeprefix(PREFIX))
        if len(colours) == 1 and (roll.watched or self._blind_s < BLINK_S):
            return Proposal({"do": "roll", "colour": roll.colour}, evidence)
        answers = [Answer(wording.shows(colour), ({"do": "roll", "colour": colour},)) for colour in colours]
        return Question(wording.WHICH_COLOUR, (*answers, Answer(wording.NO_ROLL)), evidence)

    def _catch_up(self, scene: Scene, match: Match[Any]) -> Event | None:
        """The flicking hand may hide a die that has only just stopped: the flick follows once it is read."""
        if self._waiting_flick is None or match.state.awaiting != "flick":
            return None
        move, self._waiting_flick = self._waiting_flick, None
        return self._flicked(move, scene, match)

    def _reconcile(self, scene: Scene, match: Match[Any]) -> Event | None:
        rest = self._tracker.rest
        if not (rest and self._tracker.lies_still) or match.state.awaiting not in ("roll", "flick"):
            return None
        if self._is_back(rest.at_mm, match):
            self._disagreement = None
            return None
        self._disagreement = self._disagreement or Disagreement(wording.PUT_HERE, RESTART_ASK_AFTER_S)
        disagreement = self._disagreement
        if disagreement.asked or scene.t - self._quiet_t < disagreement.ask_after_s:
            return None
        disagreement.asked = True
        return which_is_right(match, rest, disagreement.move)

    def _hint(self, scene: Scene, match: Match[Any]) -> Hint | None:
        state, tracker = match.state, self._tracker
        taken_t = self._die.taken_t if self._die else None
        die_is_awaited = self._waiting_flick and taken_t and scene.t - self._quiet_t < DIE_HIDDEN_S
        if match.over or tracker.in_flight or die_is_awaited:
            return None
        rest, seen = tracker.rest, tracker.seen
        if rest is None or not self._is_back(rest.at_mm, match):
            say = self._disagreement.say if self._disagreement else wording.PUT_HERE
            if say is wording.PUT_HERE and state.ball == self._layout.centre_mm:
                say = wording.PUT_ON_CENTRE
            settling = seen is None and scene.still_s(state.ball, ON_THE_SPOT_MM) < 1 and not scene.arms.any()
            return None if settling else Hint(say, "puck", state.ball, rest.at_mm if rest else None)
        if scene.t - rest.t > MISSING_S and _lies_bare(scene, rest.at_mm):
            return Hint(wording.PUCK_UNSEEN, "puck", state.ball)
        if state.awaiting == "roll" and taken_t and scene.t - max(taken_t, self._quiet_t) > DIE_MISSING_S:
            return Hint(wording.DIE_UNSEEN)
        return None

    @staticmethod
    def _is_on_spot(at_mm: Point, match: Match[Any]) -> bool:
        return dist(at_mm, match.state.ball) < ON_THE_SPOT_MM

    def _is_back(self, at_mm: Point, match: Match[Any]) -> bool:
        """Near enough to its place, and not pushed into a hole or a goal beside it."""
        ball = match.state.ball
        if dist(at_mm, ball) < SHORTEST_MM:
            return True
        if self._layout.goal_at(at_mm) and not self._layout.goal_at(ball):
            return False
        hole = self._layout.hole_at(at_mm)
        return self._is_on_spot(at_mm, match) and (hole is None or hole.holds(ball))


def _lies_bare(scene: Scene, at_mm: Point) -> bool:
    quiet = scene.still_s(at_mm, ON_THE_SPOT_MM) > MISSING_S and not scene.covered(at_mm, ON_THE_SPOT_MM)
    return quiet and scene.occupied(at_mm, SHORTEST_MM) < 0.5
