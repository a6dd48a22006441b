"""Which of the die's landings are rolls."""

from dataclasses import replace
from math import inf

from vision.games.billon.die import Landing
from vision.games.billon.explanations import CLEAR_LEAD, SURE_LEAD
from vision.games.billon.lying_die import SHORTEST_THROW_S
from vision.games.billon.newcomers import MEMORY_S


class Landings:
    """Holds those that cannot be judged yet."""

    def __init__(self) -> None:
        self.start_afresh()

    def start_afresh(self) -> None:
        self.doubtful: Landing | None = None
        """The die may only have been moved aside or handed over."""
        self._early: Landing | None = None
        """The next player may roll before the referee knows what became of the last flick."""
        self._flicked_t = -inf
        self._rolled: Landing | None = None
        """The one that was taken for the roll, until the puck is moved."""

    @property
    def was_thrown_early(self) -> bool:
        return self._early is not None and self._early.is_a_throw

    def keep_for_later(self, landing: Landing | None, puck_is_away: bool) -> None:
        """Call it in each frame in which no roll is awaited."""
        self._early, self.doubtful = self._latest(landing) if puck_is_away else None, None

    def outdoes_the_roll(self, landing: Landing) -> bool:
        """Whether this may be the true throw, and the one that was called none.

        That one was not sure, or came too shortly before for the die to have been thrown twice. If there was
        not even time to handle the die in between, it may have been read while it tumbled.
        """
        if (rolled := self._rolled) is None:
            return False
        later_s = landing.stop_t - rolled.stop_t
        is_in_doubt = rolled.lead < SURE_LEAD or later_s < MEMORY_S
        least_lead = -CLEAR_LEAD if 0 < later_s < SHORTEST_THROW_S else SURE_LEAD
        if outdoes := is_in_doubt and landing.lead > least_lead:
            self._rolled = landing
        return outdoes

    def forget_before(self, t: float) -> None:
        """The puck left then, so an earlier landing is not the next roll, however late it is read."""
        self._flicked_t, self._rolled = t, None
        self._early = self._latest(None)

    def _latest(self, landing: Landing | None) -> Landing | None:
        """This landing or else the one that is held, unless it is from before the last flick."""
        latest = landing or self._early
        return latest if latest and latest.stop_t >= self._flicked_t else None

    def roll(self, landing: Landing | None) -> Landing | None:
        """Call it in each frame in which a roll is awaited."""
        landing, self._early = self._latest(landing), None
        if landing and landing.is_a_throw:
            self.doubtful, self._rolled = None, landing
            return landing
        if landing:
            self.doubtful = _either(self.doubtful, landing) if self.doubtful else landing
        return None

    def settle(self, flicked: bool, overdue_t: float) -> Landing | None:
        """The doubtful landing, once a flick shows that it was a roll or if it is from before `overdue_t`."""
        landing = self.doubtful
        if not (landing and (flicked or landing.stop_t < overdue_t)):
            return None
        self.doubtful, self._rolled = None, None if flicked else landing
        return replace(landing, lead=inf) if flicked else landing


def _either(first: Landing, second: Landing) -> Landing:
    """One of two may have been a roll. The first stands, unless the second is clearly likelier."""
    likelier = second if second.lead > first.lead + CLEAR_LEAD / 2 else first
    # A finger can hide a pip, but cannot make one symbol look like another.
    was_fiddled_with = second.lead < -CLEAR_LEAD and first.sighting is not None and first.sighting.by_samples
    is_face_sure = likelier.is_face_sure and (was_fiddled_with or not second.turned)
    return replace(likelier, at_mm=second.at_mm, stop_t=second.stop_t, is_face_sure=is_face_sure)
