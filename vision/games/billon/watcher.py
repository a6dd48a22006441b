"""Sets what the puck and the die did against what the referee awaits."""

from functools import partial
from math import dist, inf
from typing import Any

from referee.billon import rulebook
from referee.billon.layout import BillonLayout
from referee.board import Board, Piece
from referee.geometry import Point
from referee.match import Match
from vision.games.billon import wording
from vision.games.billon.die import PREFIX, DieReader
from vision.games.billon.disagreement import (
    Disagreement,
    as_restart,
    does_it_count,
    is_back,
    is_on_the_spot,
    where_is_it,
    which_is_right,
)
from vision.games.billon.landings import Landings
from vision.games.billon.lull import Lull
from vision.games.billon.moves import GONE_S, SHORTEST_MM, Move
from vision.games.billon.pitch import ON_THE_SPOT_MM, REACH_MM
from vision.games.billon.readings import is_close, judge
from vision.games.billon.rolls import judge_roll, where_is_the_die, which_roll_was_missed, which_throw_counts
from vision.games.billon.tracker import Tracker
from vision.games.billon.tripwire import Tripwire
from vision.reports import Frame, Hint, Proposal, Question, Report
from vision.scene import Scene, Watcher
from vision.sighting import Sighter

ANY_COIN = Piece(kind="puck", diameter_mm=22, height_mm=2)
"""For a board that names no puck."""
DIE_HIDDEN_S = 1.5
"""How long a flicking hand may hide a rolled die before anyone is told to roll first."""
ROLLING_INTERVAL_S, IDLE_INTERVAL_S = 0.045, 0.115
"""Twenty frames a second are enough to time a die's stop, and eight while nothing is about to stop."""

Event = Proposal | Question


