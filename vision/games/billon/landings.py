"""Which of the die's landings are rolls."""

from dataclasses import dataclass, replace
from math import dist, inf

from vision.games.billon.die import USUAL_SIDE_MM, Landing
from vision.games.billon.newcomers import Arrival
from vision.games.billon.weighing import BLINK_S


@dataclass(frozen=True)
class RolledDie:
    landing: Landing
    is_sure: bool


class Landings:
    """Holds those that cannot be judged yet."""

    def __init__(self) -> None:
        self.doubtful: Landing | None = None
        """The die may only have been moved aside or handed over."""
        self._early: Landing | None = None
        """The next player may roll before the referee knows what became of the last flick."""
        self._flicked_t = -inf

    @property
    def was_thrown_early(self) -> bool:
        return self._early is not None and self._early.arrival is Arrival.THROWN

    def keep_for_later(self, landing: Landing | None, puck_is_away: bool) -> None:
        """Call it in each frame in which no roll is awaited."""
        self._early, self.doubtful = self._latest(landing) if puck_is_away else None, None

    def forget_before(self, t: float) -> None:
        """The puck left then, so an earlier landing is not the next roll, however late it is read."""
        self._flicked_t = t
        self._early = self._latest(None)

    def _latest(self, landing: Landing | None) -> Landing | None:
        """This landing or else the one that is held, unless it is from before the last flick."""
        latest = landing or self._early
        return latest if latest and latest.stop_t >= self._flicked_t else None

    def roll(self, landing: Landing | None, blind_s: float) -> RolledDie | None:
        """Call it in each frame in which a roll is awaited. `blind_s` is the latest gap between frames."""
        landing, self._early = self._latest(landing), None
        if landing is None:
            return None
        is_thrown = landing.arrival is Arrival.THROWN
        if is_thrown or (landing.turned and landing.arrival is Arrival.UNWATCHED):
            self.doubtful = None
            return RolledDie(landing, is_thrown or blind_s < BLINK_S)
        first = self.doubtful
        if first and (not landing.turned or dist(first.at_mm, landing.at_mm) < USUAL_SIDE_MM):
            # It has been moved aside or fiddled with since. The first face stands.
            landing = replace(first, at_mm=landing.at_mm, stop_t=landing.stop_t)
        self.doubtful = landing
        return None

    def settle(self, flicked: bool, overdue_t: float) -> RolledDie | None:
        """A flick shows that a doubtful landing was a roll. One from before `overdue_t` is asked about."""
        landing = self.doubtful
        if not (landing and (flicked or landing.stop_t < overdue_t)):
            return None
        self.doubtful = None
        return RolledDie(landing, flicked)
