"""Weighs whether two cards on the table are a new turn, or last turn's that have been disturbed."""

from math import inf

from referee.inputs import Json
from vision.games.striker.laid_card import LaidCard
from vision.games.striker.laid_cards import Pair
from vision.games.striker.moment import Moment
from vision.games.striker.odds import DECISIVE, FAIR, SLIGHT
from vision.games.striker.timing import AT_ONCE_S
from vision.reports import Evidence

REFILL: Json = {"do": "correct", "refill": True}


def action_of(pair: Pair) -> Json:
    return {"do": "cards", **{side: card.face for side, card in pair.items()}}


def first_shown_t(pair: Pair) -> float:
    return min(card.shown_t for card in pair.values())


def evidence_of(now: Moment, pair: Pair) -> Evidence:
    first = min(pair.values(), key=lambda card: card.shown_t).evidence(now.t)
    return Evidence(first.from_t, now.t, pair[now.state.defender].sighting.at_mm, (), first.error_mm)


def doubt_of(now: Moment, pair: Pair) -> float:
    """What speaks against a turn. A card that looks old is excused by the clock and by its partner.

    Under a slight doubt the pair is called, and up to a strong one it is asked about.
    """
    first, second = pair.values()
    in_step = are_in_step(pair)

    def cost(card: LaidCard, partner: LaidCard) -> float:
        company = in_step * (SLIGHT if partner.oldness else DECISIVE)
        may_be_laid_aside = FAIR * (card.strayed and not in_step)
        return max(card.oldness - FAIR * follows_the_clock(now, card) - company, 0) + may_be_laid_aside

    return cost(first, second) + cost(second, first)


def follows_the_clock(now: Moment, card: LaidCard) -> bool:
    return now.clock_went_on and now.table.time.arrival.to_t < card.shown_t


def are_in_step(pair: Pair) -> bool:
    """Whether the two may have been laid at once."""
    first, second = sorted(pair.values(), key=lambda card: card.shown_t)
    came_t = second.arrival.absent_t if second.unshown_t > -inf else second.shown_t
    return came_t - first.shown_t < AT_ONCE_S


def is_complete(now: Moment, pair: Pair) -> bool:
    """Unless two new cards came at once, the later one's true partner may be on its way down, or unread."""
    are_new = all(card.oldness <= FAIR * follows_the_clock(now, card) for card in pair.values())
    return (are_new and are_in_step(pair)) or now.t - max(c.shown_t for c in pair.values()) > AT_ONCE_S
