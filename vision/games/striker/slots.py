"""Follows the cards in one side's slot, so that each is counted once."""

from dataclasses import dataclass
from enum import IntEnum
from math import dist, inf

from vision.games.striker.places import UNSEEN, Look, Place
from vision.sighting import Sighting

BACK = "back"
AIMS = ("left", "centre", "right")

DOUBTFUL_MARGIN = 0.15
"""A card that beats the next kind by less may be that kind."""
SAME_SPOT_MM, SAME_ANGLE_DEG = 1.5, 2.0
"""Two looks at a card that has not moved agree this well."""
PICKED_UP_S = 1.0
"""A card that is back in its slot sooner may only have been picked up, or turned over in the hand."""
LONG_HIDDEN_S = 1.5
"""Long enough to show a card and take it away."""
PILE_KEPT = 4


class Age(IntEnum):
    SPENT = 0
    """Counted, and not touched since."""
    TOUCHED = 1
    """Counted; but a hand has been there, and may have laid its twin exactly on top."""
    SHIFTED = 2
    """The face of a counted card in another position: pushed, or its twin."""
    NEW = 3


@dataclass(eq=False)
class Laid:
    """A card in a slot."""

    sighting: Sighting
    look: Look
    age: Age
    absent_t: float
    """When the slot was last seen without it, face up or down."""
    turned: bool = False
    """It lay face down first."""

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
        return self.face not in (BACK, *AIMS)

    def lies_as(self, sighting: Sighting) -> bool:
        turn_deg = (sighting.angle_deg - self.sighting.angle_deg + 90) % 180 - 90
        return dist(sighting.at_mm, self.sighting.at_mm) < SAME_SPOT_MM and abs(turn_deg) < SAME_ANGLE_DEG


class Slot:
    def __init__(self, place: Place) -> None:
        self.place = place
        self.top: Laid | None = None
        self.lost_t = -inf
        """When a card may last have come and gone without being counted."""
        self._pile: list[Laid] = []
        self._taken: Laid | None = None
        self._taken_t = -inf
        self._look = UNSEEN
        self._known_t = -inf
        """When the slot was last seen with nothing unknown in it, before its latest change."""

    @property
    def card(self) -> Laid | None:
        """The top card, while it is in plain sight."""
        return self.top if self.place.clear else None

    @property
    def empty(self) -> bool:
        return self.place.clear and not self.top and not self.place.look.unknown

    def spend(self) -> None:
        if self.top:
            self.top.age = Age.SPENT

    def discard(self) -> None:
        """Both slots were cleared, so a play card that looks like the last one is its twin."""
        if self._taken and self._taken.is_play_card and self._taken.age < Age.NEW:
            self._taken = None

    def follow(self) -> None:
        look, before = self.place.look, self.top
        if look is self._look:
            return
        if not self._look.unknown:
            self._known_t = look.from_t
        self._look = look
        self.top = self._identify(look.found[0], look) if look.found else None
        turned = self.top is not None and self.top.turned
        uncounted = before and before is not self.top and before.age == Age.NEW and not turned
        if not look.first and (uncounted or look.unknown or look.to_t - look.from_t > LONG_HIDDEN_S):
            self.lost_t = look.to_t
        if self.top:
            self._pile = [*(card for card in self._pile if card is not self.top), self.top][-PILE_KEPT:]
        elif not look.unknown and self._pile:
            self._taken, self._taken_t, self._pile = self._pile[-1], look.to_t, []

    def _identify(self, sighting: Sighting, look: Look) -> Laid:
        card = Laid(sighting, look, Age.TOUCHED if look.first else Age.NEW, self._known_t)
        top = self._pile[-1] if self._pile else None
        taken = self._taken if top is None and look.from_t - self._taken_t < PICKED_UP_S else None
        if top and (top.face == card.face or self._misread(top, card)):
            return self._seen_again(top, card)
        uncovered = any(old.face == card.face and old.lies_as(sighting) for old in self._pile[:-1])
        if (last := top or taken) and last.face == BACK and card.face != BACK:
            card.absent_t, card.turned = last.absent_t, True
            self._pile = self._pile[:-1]
        if uncovered or (taken and taken.face == card.face and taken.age < Age.NEW):
            card.age = Age.SHIFTED
        return card

    @staticmethod
    def _misread(top: Laid, card: Laid) -> bool:
        """Whether two readings that differ are of one card."""
        confusable = card.face in top.faces or top.face in card.faces or not card.look.handled
        return BACK not in (top.face, card.face) and confusable and top.lies_as(card.sighting)

    @staticmethod
    def _seen_again(top: Laid, card: Laid) -> Laid:
        if top.age < Age.NEW and card.look.handled:
            age = Age.TOUCHED if top.lies_as(card.sighting) else Age.SHIFTED
            if age >= top.age:
                top.age, top.look, top.absent_t = age, card.look, card.absent_t
        if top.face == card.face or card.sighting.margin > top.sighting.margin:
            top.sighting = card.sighting
        return top
