"""The two play cards of a turn: which they are, whether they are new, and whether one was late."""

from functools import partial
from itertools import product
from math import inf

from referee.geometry import SIDES, other
from referee.inputs import Json
from referee.striker import rulebook as book
from referee.striker.layout import kind_of
from vision.games.striker import wording as say
from vision.games.striker.card_timing import Lag
from vision.games.striker.differences import Difference
from vision.games.striker.laid_card import BACK, Age, LaidCard
from vision.games.striker.laid_cards import Pair
from vision.games.striker.moment import Event, Moment
from vision.games.striker.odds import SLIGHT, STRONG
from vision.games.striker.timing import AT_ONCE_S, IDLE_S
from vision.games.striker.turns import doubt_of, is_complete
from vision.reports import Answer, Evidence, Hint, Proposal, Question

LATE_S = 1.05
"""Long enough to see the attacker's card and choose another."""

REFILL: Json = {"do": "correct", "refill": True}


class PlayCards:
    def __init__(self) -> None:
        self._set_aside: dict[LaidCard, str] = {}
        """A pair that was refused or taken back, with its faces. It waits for one card to be changed."""
        self._asked_t = -inf
        """When cards that were left uncounted were last asked about."""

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
        is_possible = now.allows(_action(pair))
        if doubt_of(now, pair) >= SLIGHT or not (is_possible or _are_new(pair)):
            newest = max(pair.values(), key=lambda card: (card.age, card.shown_t))
            likely = newest.age > Age.TOUCHED or now.clock_went_on or newest.arrival.from_the_start
            played = likely and is_possible and _played_out(now, _shown_t(pair))
            return _ask_if_they_count(now, pair) if played else None
        if not is_complete(now, pair):
            return None
        if (earlier := self._uncounted(now, before=pair)) and (question := earlier.explain()):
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
            return self._uncounted(now, before={})
        if now.allows(_action(pair)):
            return None
        since_t = max(card.shown_t for card in pair.values())
        return Difference("cards", since_t, Hint(book.NOT_IN_HAND), partial(_ask_if_refilled, now, pair))

    def _uncounted(self, now: Moment, before: Pair) -> Difference | None:
        """What lay as if played, ahead of that pair, and got no ruling. Clearing it away settles nothing."""
        laid, until_t = now.table.cards, _shown_t(before) - AT_ONCE_S if before else inf
        cards = [
            card
            for card in laid.uncounted
            if card.shown_t < until_t and card not in self._set_aside
            if card.shown or card.seen_t - card.shown_t > AT_ONCE_S
        ]
        if not cards or (since_t := cards[-1].shown_t) < max(self._asked_t, now.table.doubted_t):
            return None
        touched = [card for card in laid.in_play if card.is_play_card and card.age == Age.TOUCHED]
        for _, pair in laid.pairs(cards + ([] if before else touched))[:1]:
            if doubt_of(now, pair) <= STRONG and now.allows(_action(pair)):
                return Difference("cards", since_t, explain=partial(self._ask_about_pair, now, pair, before))
        card = next((card for card in reversed(cards) if card.age == Age.NEW and not card.strayed), None)
        if card is None or now.new_cards(BACK):
            return None
        is_over = bool(before) or not card.in_play
        is_sure = is_over or laid.frames_seen_t == now.t
        return Difference(
            "cards", since_t, None, partial(self._ask_about_one, now, card, is_over), None, is_sure
        )

    def _ask_about_pair(self, now: Moment, pair: Pair, next_pair: Pair) -> Question | None:
        self._asked_t, ages = now.t, {card: card.age for card in next_pair.values()}
        question = _ask_if_they_count(now, pair)
        for card, age in ages.items():
            card.age = age
        return question

    def _ask_about_one(self, now: Moment, card: LaidCard, is_over: bool) -> Question:
        self._asked_t = now.t
        return _ask_if_it_was_a_turn(now, card) if is_over else _ask_for_other_card(now, card)

    def _is_set_aside(self, pair: Pair) -> bool:
        return bool(pair) and all(self._set_aside.get(card) == card.face for card in pair.values())

    def _rule(self, now: Moment, pair: Pair) -> Event:
        seen, lag = _evidence(now, pair), self._lag(now, pair)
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
        return _ask_if_they_count(now, pair)


