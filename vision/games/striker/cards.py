"""The two play cards of a turn: which they are, whether they are new, and whether one was late."""

from itertools import product

from referee.geometry import SIDES, Side
from referee.inputs import Json
from referee.striker.layout import kind_of
from vision.games.striker import wording as say
from vision.games.striker.moment import Event, Moment
from vision.games.striker.places import evidence
from vision.games.striker.slots import Age, Laid
from vision.reports import Answer, Evidence, Proposal, Question

AT_ONCE_S = 0.5
"""From the attacker's hand leaving to the defender's coming. The cards land about 0.4 s further apart."""
LATE_S = 0.8
"""Long enough to see the attacker's card and choose another. Between the two, the players are asked."""
TOGETHER_S = 1.5
"""Slots that were handled this close in time were handled for the same turn."""
TWIN_WAIT_S = 4.0
"""How long to wait for a late card before asking whether the old one has been covered by its twin."""

REFILL: Json = {"do": "correct", "refill": True}

Pair = dict[Side, Laid]


class PlayCards:
    def __init__(self) -> None:
        self._set_aside: dict[Laid, str] = {}
        """A pair that was refused or taken back, with its faces. It waits for one card to be changed."""

    def set_aside(self, pair: Pair) -> None:
        self._set_aside = {card: card.face for card in pair.values()}
        for card in pair.values():
            card.age = Age.NEW

    def refused(self, now: Moment) -> bool:
        """Whether a pair that the rules refuse is still lying there."""
        pair = now.play_cards(Age.NEW)
        return self._is_set_aside(pair) and not now.allows(_action(pair))

    def read(self, now: Moment) -> Event | None:
        pair = now.play_cards(Age.TOUCHED)
        if not pair:
            return None
        if self._is_set_aside(pair):
            return self._insisted_on(now, pair)
        if not _are_new(now, pair):
            return _ask_if_twins(now, pair)
        event = self._rule(now, pair)
        if isinstance(event, Proposal) and not now.allows(event.action):
            self.set_aside(pair)
        else:
            now.table.spend_cards()
        return event

    def _is_set_aside(self, pair: Pair) -> bool:
        return bool(pair) and all(self._set_aside.get(card) == card.face for card in pair.values())

    def _rule(self, now: Moment, pair: Pair) -> Event:
        seen = _evidence(now, pair)
        behind_s = 0.0 if any(card in self._set_aside for card in pair.values()) else _behind_s(now, pair)
        late = {"late": True} if behind_s > LATE_S and _is_new(now, pair[now.state.attacker]) else {}
        readings: list[Json] = [
            {"do": "cards", "home": home, "away": away, **late}
            for home, away in product(*(pair[side].faces for side in SIDES))
        ]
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
            return _ask_if_late(best, seen)
        return Proposal(best, seen)

    def _insisted_on(self, now: Moment, pair: Pair) -> Question | None:
        """The players go on with cards that the referee has not accepted."""
        action = _action(pair)
        actions = (action,) if now.allows(action) else (REFILL, action)
        shown_t = max(now.table.ruled_t, *(card.look.to_t for card in pair.values()))
        if not _played_out(now, shown_t) or not now.allows(*actions):
            return None
        now.table.spend_cards()
        self._set_aside = {}
        answers = (Answer(say.cards(action), actions), Answer(say.NO_NEW_CARDS))
        return Question(say.DO_CARDS_COUNT, answers, _evidence(now, pair))


def _action(pair: Pair) -> Json:
    return {"do": "cards", **{side: card.face for side, card in pair.items()}}


def _evidence(now: Moment, pair: Pair) -> Evidence:
    first = min(pair.values(), key=lambda card: card.look.to_t)
    return evidence(first.look, pair[now.state.defender].sighting.at_mm, now.t)


def _behind_s(now: Moment, pair: Pair) -> float:
    """For how long the attacker's card was seen face up while the defender's was seen to be missing."""
    return pair[now.state.defender].absent_t - pair[now.state.attacker].look.to_t


def _ask_if_late(action: Json, seen: Evidence) -> Question:
    answers = (Answer(say.AT_ONCE, (action,)), Answer(say.LATE, ({**action, "late": True},)))
    return Question(say.WAS_IT_LATE, answers, seen)


def _together(pair: Pair) -> bool:
    first, second = sorted(pair.values(), key=lambda card: card.look.to_t)
    return second.look.from_t - first.look.to_t < TOGETHER_S


def _is_new(now: Moment, card: Laid) -> bool:
    """Last turn's face in another position is its twin, if it came after the clock was moved on."""
    after_clock = now.clock_went_on and now.table.time.arrival.to_t < card.look.to_t
    return card.age == Age.NEW or (card.age == Age.SHIFTED and after_clock)


def _are_new(now: Moment, pair: Pair) -> bool:
    older, newer = sorted(pair.values(), key=lambda card: card.age)
    if older.age == Age.NEW:
        return True
    if older.age < Age.SHIFTED or not now.allows(_action(pair)):
        return False
    if newer.age == Age.NEW:
        return _is_new(now, older) or _together(pair) or older.look.to_t > newer.look.to_t
    return _is_new(now, older) and _is_new(now, newer)


def _played_out(now: Moment, shown_t: float) -> bool:
    """Whether the players have acted on cards that were shown at that time."""
    ball, clock = now.table.ball, now.table.time
    next_turn = clock.moved_since(shown_t) and (clock.on or 0) > now.state.turn + 1
    return next_turn or (ball.moved and ball.moved_since(shown_t))


def _ask_if_twins(now: Moment, pair: Pair) -> Question | None:
    """A card that looks like last turn's may be a second one of its kind, laid on top."""
    newest = max(pair.values(), key=lambda card: (card.age, card.look.to_t))
    handled = _together(pair) or min(card.age for card in pair.values()) == Age.SHIFTED
    waited = newest.age == Age.NEW and handled and now.t - newest.look.to_t > TWIN_WAIT_S
    shown_t = min(card.look.to_t for card in pair.values())
    likely = newest.age > Age.TOUCHED or now.clock_went_on or newest.look.first
    if not (waited or (likely and _played_out(now, shown_t))) or not now.allows(action := _action(pair)):
        return None
    now.table.spend_cards()
    answers = (Answer(say.cards(action), (action,)), Answer(say.NO_NEW_CARDS))
    return Question(say.DO_CARDS_COUNT, answers, _evidence(now, pair))