class BillonWatcher(Watcher):
    def __init__(self, board: Board, sighter: Sighter) -> None:
        super().__init__(board, sighter)
        assert isinstance(board.layout, BillonLayout)
        self._layout = layout = board.layout
        puck = next((piece for piece in board.pieces if piece.kind == "puck"), ANY_COIN)
        self._tracker = Tracker(layout.pitch_mm, puck)
        faces = [piece for piece in board.pieces if piece.kind.startswith(PREFIX)]
        colours = {face.kind.removeprefix(PREFIX) for face in faces} | set(layout.pips or ())
        colours &= set(layout.die)
        self._die = DieReader(sighter, faces, colours) if colours else None
        self._landings = Landings()
        self._waiting_flicks: list[Move] = []
        """Those made while no roll had been read, each from where the one before stopped."""
        self._disagreement: Disagreement | None = None
        self._lay_mm: Point | None = None
        """Where the puck was first seen in place since the match last changed."""
        self._lull = Lull(self._tracker)
        self._tripwire: Tripwire | None = None
        self._flicks_astray = 0
        self._in_order = False
        self._state: Any = None
        self._asked_for_die_t: float | None = None
        """When the die that was last asked for had been taken."""

    def watch(self, scene: Scene, match: Match[Any]) -> Report:
        if scene.interrupted:
            self._lull.played_t = scene.t
        if match.state != self._state:
            self._start_afresh(scene)
        self._lull.note_hands(scene, match)
        events: list[Event] = []
        for step in (self._follow_puck, self._read_die, self._catch_up, self._reconcile, self._miss_die):
            if event := step(scene, match):
                events.append(event)
                ball, match = match.state.ball, match.after(event.guess)
                self._lull.played_t = self._lull.played_t if match.state.ball == ball else scene.t
        if events or self._lay_mm is None:
            rest = self._tracker.rest
            self._lay_mm = rest.at_mm if rest and is_back(rest.at_mm, match) else None
        self._state = match.state
        self._set_the_pace(scene, match)
        if not (events or self.needs_every_frame or self._die_is_rolling(match)):
            self._tracker.study(scene)
        self._in_order = self._disagreement is None and (self._in_order or self._lies_in_place(match))
        hint, pieces_mm = self._hint(scene, match), self._pieces_mm(match)
        return Report(tuple(events), hint, pieces_mm=pieces_mm, in_order=self._in_order)

    def _lies_in_place(self, match: Match[Any]) -> bool:
        rest = self._tracker.rest
        return rest is not None and self._tracker.lies_still and is_back(rest.at_mm, match)

    def _is_nudged(self) -> bool:
        """A short move is let pass. It was a flick after all if the players then throw the die."""
        rest = self._tracker.rest
        return bool(rest and self._lay_mm and dist(rest.at_mm, self._lay_mm) > SHORTEST_MM)

    def _pieces_mm(self, match: Match[Any]) -> dict[str, Point]:
        """The die is of interest only while the table is being laid."""
        seen = self._tracker.seen
        die_mm = self._die.at_mm if self._die and match.state.awaiting == "start" else None
        return {name: at_mm for name, at_mm in (("puck", seen and seen.at_mm), ("die", die_mm)) if at_mm}

    def is_urgent(self, frame: Frame) -> bool:
        if self._tripwire is None:
            return self.needs_every_frame
        if not (is_tripped := self._tripwire.is_tripped_by(frame)):
            self._tracker.still_rests(self._tripwire.undisturbed_t)
        return is_tripped

    def _set_the_pace(self, scene: Scene, match: Match[Any]) -> None:
        """Only a sliding puck is too quick for a slower pace. One that rests needs just a glance."""
        is_due = self._flick_is_due(match)
        self._tripwire = self._tracker.tripwire(scene) if is_due else None
        self.glances = self._tripwire is not None
        self.needs_every_frame = is_due and self._may_be_sliding(scene, match)
        self.slow_interval_s = ROLLING_INTERVAL_S if self._die_is_rolling(match) else IDLE_INTERVAL_S

    def _die_is_rolling(self, match: Match[Any]) -> bool:
        return match.state.awaiting == "roll" and self._die is not None and self._die.at_mm is None

    def _flick_is_due(self, match: Match[Any]) -> bool:
        return match.state.awaiting == "flick" or self._landings.doubtful is not None

    def _may_be_sliding(self, scene: Scene, match: Match[Any]) -> bool:
        """Now or in the next frame."""
        if (seen := self._tracker.seen) is None:
            return False
        is_sliding = not self._tracker.lies_still and scene.t - seen.t < GONE_S
        return is_sliding or (is_on_the_spot(seen.at_mm, match) and scene.covered(seen.at_mm, REACH_MM))

    def _start_afresh(self, scene: Scene) -> None:
        """Someone has tapped, and so has dealt with whatever was pending."""
        self._disagreement, self._lay_mm, self._landings = None, None, Landings()
        self._waiting_flicks, self._lull.played_t = [], scene.t
        if scene.interrupted and self._die:
            self._die.forget()

    def _follow_puck(self, scene: Scene, match: Match[Any]) -> Event | None:
        die_mm = self._die.shown_mm(scene.t) if self._die else None
        move = self._tracker.follow(scene, match.state.ball, die_mm)
        if move is None or match.state.awaiting not in ("roll", "flick"):
            return None
        earlier, self._waiting_flicks = self._waiting_flicks, []
        self._lull.played_t = scene.t if move.rest else max(self._lull.played_t, move.best.left_t)
        if match.state.awaiting == "flick":
            self._landings.forget_before(move.best.left_t)
            return self._moved(scene, move, match)
        self._wait_for_the_roll(self._tracker.gauged(scene, move) if move.flicks else move, earlier, match)
        return None

    def _wait_for_the_roll(self, move: Move, earlier: list[Move], match: Match[Any]) -> None:
        self._lull.is_ruled_on = False
        from_the_spot, ball = is_on_the_spot(move.start.at_mm, match), match.state.ball
        was_put_back = move.rest and dist(move.rest.at_mm, ball) < dist(move.start.at_mm, ball)
        if earlier and move.flicks and not (move.rest and was_put_back and is_back(move.rest.at_mm, match)):
            self._waiting_flicks = [*earlier, move]
        elif from_the_spot and not was_put_back:
            self._disagreement = Disagreement(
                rulebook.ROLL_FIRST if move.best.how.is_a_flick else wording.PUT_HERE, move
            )
            self._waiting_flicks = [move] if move.flicks else []

    def _moved(self, scene: Scene, move: Move, match: Match[Any]) -> Event | None:
        """For a match that awaits a flick."""
        self._lull.is_ruled_on = True
        if move.flicks and is_close(move, match):
            move = self._tracker.gauged(scene, move)
        if move.is_surely_a_flick or move.rest is None:
            return self._flicked(move, match)
        if not is_on_the_spot(move.start.at_mm, match):
            return None
        may_have_been_out = as_restart(move.rest.at_mm, move.start.at_mm, self._layout) is not None
        if is_back(move.rest.at_mm, match) and not (move.flicks or may_have_been_out):
            return None
        if not (move.may_be_a_flick or may_have_been_out):
            self._disagreement = Disagreement(wording.NOT_A_FLICK, move)
            return None
        question = which_is_right(match, move.rest, move)
        self._disagreement = None if question.guess else Disagreement(wording.PUT_HERE, move, move.rest.at_mm)
        return question

    def _flicked(self, move: Move, match: Match[Any]) -> Event | None:
        if is_back(move.start.at_mm, match):
            self._disagreement, self._flicks_astray = None, 0
            self._lull.flicked_to_mm = move.rest.at_mm if move.rest else None
            return judge(move, match)
        if move.rest is None or is_on_the_spot(move.rest.at_mm, match):
            return None  # Slid back to its place, or to the player whose turn it is.
        self._flicks_astray += 1
        self._disagreement = Disagreement(wording.PUT_HERE, asked_mm=move.rest.at_mm)
        return does_it_count(match, move, playing_on=self._flicks_astray > 1)

    def _read_die(self, scene: Scene, match: Match[Any]) -> Event | None:
        if self._die is None:
            return None
        # A reading takes as long as several frames, and would lose a slide or hold up a call.
        in_a_hurry = self._lull.played_t == scene.t or (
            self._flick_is_due(match) and self._may_be_sliding(scene, match)
        )
        landing = self._die.watch(scene, partial(self._tracker.is_puck, scene), in_a_hurry)
        if match.state.awaiting != "roll":
            puck_is_away = self._is_nudged() or not self._lies_in_place(match)
            self._landings.keep_for_later(landing, puck_is_away)
            if landing and not puck_is_away and self._landings.outdoes_the_roll(landing):
                return which_throw_counts(landing, match.state.colour)
            return None
        flicks, roll = self._waiting_flicks, self._landings.roll(landing)
        if not roll and self._die.at_mm:
            roll = self._landings.settle(bool(flicks), self._lull.flick_overdue_t(scene))
        if roll and flicks and flicks[0].best.left_t < roll.left_t:
            self._waiting_flicks = []  # The flick did come before the roll.
        return judge_roll(roll, self._layout.die) if roll else None

    def _miss_die(self, scene: Scene, match: Match[Any]) -> Event | None:
        """Asks, once, for a die that was thrown and has not been found. A flick brings another question."""
        if self._die is None or match.state.awaiting != "roll" or self._disagreement:
            return None
        lost_t = self._die.lost_t(self._lull.played_t)  # What flew before that may have been the puck.
        if self._die.taken_t == self._asked_for_die_t or lost_t >= self._lull.flick_overdue_t(scene):
            return None
        self._asked_for_die_t = self._die.taken_t
        return where_is_the_die(lost_t, self._layout.die)

    def _catch_up(self, scene: Scene, match: Match[Any]) -> Event | None:
        """The flicking hand may hide a die that has only just stopped: the flick follows once it is read."""
        if not self._waiting_flicks or match.state.awaiting != "flick":
            return None
        return self._moved(scene, self._waiting_flicks.pop(0), match)

    def _reconcile(self, scene: Scene, match: Match[Any]) -> Event | None:
        """Asks, once, about a table at rest that differs from the referee's state."""
        tracker, rest = self._tracker, self._tracker.rest
        if match.state.awaiting not in ("roll", "flick"):
            return None
        in_place = rest is not None and is_back(rest.at_mm, match)
        if rest and self._lies_in_place(match):
            self._disagreement = None
            is_missed = self._is_nudged() and self._landings.was_thrown_early
            return which_is_right(match, rest, None, has_rolled=True) if is_missed else None
        is_amiss = tracker.has_vanished(scene) if in_place else self._lull.puck_rests(scene)
        if not (is_amiss or self._waiting_flicks):
            return None
        disagreement = self._disagreement = self._disagreement or Disagreement(wording.PUT_HERE)
        is_overdue = self._lull.is_puck_overdue(scene, rest.t if rest and in_place else -inf, match)
        has_rolled = (
            tracker.lies_still and match.state.awaiting == "flick" and self._landings.was_thrown_early
        )
        at_mm = rest.at_mm if rest else disagreement.asked_mm or match.state.ball
        if disagreement.was_asked(at_mm) or not (has_rolled or is_overdue):
            return None
        disagreement.asked_mm = at_mm
        if self._waiting_flicks:
            return which_roll_was_missed(self._waiting_flicks, match)
        assert rest
        return (
            where_is_it(match, rest, scene.t, tracker.likeliest)
            if in_place
            else which_is_right(match, rest, disagreement.move, has_rolled)
        )

    def _hint(self, scene: Scene, match: Match[Any]) -> Hint | None:
        state, tracker, rest = match.state, self._tracker, self._tracker.rest
        taken_t = self._die.taken_t if self._die else None
        die_is_awaited = self._waiting_flicks and taken_t and scene.t - self._lull.played_t < DIE_HIDDEN_S
        if match.over or tracker.in_flight or die_is_awaited:
            return None
        if rest is None or not is_back(rest.at_mm, match):
            say = self._disagreement.say if self._disagreement else wording.PUT_HERE
            if say is wording.PUT_HERE and state.ball == self._layout.centre_mm:
                say = wording.PUT_ON_CENTRE
            still_looking = tracker.puck is None and scene.still_s(state.ball, ON_THE_SPOT_MM) < 1
            return None if still_looking else Hint(say, "puck", state.ball, rest.at_mm if rest else None)
        if tracker.has_vanished(scene):
            return Hint(wording.PUCK_UNSEEN, "puck", state.ball)
        if state.awaiting == "roll" and taken_t and self._lull.has_lasted(scene.t, taken_t):
            return Hint(wording.DIE_UNSEEN)
        return None
