"""Rules on the two play cards of a turn: which they are, and whether one was late."""

from functools import partial
from itertools import product

from referee.geometry import SIDES
from referee.inputs import Json
from referee.striker import rulebook as book
from referee.striker.layout import kind_of
from vision.games.striker import wording as say
from vision.games.striker.card_timing import Lag
from vision.games.striker.differences import Difference
from vision.games.striker.laid_card import Age, LaidCard
from vision.games.striker.laid_cards import Pair
from vision.games.striker.moment import Moment
from vision.games.striker.odds import SLIGHT
from vision.games.striker.timing import AT_ONCE_S, IDLE_S
from vision.games.striker.turns import REFILL, action_of, doubt_of, evidence_of, first_shown_t, is_complete
from vision.games.striker.uncounted import UncountedCards, ask_if_they_count
from vision.reports import Answer, Event, Hint, Proposal, Question

LATE_S = 1.05
"""Long enough to see the attacker's card and choose another."""


class PlayCards:
    def __init__(self) -> None:
        self._set_aside: dict[LaidCard, str] = {}
        """A pair that was refused or taken back, with its faces. It waits for one card to be changed."""
        self._uncounted = UncountedCards()

    def set_aside(self, pair: Pair) -> None:
        self._set_aside = {card: card.face for card in pair.values()}
        for card in pair.values():
            card.age = Age.NEW

    def read(self, now: Moment) -> Event | None:
        pair = now.play_cards(Age.TOUCHED)
        if not pair:
            return None
        if self._is_set_aside(pair):
            return self._insisted_on(now, pair)
        is_possible = now.allows(action_of(pair))
        if doubt_of(now, pair) >= SLIGHT or not (is_possible or _are_new(pair)):
            newest = max(pair.values(), key=lambda card: (card.age, card.shown_t))
            likely = newest.age > Age.TOUCHED or now.clock_went_on or newest.arrival.from_the_start
            played = likely and is_possible and _played_out(now, first_shown_t(pair))
            return ask_if_they_count(now, pair) if played else None
        if not is_complete(now, pair):
            return None
        earlier = self._uncounted.difference(now, self._set_aside, next_pair=pair)
        if earlier and (question := earlier.explain()):
            return question
        event = self._rule(now, pair)
        if isinstance(event, Proposal) and not now.allows(event.action):
            self.set_aside(pair)
        else:
            now.table.cards.spend(pair)
        return event

    def difference(self, now: Moment) -> Difference | None:
        """Cards that are uncounted: they were refused, may be no turn, or lack their partner."""
        if now.state.awaiting != "cards":
            return None
        pair = now.play_cards(Age.TOUCHED)
        if not self._is_set_aside(pair):
            return self._uncounted.difference(now, self._set_aside, next_pair={})
        if now.allows(action_of(pair)):
            return None
        since_t = max(card.shown_t for card in pair.values())
        return Difference("cards", since_t, Hint(book.NOT_IN_HAND), partial(_ask_if_refilled, now, pair))

    def _is_set_aside(self, pair: Pair) -> bool:
        return bool(pair) and all(self._set_aside.get(card) == card.face for card in pair.values())

    def _rule(self, now: Moment, pair: Pair) -> Event:
        seen, lag = evidence_of(now, pair), self._lag(now, pair)
        # A card that looks like last turn's may only have been pushed, and then its timing proves nothing.
        late = {"late": True} if _are_new(pair) and LATE_S < lag.proven_s < IDLE_S else {}
        readings = [{**action, **late} for action in _readings(now, pair)]
        legal = [action for action in readings if now.allows(action)]
        if not legal:
            if now.table.cards_guessed and now.allows(REFILL, readings[0]):
                now.table.cards_guessed = False
                answers = (Answer(say.ACCEPT_TABLE, (REFILL, readings[0])), Answer(say.TAKE_CARD_BACK))
                return Question(say.CARD_PLAYED_BEFORE, answers, seen)
            return Proposal(readings[0], seen)
        best = legal[0]
        if len(legal) > 1:
            return Question(say.WHICH_CARDS, tuple(Answer(say.cards(a), (a,)) for a in legal), seen)
        decides_the_turn = kind_of(best["home"]) == kind_of(best["away"])
        if not late and (lag.seeming_s > AT_ONCE_S or (decides_the_turn and lag.longest_s > LATE_S)):
            answers = (Answer(say.AT_ONCE, (best,)), Answer(say.LATE, ({**best, "late": True},)))
            return Question(say.WAS_IT_LATE, answers, seen)
        return Proposal(best, seen)

    def _lag(self, now: Moment, pair: Pair) -> Lag:
        """Of the defender's card. Changing a refused card takes as long as it takes."""
        if any(card in self._set_aside for card in pair.values()):
            return Lag(0, 0, 0)
        attacking, defending = (pair[side].arrival for side in (now.state.attacker, now.state.defender))
        return Lag.of(attacking, defending, not_before_t=now.table.ruled_t)

    def _insisted_on(self, now: Moment, pair: Pair) -> Question | None:
        """The players go on with cards that the referee has not accepted."""
        if not _played_out(now, max(now.table.ruled_t, *(card.shown_t for card in pair.values()))):
            return None
        self._set_aside = {}
        return ask_if_they_count(now, pair)


def _ask_if_refilled(now: Moment, pair: Pair) -> Question | None:
    actions = (REFILL, action_of(pair))
    answers = (Answer(say.TAKE_CARD_BACK), Answer(say.ACCEPT_TABLE, actions))
    return Question(say.CARD_PLAYED_BEFORE, answers, evidence_of(now, pair)) if now.allows(*actions) else None


def _readings(now: Moment, pair: Pair) -> list[Json]:
    """All that the two cards may be, the likeliest first."""
    (least, _), *others = now.table.cards.pairs()
    swapped = [two for cost, two in others if cost - least < SLIGHT and {*two.values()} == {*pair.values()}]
    faces = (two for cards in (pair, *swapped) for two in product(*(cards[side].faces for side in SIDES)))
    return [{"do": "cards", "home": home, "away": away} for home, away in dict.fromkeys(faces)]


def _are_new(pair: Pair) -> bool:
    return all(card.age == Age.NEW for card in pair.values())


def _played_out(now: Moment, shown_t: float) -> bool:
    """Whether the players have acted on cards that were shown at that time."""
    ball, clock = now.table.ball, now.table.time
    next_turn = clock.moved_since(shown_t) and (clock.on or 0) > now.state.turn + 1
    return next_turn or (ball.moved and ball.moved_since(shown_t))
