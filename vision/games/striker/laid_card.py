"""One card on the table: what it is, when it came, and whether it has been counted."""

from dataclasses import dataclass
from enum import IntEnum
from math import inf

import cv2
import numpy as np

from referee.geometry import Side
from vision.games.striker.artwork import DetailHistory, DetailView, Imprint, outline_mm
from vision.games.striker.timing import UNSEEN_HAND_S
from vision.reports import Evidence
from vision.sighting import Sighting

BACK = "back"
SUPER_SHOT = "super_shot"
AIMS = ("left", "centre", "right")

DOUBTFUL_MARGIN = 0.25
"""A card that beats the next kind by less may be that kind. 99 of 100 readings have twice as much."""
IN_PLAIN_SIGHT = 0.35
"""A place is in plain sight while hands and movement cover less than this share of it."""


class Age(IntEnum):
    SPENT = 0
    """Counted, and not touched since."""
    TOUCHED = 1
    """Counted; but a hand has been there, and may have laid its twin exactly on top."""
    SHIFTED = 2
    """The face of a counted card in another position: pushed, or its twin."""
    NEW = 3


@dataclass(frozen=True)
class CardTiming:
    """A card came between two moments."""

    absent_t: float
    """When its place was last seen without it. Minus infinity if it never was."""
    shown_t: float
    """From when it showed there."""
    handled: bool = True
    """A hand was there in between, or may have been. Otherwise the card can only have slid."""
    from_the_start: bool = False
    """It lay there when watching began."""

    @classmethod
    def of(cls, imprint: Imprint, history: DetailHistory) -> "CardTiming":
        """Looks back, so that it does not matter how long the card had to wait to be read."""
        shown_t, unbroken, handled, later_t = history.views[-1].t, True, False, history.views[-1].t
        for view in reversed(history.views):
            handled = handled or imprint.share_of(view, view.hands) > 0 or later_t - view.t > UNSEEN_HAND_S
            later_t = view.t
            if imprint.shows_in(view):
                shown_t = view.t if unbroken else shown_t
            elif is_in_plain_sight(imprint, view):
                return cls(view.t, shown_t, handled)
            else:
                unbroken = False
        oldest = history.views[0]
        return cls(-inf, shown_t, from_the_start=oldest.t == history.began_t and imprint.shows_in(oldest))


def is_in_plain_sight(imprint: Imprint, view: DetailView) -> bool:
    return imprint.share_of(view, view.hands) + imprint.share_of(view, view.unsettled) < IN_PLAIN_SIGHT


@dataclass(eq=False)
class LaidCard:
    sighting: Sighting
    imprint: Imprint
    arrival: CardTiming
    seen_t: float
    """When it last showed."""
    side_costs: dict[Side, float]
    """How unlikely it is to be each side's, in the units of `card_odds`."""
    strayed: bool
    """It lies far from where cards are played."""
    age: Age = Age.NEW
    shown: bool = True
    hidden: bool = False
    """A hand or a movement is in the way. If neither shown nor hidden, it has something else on it."""
    turned_t: float | None = None
    """If it lay face down first: when its back was last seen."""
    put_away: bool = False
    """It seems to have been laid aside, not played."""
    may_have_lain_unseen: bool = False
    """When it seemed absent, it had just shown, or its place was burnt out or held something unread."""

    @property
    def face(self) -> str:
        return self.sighting.kind.removeprefix("card:")

    @property
    def faces(self) -> tuple[str, ...]:
        """What it may be, the likelier first."""
        rival = self.sighting.runner_up if self.sighting.margin < DOUBTFUL_MARGIN else None
        return (self.face, rival.removeprefix("card:")) if rival else (self.face,)

    @property
    def is_play_card(self) -> bool:
        return self.face not in (BACK, SUPER_SHOT, *AIMS)

    @property
    def side(self) -> Side:
        """Whose it most likely is."""
        return min(self.side_costs, key=lambda side: self.side_costs[side])

    @property
    def shown_t(self) -> float:
        return self.arrival.shown_t

    @property
    def unshown_t(self) -> float:
        """When its face was last known not to show."""
        return max(self.arrival.absent_t, self.turned_t or -inf)

    def lies_as(self, other: "LaidCard", leeway: float = 1) -> bool:
        """Whether no corner is farther from where it was than the two readings' errors explain."""
        ours, theirs = (outline_mm(card.sighting) for card in (self, other))
        # Many cards look the same either way up.
        shift_mm = min(np.hypot(*(np.roll(ours, half, 0) - theirs).T).max() for half in (0, 2))
        return bool(shift_mm < leeway * (self.sighting.error_mm + other.sighting.error_mm))

    def found_again_as(self, card: "LaidCard") -> "LaidCard":
        """Takes over a later reading of itself, and keeps the time at which it first came."""
        if card.face == self.face or card.sighting.margin > self.sighting.margin:
            self.sighting = card.sighting
        self.imprint, self.seen_t, self.shown, self.hidden = card.imprint, card.seen_t, True, False
        self.side_costs, self.strayed, self.age = card.side_costs, card.strayed, max(self.age, Age.TOUCHED)
        return self

    def overlaps(self, other: "LaidCard") -> bool:
        ours, theirs = (outline_mm(card.sighting).astype(np.float32) for card in (self, other))
        return cv2.intersectConvexConvex(ours, theirs)[0] > 0

    def evidence(self, t: float) -> Evidence:
        """For the replay of its coming, up to now."""
        from_t = self.unshown_t if self.unshown_t > -inf else self.shown_t
        return Evidence(from_t, t, self.sighting.at_mm, (), self.sighting.error_mm)
