"""Cards that lay as if played and got no ruling. They are asked about, even after they have gone."""

from collections.abc import Container
from functools import partial
from math import inf

from referee.geometry import other
from vision.games.striker import wording as say
from vision.games.striker.differences import Difference
from vision.games.striker.laid_card import BACK, Age, LaidCard
from vision.games.striker.laid_cards import Pair
from vision.games.striker.moment import Moment
from vision.games.striker.odds import STRONG
from vision.games.striker.timing import AT_ONCE_S
from vision.games.striker.turns import REFILL, action_of, doubt_of, evidence_of, first_shown_t
from vision.reports import Answer, Evidence, Question


class UncountedCards:
    def __init__(self) -> None:
        self._asked_t = -inf

    def difference(self, now: Moment, refused: Container[LaidCard], next_pair: Pair) -> Difference | None:
        """With a `next_pair`, which is about to be ruled on, only of the cards that came before it."""
        laid, until_t = now.table.cards, first_shown_t(next_pair) - AT_ONCE_S if next_pair else inf
        cards = [card for card in laid.uncounted if card.shown_t < until_t and card not in refused]
        # A card that only flashed by was on its way somewhere else.
        cards = [c for c in cards if c.shown or max(c.seen_t, c.hidden_t) - c.shown_t > AT_ONCE_S]
        if not cards or (since_t := cards[-1].shown_t) < max(self._asked_t, now.table.doubted_t):
            return None
        touched = [card for card in laid.in_play if card.is_play_card and card.age == Age.TOUCHED]
        for _, pair in laid.pairs(cards if next_pair else cards + touched)[:1]:
            if doubt_of(now, pair) <= STRONG and now.allows(action_of(pair)):
                return Difference("cards", since_t, explain=partial(self._ask_of_pair, now, pair, next_pair))
        card = next((card for card in reversed(cards) if card.age == Age.NEW and not card.strayed), None)
        if card is None or now.new_cards(BACK):
            return None
        is_over = bool(next_pair) or not card.in_play
        may_be_coming = not is_over and laid.frames_seen_t < now.t
        explain = partial(self._ask_of_one, now, card, is_over)
        return Difference("cards", since_t, explain=explain, is_sure=not may_be_coming)

    def _ask_of_pair(self, now: Moment, pair: Pair, next_pair: Pair) -> Question | None:
        self._asked_t = now.t
        return ask_if_they_count(now, pair, sparing=next_pair.values())

    def _ask_of_one(self, now: Moment, card: LaidCard, is_over: bool) -> Question:
        self._asked_t = now.t
        return _ask_if_it_was_a_turn(now, card) if is_over else _ask_for_other_card(now, card)


def ask_if_they_count(now: Moment, pair: Pair, sparing: Container[LaidCard] = ()) -> Question | None:
    """Where only one of the two is surely new, its true partner may lie unread, so all are offered."""
    action = action_of(pair)
    actions = (action,) if now.allows(action) else (REFILL, action)
    if not now.allows(*actions):
        return None
    sure = [(side, card.face) for side, card in pair.items() if card.age == Age.NEW]
    others = now.cards_with(*sure[0]) if len(sure) == 1 else []
    now.table.cards.spend(pair, sparing)
    answers = (
        Answer(say.cards(action), actions),
        *(Answer(say.cards(one), (one,)) for one in others if one != action),
        Answer(say.NO_NEW_CARDS),
    )
    return Question(say.DO_CARDS_COUNT, answers, evidence_of(now, pair))


def _ask_for_other_card(now: Moment, card: LaidCard) -> Question:
    """The guess is the likeliest card if something unreadable lies there, and else that it is to come."""
    cards, side = now.table.cards, other(card.side)
    answers = tuple(Answer(say.CARDS[one[side]], (one,)) for one in now.cards_with(card.side, card.face))
    patches = (patch for patch in cards.unreadable if patch.since_t > now.table.ruled_t)
    if answers and (patch := next((patch for patch in patches if cards.side_at(patch.at_mm) == side), None)):
        cards.spend()
        now.table.cards_guessed = True
        seen = Evidence(card.evidence(now.t).from_t, now.t, patch.at_mm)
        return Question(say.which_card(side), (*answers, Answer(say.LAY_IT_AGAIN)), seen)
    return Question(say.which_card(side), (Answer(say.NOT_LAID_YET), *answers), card.evidence(now.t))


def _ask_if_it_was_a_turn(now: Moment, card: LaidCard) -> Question:
    """One card came and went. Its partner may have been hidden all the while."""
    turns = (Answer(say.cards(one), (one,)) for one in now.cards_with(card.side, card.face))
    return Question(say.TURN_UNSEEN, (Answer(say.NO_TURN), *turns), card.evidence(now.t))
