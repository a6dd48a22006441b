"""Weighs a throw of the die against a hand's moving it, and against its having lain there all along.

Each clue gives how often it shows in each of the three. Those of `Arrival` were counted on 1,150
simulated readings, three in four with hovering hands; the rest are estimates.
"""

from enum import Enum, auto
from math import log
from typing import NamedTuple

import numpy as np


class Arrival(Enum):
    """What was seen as the die came to rest."""

    ALONE = auto()
    """Nothing else moved near it."""
    TUMBLING = auto()
    """Something else did, but a moment earlier it was seen on its way, clear of any hand."""
    AMID_MOVEMENT = auto()
    """Something moved beside it: a hand that does not show, one that passed by, or the light."""
    AT_AN_ARM = auto()
    """It came out from under a palm or a forearm, or from beside a hand, which may be anyone's."""
    AT_FINGERTIPS = auto()
    """They left it: it was put down, or it rolled under a finger that was pointing."""
    UNWATCHED = auto()
    """It lay there when the camera found the board."""

    @property
    def seems_thrown(self) -> bool:
        return self in (Arrival.ALONE, Arrival.TUMBLING)

    @property
    def is_at_a_hand(self) -> bool:
        return self in (Arrival.AT_AN_ARM, Arrival.AT_FINGERTIPS)


class Absence(Enum):
    """How surely the die has been away from where it was last read."""

    AWAY = auto()
    BACK = auto()
    """Its place seemed bare, and it lies there again: a throw in a tray, or fingers that did not show."""
    SHIFTED = auto()
    """It lies a little way off, but may have lain there before a bump of the table, or this is its side."""
    STIRRED = auto()
    """It lies where it did, or got to its new place sooner than a throw would."""


class Shares(NamedTuple):
    thrown: float
    handled: float
    """Moved aside, handed over or fiddled with."""
    stayed: float
    """At most knocked, or read anew in another light."""


WHILE_A_ROLL_IS_AWAITED = Shares(1, 0.15, 0.06)
BY_ARRIVAL = {
    Arrival.ALONE: Shares(0.76, 0.03, 0.3),
    Arrival.TUMBLING: Shares(0.1, 0.016, 0.05),
    Arrival.AMID_MOVEMENT: Shares(0.03, 0.04, 0.15),
    Arrival.AT_AN_ARM: Shares(0.08, 0.18, 0.3),
    Arrival.AT_FINGERTIPS: Shares(0.03, 0.72, 0.2),
    Arrival.UNWATCHED: Shares(0.3, 1, 1),
}
BY_ABSENCE = {
    Absence.AWAY: Shares(0.98, 0.75, 0.02),
    Absence.BACK: Shares(0.1, 0.3, 0.02),
    Absence.SHIFTED: Shares(0.01, 0.05, 0.08),
    Absence.STIRRED: Shares(0.001, 0.2, 0.9),
}
BY_TURNING = {True: Shares(5 / 6, 0.4, 0.05), False: Shares(1 / 6, 0.6, 0.95), None: Shares(1, 1, 1)}
"""By whether it shows another face than before, if that is known."""
THROWN_LEAD = log(6)
"""A throw with this lead is called. A flick needs more, but a true throw that follows shows this error up."""


def lead_of_a_throw(arrival: Arrival, absence: Absence, turned: bool | None) -> float:
    """The logarithm of its odds against the likelier of the other two."""
    clues = WHILE_A_ROLL_IS_AWAITED, BY_ARRIVAL[arrival], BY_ABSENCE[absence], BY_TURNING[turned]
    thrown, *others = np.log(clues).sum(0).tolist()
    return float(thrown - max(others))
