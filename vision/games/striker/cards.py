"""The two play cards of a turn: which they are, whether they are new, and whether one was late."""

from functools import partial
from itertools import product
from math import inf

from referee.geometry import SIDES, other
from referee.inputs import Json
from referee.striker import rulebook as book
from referee.striker.layout import kind_of
from vision.games.striker import wording as say
from vision.games.striker.differences import Difference
from vision.games.striker.laid_card import BACK, Age, LaidCard
from vision.games.striker.laid_cards import Pair
from vision.games.striker.moment import Event, Moment
from vision.games.striker.timing import IDLE_S, TOGETHER_S
from vision.reports import Answer, Evidence, Hint, Proposal, Question

AT_ONCE_S = 0.75
"""From the attacker's card showing to the defender's hand coming. The cards land 0.15 s further apart."""
LATE_S = 1.05
"""Long enough to see the attacker's card and choose another. Between the two, the players are asked."""
TOSS_UP = 1.0
"""If it costs less than this to take each card for the other side's, the players are asked."""

REFILL: Json = {"do": "correct", "refill": True}


class PlayCards:
    def __init__(self) -> None:
        self._set_aside: dict[LaidCard, str] = {}
        """A pair that was refused or taken back, with its faces. It waits for one card to be changed."""
        self._unread_t = dict.fromkeys(SIDES, -inf)
        """When each side last had a card on the table that could not be read."""

    def set_aside(self, pair: Pair) -> None:
        self._set_aside = {card: card.face for card in pair.values()}
        for card in pair.values():
            card.age = Age.NEW

    def read(self, now: Moment) -> Event | None:
        cards = now.table.cards
        for patch in cards.unreadable:
            self._unread_t[cards.side_at(patch.at_mm)] = now.t
        pair = now.play_cards(Age.TOUCHED)
        if not pair:
            return None
        if self._is_set_aside(pair):
            return self._insisted_on(now, pair)
        if not _is_a_turn(now, pair):
            newest = max(pair.values(), key=lambda card: (card.age, card.shown_t))
            likely = newest.age > Age.TOUCHED or now.clock_went_on or newest.arrival.from_the_start
            played = likely and _played_out(now, _shown_t(pair)) and now.allows(_action(pair))
            return _ask_if_they_count(now, pair) if played else None
        event = self._rule(now, pair)
        if isinstance(event, Proposal) and not now.allows(event.action):
            self.set_aside(pair)
        else:
            cards.spend(pair)
        return event

    def difference(self, now: Moment) -> Difference | None:
        """Cards that lie there uncounted: they were refused, may be no turn, or lack their partner."""
        fresh = [card for card in now.table.cards.in_play if card.age == Age.NEW and card.is_play_card]
        if now.state.awaiting != "cards" or not fresh:
            return None
        pair, since_t = now.play_cards(Age.TOUCHED), max(card.shown_t for card in fresh)
        if self._is_set_aside(pair):
            if now.allows(_action(pair)):
                return None
            return Difference("cards", since_t, Hint(book.NOT_IN_HAND), partial(_ask_if_refilled, now, pair))
        if pair and _may_be_a_turn(pair) and now.allows(_action(pair)):
            return Difference("cards", since_t, explain=partial(_ask_if_they_count, now, pair))
        if not now.uncounted_cards or now.new_cards(BACK):
            return None
        may_be_coming = now.table.cards.frames_seen_t < now.t
        explain = partial(_ask_for_other_card, now, now.uncounted_cards[-1])
        return Difference("cards", since_t, explain=explain, is_sure=not may_be_coming)

    def _is_set_aside(self, pair: Pair) -> bool:
        return bool(pair) and all(self._set_aside.get(card) == card.face for card in pair.values())

    def _rule(self, now: Moment, pair: Pair) -> Event:
        seen, attacking = _evidence(now, pair), pair[now.state.attacker]
        behind_s = 0.0 if any(card in self._set_aside for card in pair.values()) else _behind_s(now, pair)
        all_seen = _is_new(now, attacking) and self._unread_t[now.state.defender] < attacking.shown_t
        all_seen &= attacking.shown_t > now.table.ruled_t - AT_ONCE_S
        defending = pair[now.state.defender]
        all_seen &= not (defending.may_have_lain_unseen or defending.strayed or attacking.strayed)
        late = {"late": True} if LATE_S < behind_s < IDLE_S and all_seen else {}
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
        matters = behind_s > LATE_S or kind_of(best["home"]) == kind_of(best["away"])
        if behind_s > AT_ONCE_S and matters and not late:
            answers = (Answer(say.AT_ONCE, (best,)), Answer(say.LATE, ({**best, "late": True},)))
            return Question(say.WAS_IT_LATE, answers, seen)
        return Proposal(best, seen)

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


