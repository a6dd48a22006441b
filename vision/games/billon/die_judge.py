"""Sets what the die did against what the referee awaits."""

from typing import Any

from referee.match import Match
from vision.games.billon import wording
from vision.games.billon.die import DieReader
from vision.games.billon.landings import Landings
from vision.games.billon.lull import Lull
from vision.games.billon.puck_judge import PuckJudge
from vision.games.billon.rolls import judge_roll, where_is_the_die, which_throw_counts
from vision.reports import Event, Hint
from vision.scene import Scene

DIE_HIDDEN_S = 1.5
"""How long a flicking hand may hide a rolled die before anyone is told to roll first."""


class DieJudge:
    def __init__(self, die: DieReader, lull: Lull, landings: Landings, puck: PuckJudge) -> None:
        self._die, self._lull, self._landings, self._puck = die, lull, landings, puck
        self._asked_for_t: float | None = None
        """When the die that was last asked for had been taken."""

    def follow(self, scene: Scene, match: Match[Any]) -> Event | None:
        """Judges the landing that is read in this frame, or one that has been in doubt."""
        landing, landings = self._die.landing(scene), self._landings
        if match.state.awaiting != "roll":
            puck_is_away = self._puck.has_been_moved or not self._puck.lies_in_place(match)
            landings.keep_for_later(landing, puck_is_away)
            if landing and not puck_is_away and landings.outdoes_the_roll(landing):
                return which_throw_counts(landing, match.state.colour)
            return None
        flicks, roll, taken_t = self._puck.waiting_flicks, landings.roll(landing), self._die.taken_t
        if not roll and landings.doubtful:
            overdue_t = self._lull.flick_overdue_t(scene)
            # A die that has been taken is about to be thrown, or has been put away where it does not show.
            if taken_t is None or taken_t < overdue_t:
                roll = landings.settle(bool(flicks) and taken_t is None, overdue_t)
        if roll and flicks and flicks[0].best.left_t < roll.left_t:
            flicks.clear()  # The flick did come before the roll.
        return judge_roll(roll, match.rules.layout.die) if roll else None

    def miss(self, scene: Scene, match: Match[Any]) -> Event | None:
        """Asks, once, for a die that was thrown and has not been found. A flick brings another question."""
        if match.state.awaiting != "roll" or self._puck.disagreement:
            return None
        lost_t = self._die.lost_t(self._lull.played_t)  # What flew before that may have been the puck.
        if self._die.taken_t == self._asked_for_t or lost_t >= self._lull.flick_overdue_t(scene):
            return None
        self._asked_for_t = self._die.taken_t
        return where_is_the_die(lost_t, match.rules.layout.die)

    def may_lie_hidden(self, t: float) -> bool:
        """Whether the hand that has just flicked the puck may be over a die that was rolled first."""
        is_fresh = t - self._lull.played_t < DIE_HIDDEN_S
        return bool(self._puck.waiting_flicks) and self._die.taken_t is not None and is_fresh

    def hint(self, t: float, match: Match[Any]) -> Hint | None:
        taken_t = self._die.taken_t
        is_missed = match.state.awaiting == "roll" and taken_t and self._lull.has_lasted(t, taken_t)
        return Hint(wording.DIE_UNSEEN) if is_missed else None
