"""One card on the table: what it is, when it came, and whether it has been counted."""

from dataclasses import dataclass, replace
from enum import IntEnum
from math import dist, hypot, inf

import cv2
import numpy as np

from referee.geometry import Side
from vision.games.striker.artwork import Imprint, outline_mm
from vision.games.striker.card_timing import CardTiming
from vision.games.striker.odds import DECISIVE, STRONG
from vision.locating.view import Array
from vision.reports import Evidence
from vision.sighting import Sighting
from vision.sighting.patterns import CLOSE

BACK = "back"
SUPER_SHOT = "super_shot"
AIMS = ("left", "centre", "right")

DOUBTFUL_MARGIN = 0.25
"""A card that beats the next kind by less may be that kind. 99 of 100 readings have twice as much."""
UNMOVED = DECISIVE + STRONG
"""What speaks against a twin having been laid exactly on a counted card: more than anything can excuse."""


class Age(IntEnum):
    SPENT = 0
    """Counted, and not touched since."""
    TOUCHED = 1
    """Counted; but a hand has been there, and may have laid its twin exactly on top."""
    SHIFTED = 2
    """The face of a counted card in another position, or over a buried one: that card, or its twin."""
    NEW = 3


@dataclass(eq=False)
class LaidCard:
    sighting: Sighting
    imprint: Imprint
    arrival: CardTiming
    seen_t: float
    """When it last showed."""
    side_costs: dict[Side, float]
    """How unlikely it is to be each side's, in the units of `odds`."""
    strayed: bool
    """It lies far from where cards are played."""
    is_off_board: bool
    pictured_px: Array
    """Its corners in the camera's picture. Off the board, that is where it stays if the board is moved."""
    age: Age = Age.NEW
    moved_margin: float = 0
    """If it has shifted: by how much a counted card's being moved explains it better than a play."""
    shown: bool = True
    hidden: bool = False
    """A hand or a movement is in the way. If neither shown nor hidden, it has something else on it."""
    hidden_t: float = -inf
    """When it last passed for `hidden` without a break since it showed."""
    is_buried: bool = False
    """A card with another face has been laid on it, and it has not shown since."""
    turned_t: float | None = None
    """If it lay face down first: when its back was last seen."""
    put_away: bool = False
    """It seems to have been laid aside, not played."""

    @property
    def face(self) -> str:
        return self.sighting.kind.removeprefix("card:")

    @property
    def faces(self) -> tuple[str, ...]:
        """What it may be, the likelier first."""
        rival = self.sighting.runner_up if self.sighting.margin < DOUBTFUL_MARGIN else None
        return (self.face, rival.removeprefix("card:")) if rival else (self.face,)

    @property
    def is_sure(self) -> bool:
        """Its pattern matched far better than hands and other print do by chance, as nine cards in ten do."""
        return self.sighting.confidence >= CLOSE

    @property
    def is_play_card(self) -> bool:
        return self.face not in (BACK, SUPER_SHOT, *AIMS)

    @property
    def side(self) -> Side:
        """Whose it most likely is."""
        return min(self.side_costs, key=lambda side: self.side_costs[side])

    def may_be(self, side: Side) -> bool:
        return self.side_costs[side] - self.side_costs[self.side] <= STRONG

    @property
    def in_play(self) -> bool:
        """It has been neither put away nor covered."""
        return (self.shown or self.hidden) and not self.put_away

    @property
    def oldness(self) -> float:
        """What speaks against its being newly played, in the units of `odds`."""
        return {Age.NEW: 0, Age.SHIFTED: self.moved_margin}.get(self.age, UNMOVED)

    @property
    def shown_t(self) -> float:
        return self.arrival.shown_t

    @property
    def unshown_t(self) -> float:
        """When its face was last known not to show."""
        return max(self.arrival.absent_t, self.turned_t or -inf)

    def shift_from(self, old: "LaidCard") -> float:
        """How far any corner is from where it was, as a multiple of the two readings' errors."""
        shift_mm = _farthest(outline_mm(self.sighting), outline_mm(old.sighting))
        if old.is_off_board:
            mm_per_px = hypot(*self.sighting.size_mm) / dist(self.pictured_px[0], self.pictured_px[2])
            shift_mm = min(shift_mm, mm_per_px * _farthest(self.pictured_px, old.pictured_px))
        return shift_mm / (self.sighting.error_mm + old.sighting.error_mm)

    def found_again_as(self, card: "LaidCard") -> "LaidCard":
        """Takes over a later reading of itself, and keeps the time at which it first came."""
        if card.face == self.face or card.sighting.margin > self.sighting.margin:
            self.sighting = card.sighting
        self.imprint, self.seen_t, self.shown, self.hidden = card.imprint, card.seen_t, True, False
        self.side_costs, self.strayed, self.age = card.side_costs, card.strayed, max(self.age, Age.TOUCHED)
        self.is_off_board, self.pictured_px = card.is_off_board, card.pictured_px
        self.arrival = replace(self.arrival, found_again_t=card.shown_t)
        return self

    def overlaps(self, other: "LaidCard") -> bool:
        ours, theirs = (outline_mm(card.sighting).astype(np.float32) for card in (self, other))
        return cv2.intersectConvexConvex(ours, theirs)[0] > 0

    def evidence(self, t: float) -> Evidence:
        """For the replay of its coming, up to now."""
        from_t = self.unshown_t if self.unshown_t > -inf else self.shown_t
        return Evidence(from_t, t, self.sighting.at_mm, (), self.sighting.error_mm)


def _farthest(corners: Array, others: Array) -> float:
    """Many cards look the same either way up."""
    return float(min(np.hypot(*(np.roll(corners, half, 0) - others).T).max() for half in (0, 2)))
