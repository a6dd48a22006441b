"""Sets what the puck did against what the referee awaits."""

from dataclasses import replace
from math import dist, inf
from typing import Any

from referee.billon import rulebook
from referee.geometry import Point
from referee.match import Match
from vision.games.billon import wording
from vision.games.billon.disagreement import (
    Disagreement,
    as_goal,
    as_restart,
    does_it_count,
    is_back,
    is_on_the_spot,
    where_is_it,
    which_is_right,
)
from vision.games.billon.landings import Landings
from vision.games.billon.lull import Lull
from vision.games.billon.moves import SHORTEST_MM, Move
from vision.games.billon.pitch import ON_THE_SPOT_MM
from vision.games.billon.readings import is_close, judge, lead_at_stake
from vision.games.billon.rolls import which_roll_was_missed
from vision.games.billon.tracker import Tracker
from vision.games.billon.trail import Fix
from vision.reports import Event, Hint
from vision.scene import Scene


class PuckJudge:
    def __init__(self, tracker: Tracker, lull: Lull, landings: Landings) -> None:
        self._tracker, self._lull, self._landings = tracker, lull, landings
        self.waiting_flicks: list[Move] = []
        """Those made while no roll had been read, each from where the one before stopped."""
        self.disagreement: Disagreement | None = None
        self._lay_mm: Point | None = None
        """Where the puck was first seen in place since the match last changed."""
        self._has_travelled = False
        """Whether it has been away since then, even if it is back."""
        self._flicks_astray = 0

    def start_afresh(self) -> None:
        self.waiting_flicks, self.disagreement, self._lay_mm = [], None, None
        self._has_travelled = False

    def note_place(self, match: Match[Any], has_changed: bool) -> None:
        """Call it for each frame, with the match as that leaves it."""
        self._has_travelled &= not has_changed
        if has_changed or self._lay_mm is None:
            rest = self._tracker.rest
            self._lay_mm = rest.at_mm if rest and is_back(rest.at_mm, match) else None

    def lies_in_place(self, match: Match[Any]) -> bool:
        rest = self._tracker.rest
        return rest is not None and self._tracker.lies_still and is_back(rest.at_mm, match)

    @property
    def has_been_moved(self) -> bool:
        """Moves that end near the spot are let pass. They were flicks if the players then throw the die."""
        rest = self._tracker.rest
        is_nudged = rest and self._lay_mm and dist(rest.at_mm, self._lay_mm) > SHORTEST_MM
        return self._has_travelled or bool(is_nudged)

    def follow(self, scene: Scene, match: Match[Any]) -> Event | None:
        """Judges the move that ends in this frame, if any."""
        move = self._tracker.ended_move(scene, match.state.ball)
        if move or self._tracker.came_back_t == scene.t:
            self._has_travelled = True
            if self.disagreement:
                self.disagreement.asked_mm = None
        if move is None or match.state.awaiting not in ("roll", "flick"):
            return None
        earlier, self.waiting_flicks = self.waiting_flicks, []
        self._lull.note_move(move, is_ruled_on=match.state.awaiting == "flick")
        if match.state.awaiting == "flick":
            self._landings.forget_before(move.best.left_t)
            return self._moved(scene, move, match)
        self._wait_for_the_roll(self._tracker.gauged(scene, move) if move.flicks else move, earlier, match)
        return None

    def catch_up(self, scene: Scene, match: Match[Any]) -> Event | None:
        """The flicking hand may hide a die that has only just stopped: the flick follows once it is read."""
        if not self.waiting_flicks or match.state.awaiting != "flick":
            return None
        self._lull.is_ruled_on = True
        return self._moved(scene, self.waiting_flicks.pop(0), match)

    def _wait_for_the_roll(self, move: Move, earlier: list[Move], match: Match[Any]) -> None:
        from_the_spot, ball = is_on_the_spot(move.start.at_mm, match), match.state.ball
        was_put_back = move.rest and dist(move.rest.at_mm, ball) < dist(move.start.at_mm, ball)
        if earlier and move.flicks and not (move.rest and was_put_back and is_back(move.rest.at_mm, match)):
            self.waiting_flicks = [*earlier, move]
        elif from_the_spot and not was_put_back:
            say = rulebook.ROLL_FIRST if move.best.how.is_a_flick else wording.PUT_HERE
            self.disagreement = Disagreement(say, move)
            self.waiting_flicks = [move] if move.flicks else []

    def _moved(self, scene: Scene, move: Move, match: Match[Any]) -> Event | None:
        """For a match that awaits a flick."""
        if move.flicks and is_close(move, match):
            move = self._tracker.gauged(scene, move)
        if move.is_surely_a_flick or move.rest is None:
            return self._flicked(move, match)
        if not is_on_the_spot(move.start.at_mm, match):
            return None
        # The puck may have been fetched after a flick that was hidden.
        at_mm, layout = move.rest.at_mm, match.rules.layout
        is_set_to_restart = as_restart(at_mm, move.start.at_mm, layout) or as_goal(at_mm, match)
        if is_back(at_mm, match) and not (move.flicks or is_set_to_restart):
            return None
        is_in_doubt = move.may_be_a_flick or move.lead > -lead_at_stake(move.rest, layout)
        if not (is_in_doubt or is_set_to_restart):
            self.disagreement = Disagreement(wording.NOT_A_FLICK, move)
            return None
        question = which_is_right(match, move.rest, move)
        self.disagreement = None if question.guess else Disagreement(wording.PUT_HERE, move, at_mm)
        return question

    def _flicked(self, move: Move, match: Match[Any]) -> Event | None:
        if is_back(move.start.at_mm, match):
            self.disagreement, self._flicks_astray = None, 0
            self._lull.flicked_to_mm = move.rest.at_mm if move.rest else None
            return judge(move, match)
        # Players who go on from a move that was refused may know that it was a flick.
        was_refused = self.disagreement is not None and self.disagreement.say is wording.NOT_A_FLICK
        if is_on_the_spot(move.rest.at_mm, match) if move.rest else not was_refused:
            return None  # Slid back to its place, or to the player whose turn it is.
        self._flicks_astray += 1
        self.disagreement = Disagreement(wording.PUT_HERE, asked_mm=move.best.path_mm[-1])
        return does_it_count(match, move, playing_on=self._flicks_astray > 1)

    def reconcile(self, scene: Scene, match: Match[Any]) -> Event | None:
        """Asks, once, about a table at rest that differs from the referee's state."""
        tracker, rest = self._tracker, self._tracker.rest
        if match.state.awaiting not in ("roll", "flick"):
            return None
        if rest and self.lies_in_place(match) and not self.waiting_flicks:
            self.disagreement = None
            is_missed = self.has_been_moved and self._landings.was_thrown_early
            return which_is_right(match, rest, None, has_rolled=True) if is_missed else None
        if rest and tracker.has_vanished(scene):
            return self._ask_about_a_missing_puck(scene, match, rest)
        return self._ask_about_a_misplaced_puck(scene, match, rest)

    def _ask_about_a_missing_puck(self, scene: Scene, match: Match[Any], rest: Fix) -> Event | None:
        disagreement, ball = self._open_disagreement(), match.state.ball
        if disagreement.was_asked(ball) or not self._lull.is_puck_overdue(scene, rest.t, match):
            return None
        disagreement.asked_mm = ball
        if self.waiting_flicks:
            return which_roll_was_missed(self.waiting_flicks, match)
        if is_back(rest.at_mm, match):
            return where_is_it(match, rest, scene.t, self._tracker.possible_ends_mm)
        # One that has vanished from a wrong place may have been put back, and played on with, unseen.
        return where_is_it(match, replace(rest, at_mm=ball), scene.t)

    def _ask_about_a_misplaced_puck(self, scene: Scene, match: Match[Any], rest: Fix | None) -> Event | None:
        """Or about flicks that wait for a roll, wherever they have left it."""
        lies_still, in_place = self._tracker.lies_still, rest is not None and is_back(rest.at_mm, match)
        if not (self.waiting_flicks or (not in_place and self._lull.puck_rests(scene))):
            return None
        disagreement = self._open_disagreement()
        hidden_t = rest.t if rest and in_place and not lies_still else -inf
        has_rolled = lies_still and match.state.awaiting == "flick" and self._landings.was_thrown_early
        at_mm = rest.at_mm if rest else disagreement.asked_mm or match.state.ball
        is_due = has_rolled or self._lull.is_puck_overdue(scene, hidden_t, match)
        if disagreement.was_asked(at_mm) or not is_due:
            return None
        disagreement.asked_mm = at_mm
        if self.waiting_flicks:
            return which_roll_was_missed(self.waiting_flicks, match)
        assert rest
        return which_is_right(match, rest, disagreement.move, has_rolled)

    def _open_disagreement(self) -> Disagreement:
        """The one that stands, or else a new one."""
        self.disagreement = self.disagreement or Disagreement(wording.PUT_HERE)
        return self.disagreement

    def hint(self, scene: Scene, match: Match[Any]) -> Hint | None:
        ball, tracker, rest = match.state.ball, self._tracker, self._tracker.rest
        if rest and is_back(rest.at_mm, match):
            return Hint(wording.PUCK_UNSEEN, "puck", ball) if tracker.has_plainly_vanished(scene) else None
        say = self.disagreement.say if self.disagreement else wording.PUT_HERE
        if say is wording.PUT_HERE and ball == match.rules.layout.centre_mm:
            say = wording.PUT_ON_CENTRE
        still_looking = tracker.puck is None and scene.still_s(ball, ON_THE_SPOT_MM) < 1
        return None if still_looking else Hint(say, "puck", ball, rest.at_mm if rest else None)
