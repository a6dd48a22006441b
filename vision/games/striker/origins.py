"""Weighs where a card that has just been read came from: the player's hand, or somewhere on the table.

Costs are in the units of `card_odds`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from vision.games.striker.laid_card import BACK, Age, LaidCard
from vision.games.striker.timing import TOGETHER_S

STEP = 2.0
"""What one fair sign is worth: a corner that is a whole measuring error from where it was, a card that was
out of sight for a whole movement of the hands, or one that went just as its like came to another place."""
SLID = 2.0
"""With no hand on it, a card shifts by up to this many measuring errors, as when the table is bumped."""
TURNED, MOVED, PLAYED = 2.0, 3.0, 5.0
"""What each explanation costs by itself. A card that the table can account for is seldom a new one."""
DECISIVE = 5.0
"""Against a card being played, if it lies where cards are put away; against its being an old one, if it
has long been out of sight or the table has been cleared."""


class Way(Enum):
    STAYED = auto()
    """It is a known card, found again where it lay."""
    UNNOTICED = auto()
    """It was never read, but is old: it lay there from the start, or its turn was entered without it."""
    TURNED = auto()
    MOVED = auto()
    PLAYED = auto()


@dataclass(frozen=True)
class Origin:
    way: Way
    old: LaidCard | None
    """The known card that it was before."""
    margin: float
    """By how much this beats its having been played just now."""


@dataclass(frozen=True)
class KnownCards:
    lying: Sequence[LaidCard]
    gone: Sequence[LaidCard]
    watched_since_t: float
    """When the board was last found anew. Cards beside it then merge with the table, and only seem to go."""
    counted_alone: LaidCard | None
    """A card whose partner was entered unseen."""

    def origin_of(self, card: LaidCard) -> Origin:
        costs = list(self._explanations(card))
        cost, way, old = min(costs, key=lambda explanation: explanation[0])
        return Origin(way, old, costs[-1][0] - cost)

    def _explanations(self, card: LaidCard) -> Iterator[tuple[float, Way, LaidCard | None]]:
        """In a tie the earlier wins. The last is that it was played."""
        partner = self.counted_alone
        if card.arrival.from_the_start or (partner and partner.shown and partner.side != card.side):
            yield TURNED, Way.UNNOTICED, None
        is_cleared = not any(old.in_play and old.age < Age.NEW for old in self.lying)
        is_aside = card.strayed or card.is_off_board
        for old in sorted((*self.lying, *self.gone), key=lambda old: -old.seen_t):
            has_left = old in self.gone and old.seen_t >= self.watched_since_t
            away = max(card.arrival.absent_t - old.seen_t, 0) / TOGETHER_S if has_left else 0
            if card.face in old.faces:
                # Even if it seemed to have gone: a plain hand over a card looks like bare table.
                shift = card.shift_from(old) / (1 if card.arrival.handled else SLID)
                yield STEP * shift**2 + DECISIVE * away**2 * is_cleared, Way.STAYED, old
            if old.shown or not card.may_be(old.side):
                continue
            absence = min(STEP * away**2, DECISIVE)
            if old.face == BACK != card.face and old.age == Age.NEW:
                yield TURNED + absence, Way.TURNED, old
            elif old.face == card.face and old.age == Age.NEW:
                yield MOVED + absence + DECISIVE * is_aside, Way.MOVED, old
            elif old.face == card.face and card.overlaps(old):
                yield MOVED + absence + DECISIVE * (is_aside + (has_left and is_cleared)), Way.MOVED, old
            elif old.face == card.face != BACK:
                yield MOVED + absence - STEP * has_left, Way.MOVED, old
        yield PLAYED + DECISIVE * is_aside, Way.PLAYED, None