def _ask_if_refilled(now: Moment, pair: Pair) -> Question | None:
    actions = (REFILL, _action(pair))
    answers = (Answer(say.TAKE_CARD_BACK), Answer(say.ACCEPT_TABLE, actions))
    return Question(say.CARD_PLAYED_BEFORE, answers, _evidence(now, pair)) if now.allows(*actions) else None


def _action(pair: Pair) -> Json:
    return {"do": "cards", **{side: card.face for side, card in pair.items()}}


def _readings(now: Moment, pair: Pair) -> list[Json]:
    """All that the two cards may be, the likeliest first."""
    (least, _), *others = now.table.cards.pairs()
    swapped = [two for cost, two in others if cost - least < TOSS_UP and {*two.values()} == {*pair.values()}]
    faces = (two for cards in (pair, *swapped) for two in product(*(cards[side].faces for side in SIDES)))
    return [{"do": "cards", "home": home, "away": away} for home, away in dict.fromkeys(faces)]


def _evidence(now: Moment, pair: Pair) -> Evidence:
    first = min(pair.values(), key=lambda card: card.shown_t).evidence(now.t)
    return Evidence(first.from_t, now.t, pair[now.state.defender].sighting.at_mm, (), first.error_mm)


def _shown_t(pair: Pair) -> float:
    return min(card.shown_t for card in pair.values())


def _behind_s(now: Moment, pair: Pair) -> float:
    """For how long the attacker's card was seen face up while the defender's was seen to be missing."""
    return pair[now.state.defender].arrival.absent_t - pair[now.state.attacker].shown_t


def _together(pair: Pair) -> bool:
    first, second = sorted(pair.values(), key=lambda card: card.shown_t)
    return (
        second.arrival.absent_t if second.unshown_t > -inf else second.shown_t
    ) - first.shown_t < TOGETHER_S


def _is_new(now: Moment, card: LaidCard) -> bool:
    """Last turn's face in another position is its twin, if it came after the clock was moved on."""
    after_clock = now.clock_went_on and now.table.time.arrival.to_t < card.shown_t
    return card.age == Age.NEW or (card.age == Age.SHIFTED and after_clock and not card.put_away)


def _are_new(now: Moment, pair: Pair) -> bool:
    older, newer = sorted(pair.values(), key=lambda card: card.age)
    if older.age == Age.NEW:
        return True
    if older.age < Age.SHIFTED or not now.allows(_action(pair)):
        return False
    if newer.age == Age.NEW:
        lag_s = newer.shown_t - older.shown_t
        in_step = abs(lag_s) < AT_ONCE_S if older.put_away else lag_s < 0 or _together(pair)
        # The older card's player may yet lay another, at once with the new one.
        return _is_new(now, older) or (in_step and (lag_s < 0 or now.t - newer.shown_t > AT_ONCE_S))
    return _is_new(now, older) and _is_new(now, newer)


def _is_a_turn(now: Moment, pair: Pair) -> bool:
    """Beyond doubt. A card that came by itself, far from where cards are played, may only be laid aside."""
    return _are_new(now, pair) and (_together(pair) or not any(card.strayed for card in pair.values()))


def _may_be_a_turn(pair: Pair) -> bool:
    """A card that looks like last turn's may be a second one of its kind, if a hand has been there."""
    return _together(pair) or all(card.age >= Age.SHIFTED and not card.put_away for card in pair.values())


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
    now.table.cards.spend(pair)
    answers = (Answer(say.cards(action), actions), Answer(say.NO_NEW_CARDS))
    return Question(say.DO_CARDS_COUNT, answers, _evidence(now, pair))
