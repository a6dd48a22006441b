"""Weighs where a card that has just been read came from: the player's hand, or somewhere on the table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from vision.games.striker.laid_card import BACK, Age, LaidCard
from vision.games.striker.odds import DECISIVE, FAIR, STRONG
from vision.games.striker.timing import TOGETHER_S

SLID = 2.0
"""With no hand on it, a card shifts by up to this many measuring errors, as when the table is bumped."""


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
        """Each with its cost; in a tie the earlier wins. A card that the table accounts for is seldom new.

        So being played, which comes last, costs most, and more again where cards are put away. The others
        cost more the longer the old card has been gone, or if the table has been cleared since.
        """
        partner = self.counted_alone
        if card.arrival.from_the_start or (partner and partner.shown and partner.side != card.side):
            yield FAIR, Way.UNNOTICED, None
        cleared = DECISIVE * (not any(old.in_play and old.age < Age.NEW for old in self.lying))
        odd_place = DECISIVE * (card.strayed or card.is_off_board)
        for old in sorted((*self.lying, *self.gone), key=lambda old: -old.seen_t):
            has_left = old in self.gone and old.seen_t >= self.watched_since_t
            away = (max(card.arrival.absent_t - old.seen_t, 0) / TOGETHER_S) ** 2 if has_left else 0
            absence = min(FAIR * away, DECISIVE)
            if card.face in old.faces:
                # Even if it seemed to have gone: a plain hand over a card looks like bare table.
                shift = card.shift_from(old) / (1 if card.arrival.handled else SLID)
                # A buried card shows again only if the pile has changed, and its twin may have been laid.
                yield FAIR * shift**2 + cleared * away, Way.MOVED if old.is_buried else Way.STAYED, old
            if old.shown or not card.may_be(old.side):
                continue
            if old.face == BACK != card.face and old.age == Age.NEW:
                yield FAIR + absence, Way.TURNED, old
            elif old.face == card.face and old.age == Age.NEW:
                yield STRONG + absence + odd_place, Way.MOVED, old
            elif old.face == card.face and card.overlaps(old):
                yield STRONG + absence + odd_place + cleared * has_left, Way.MOVED, old
            elif old.face == card.face != BACK:
                # That one went just as its like came to another place speaks for its having been carried.
                yield STRONG + absence - FAIR * has_left, Way.MOVED, old
        yield DECISIVE + odd_place, Way.PLAYED, None