def _ask_for_other_card(now: Moment, card: LaidCard) -> Question:
    """The guess is the likeliest card if something unreadable lies there, and else that it is to come."""
    cards, side = now.table.cards, other(card.side)
    actions = [action for action in now.likely_cards() if action[card.side] == card.face]
    answers = tuple(Answer(say.CARDS[action[side]], (action,)) for action in actions)
    patches = (patch for patch in cards.unreadable if patch.since_t > now.table.ruled_t)
    if answers and (patch := next((patch for patch in patches if cards.side_at(patch.at_mm) == side), None)):
        cards.spend()
        now.table.cards_guessed = True
        seen = Evidence(card.evidence(now.t).from_t, now.t, patch.at_mm)
        return Question(say.which_card(side), (*answers, Answer(say.LAY_IT_AGAIN)), seen)
    return Question(say.which_card(side), (Answer(say.NOT_LAID_YET), *answers), card.evidence(now.t))


def _ask_if_it_was_a_turn(now: Moment, card: LaidCard) -> Question:
    """One card came and went. Its partner may have been hidden all the while."""
    actions = (action for action in now.likely_cards() if action[card.side] == card.face)
    answers = (Answer(say.NO_TURN), *(Answer(say.cards(action), (action,)) for action in actions))
    return Question(say.TURN_UNSEEN, answers, card.evidence(now.t))


def _ask_if_refilled(now: Moment, pair: Pair) -> Question | None:
    actions = (REFILL, _action(pair))
    answers = (Answer(say.TAKE_CARD_BACK), Answer(say.ACCEPT_TABLE, actions))
    return Question(say.CARD_PLAYED_BEFORE, answers, _evidence(now, pair)) if now.allows(*actions) else None


def _action(pair: Pair) -> Json:
    return {"do": "cards", **{side: card.face for side, card in pair.items()}}


def _readings(now: Moment, pair: Pair) -> list[Json]:
    """All that the two cards may be, the likeliest first."""
    (least, _), *others = now.table.cards.pairs()
    swapped = [two for cost, two in others if cost - least < SLIGHT and {*two.values()} == {*pair.values()}]
    faces = (two for cards in (pair, *swapped) for two in product(*(cards[side].faces for side in SIDES)))
    return [{"do": "cards", "home": home, "away": away} for home, away in dict.fromkeys(faces)]


def _evidence(now: Moment, pair: Pair) -> Evidence:
    first = min(pair.values(), key=lambda card: card.shown_t).evidence(now.t)
    return Evidence(first.from_t, now.t, pair[now.state.defender].sighting.at_mm, (), first.error_mm)


def _shown_t(pair: Pair) -> float:
    return min(card.shown_t for card in pair.values())


def _are_new(pair: Pair) -> bool:
    return all(card.age == Age.NEW for card in pair.values())


def _played_out(now: Moment, shown_t: float) -> bool:
    """Whether the players have acted on cards that were shown at that time."""
    ball, clock = now.table.ball, now.table.time
    next_turn = clock.moved_since(shown_t) and (clock.on or 0) > now.state.turn + 1
    return next_turn or (ball.moved and ball.moved_since(shown_t))


def _ask_if_they_count(now: Moment, pair: Pair) -> Question | None:
    action = _action(pair)
    actions = (action,) if now.allows(action) else (REFILL, action)
    if not now.allows(*actions):
        return None
    # Where only one card is sure, its true partner may lie unread.
    sure = [side for side, card in pair.items() if card.age == Age.NEW]
    others = [
        o for o in now.likely_cards() if len(sure) == 1 and o != action and o[sure[0]] == action[sure[0]]
    ]
    now.table.cards.spend(pair)
    answers = (
        Answer(say.cards(action), actions),
        *(Answer(say.cards(one), (one,)) for one in others),
        Answer(say.NO_NEW_CARDS),
    )
    return Question(say.DO_CARDS_COUNT, answers, _evidence(now, pair))
