"""Reads the one player of a match against the computer: a single card, an aim, or keepers.

The computer's own plays arrive as taps. The usual hints then tell the player where to move its chips.
"""

from collections import deque
from math import inf
from typing import cast

from referee.inputs import Json
from referee.match import Match
from referee.messages import Message
from referee.striker import rulebook as book
from referee.striker.computer.rules import PLAYER, AgainstComputer
from referee.striker.state import StrikerState
from vision.games.striker import wording as say
from vision.games.striker.comparing import compare
from vision.games.striker.differences import Difference, Reconciler, most_pressing
from vision.games.striker.keepers import standing
from vision.games.striker.laid_card import AIMS, Age, LaidCard
from vision.games.striker.missed import from_the_wrong_square
from vision.games.striker.moment import Moment
from vision.games.striker.moves import read_clock, read_move
from vision.games.striker.position import TablePosition
from vision.games.striker.shots import PLAY_ON, ask_about_long_shot
from vision.games.striker.star import read_bonus, read_toss
from vision.games.striker.timing import ASK_AFTER_S, IDLE_S, TOGETHER_S
from vision.reports import Answer, Event, Hint, Proposal, Question

WHICH_CARD = Message("which_card_laid", "Which card did you lay?")
NO_NEW_CARD = Message("no_new_card", "No new card yet")
ARE_KEEPERS_READY = Message("keepers_ready", "I see fewer keepers than you may have. Are you ready?")
NOT_YET = Message("not_ready", "Not yet")
READY = Message("ready", "Ready!")


class LoneMoment(Moment):
    @property
    def next_cards_shown(self) -> bool:
        return _fresh_card(self, aim=False) is not None

    def likely_cards(self) -> list[Json]:
        """The computer plays no turn that the referee does not know of."""
        return []


class LonePlayer:
    def __init__(self, table: TablePosition, hand_size: int) -> None:
        self._table = table
        self._expected: Match[StrikerState] | None = None
        self._refused: LaidCard | None = None
        self._tapped: Json | None = None
        """A half that was tapped in before it was seen. When its card is laid, that is not a new play."""
        self._counted: deque[LaidCard] = deque(maxlen=hand_size)
        self._asked_t = -inf
        self._reconciler = Reconciler()

    def judge(self, t: float, match: Match[StrikerState]) -> tuple[Event | None, Hint | None]:
        now = LoneMoment(t, self._table, match)
        if self._expected and not match.same_as(self._expected):
            self._follow_taps(now, self._expected)
        self._recognise_uncovered_cards()
        # Moving a chip for the computer takes a child longer than a rest, and a question would hold it up.
        players_own = (one for one in self._differences(now) if one.since_t > self._table.ruled_t)
        event = self._read(now) or self._reconciler.at_rest(now, players_own)
        self._expected = match.after(event.guess) if event else match
        self._note(now, self._expected.actions_since(match.depth))
        return event, most_pressing(self._differences(LoneMoment(t, self._table, self._expected)))

    def _recognise_uncovered_cards(self) -> None:
        """Clearing a pile shows each earlier card again, exactly where it was counted."""
        for card in self._table.cards.lying:
            twins = (old for old in self._counted if old is not card and old.face == card.face)
            if any(card.shift_from(old) < 1 for old in twins):
                card.age = min(card.age, Age.TOUCHED)

    def _read(self, now: Moment) -> Event | None:
        rules, awaiting = cast(AgainstComputer, now.rules), now.state.awaiting
        if awaiting in ("start", "nothing"):
            return read_toss(now) if awaiting == "start" else None
        if rules.computer_is_up(now.state):
            return read_clock(now)
        if allowed := rules.keepers_to_place(now.state):
            return read_clock(now) or self._read_keepers(now, allowed)
        match awaiting:
            case "cards":
                return read_clock(now) or self._read_card(now, aim=False)
            case "ball":
                move = read_move(now)
                return from_the_wrong_square(now, move) if move else read_clock(now)
            case "bonus":
                return read_bonus(now) or read_clock(now)
        return self._read_card(now, aim=True) or _read_play_on(now) or read_clock(now)

    def _read_card(self, now: Moment, aim: bool) -> Event | None:
        sure = _fresh_card(now, aim)
        card = sure or _possible_twin(now, aim)
        if card is None:
            return None
        more = {"super": True} if aim and now.super_shot_laid else {}
        readings = {face: {"do": "lay", "aim" if aim else "card": face, **more} for face in card.faces}
        names = say.AIMS if aim else say.CARDS
        answers = tuple(Answer(names[face], (lay,)) for face, lay in readings.items() if now.allows(lay))
        tapped, self._tapped = self._tapped, None
        self._counted.append(card)
        now.table.cards.spend({PLAYER: card} if sure and not aim else None)
        if tapped in readings.values() and not now.clock_went_on:
            return None
        seen = card.evidence(now.t)
        if not sure:
            return Question(WHICH_CARD, (Answer(NO_NEW_CARD), *answers), seen) if answers else None
        self._refused = None if answers or aim else card
        if len(answers) > 1:
            return Question(WHICH_CARD, answers, seen)
        return Proposal(answers[0].actions[0] if answers else readings[card.face], seen)

    def _read_keepers(self, now: Moment, allowed: int) -> Event | None:
        """The shot comes once the hand has left them. Keepers that stood there already may yet be moved."""
        spaces, zones = now.goal.values(), standing(now.goal)
        if not all(space.clear for space in spaces) or not 0 < len(zones) <= allowed:
            return None
        changed_t = max(space.reading.to_t for space in spaces)
        placed = any(space.reading.found and space.reading.to_t > now.table.ruled_t for space in spaces)
        rested_s = now.t - max(changed_t, now.table.ruled_t)
        lay = {"do": "lay", "keepers": zones}
        if len(zones) == allowed:
            return (
                Proposal(lay, now.since_last_play())
                if rested_s > (TOGETHER_S if placed else IDLE_S)
                else None
            )
        if rested_s < IDLE_S or self._asked_t > max(changed_t, now.table.ruled_t):
            return None
        self._asked_t = now.t
        return Question(ARE_KEEPERS_READY, (Answer(NOT_YET), Answer(READY, (lay,))), now.since_last_play())

    def _note(self, now: Moment, actions: list[Json]) -> None:
        """A play that was inferred from the next one leaves `ruled_t`, so that the next one still counts."""
        ball = self._table.ball
        for action in actions:
            if action["do"] in ("start", "lay"):
                self._table.ruled_t, ball.moved = now.t, False
            elif action["do"] == "ball" and action["to"] != now.state.ball:
                self._table.ruled_t = max(self._table.ruled_t, ball.arrival.to_t)

    def _follow_taps(self, now: Moment, expected: Match[StrikerState]) -> None:
        """A card that is laid while the computer plays stays uncounted: it is the next turn's."""
        went_on = now.match.at_depth(expected.depth).same_as(expected)
        added = now.match.actions_since(expected.depth) if went_on else []
        lays = [action for action in added if action["do"] == "lay"]
        if not went_on or any(action["do"] != "time" for action in added):
            self._table.ruled_t = now.t
        if lays or not went_on:
            uncounted = any(card.age == Age.NEW for card in self._table.cards.in_play)
            self._tapped = lays[-1] if lays and not uncounted else None
            self._table.cards.spend()
            self._table.ball.moved, self._refused = False, None

    def _differences(self, now: Moment) -> list[Difference]:
        allowed = cast(AgainstComputer, now.rules).keepers_to_place(now.state)
        if allowed and len(standing(now.goal)) > allowed:
            placed_t = max(space.changed_t for space in now.goal.values())
            return [Difference("keeper", placed_t, Hint(say.keepers_at_most(allowed), "keeper"))]
        card = self._refused if now.state.awaiting == "cards" else None
        if card and card in self._table.cards.in_play:
            return compare(now, Difference("cards", card.shown_t, Hint(book.NOT_IN_HAND)))
        return compare(now, None)


def _candidates(now: Moment, aim: bool) -> list[LaidCard]:
    """The shot cards or the play cards that lie in play, the latest first."""
    cards = reversed(now.table.cards.in_play)
    return [card for card in cards if not card.strayed and (card.face in AIMS if aim else card.is_play_card)]


def _follows_the_clock(now: Moment, card: LaidCard) -> bool:
    return now.state.time_chip > now.state.turn and card.shown_t > now.table.time.arrival.to_t


def _fresh_card(now: Moment, aim: bool) -> LaidCard | None:
    """Last turn's face in another position is its twin, if it came after the time chip was moved on."""
    for card in _candidates(now, aim):
        if card.age == Age.NEW or (card.age == Age.SHIFTED and _follows_the_clock(now, card)):
            return card
    return None


def _possible_twin(now: Moment, aim: bool) -> LaidCard | None:
    """A counted card that was handled and left lying: it was pushed, or the same face was laid again."""
    for card in _candidates(now, aim):
        relaid = card.age == Age.SHIFTED or (card.age == Age.TOUCHED and _follows_the_clock(now, card))
        if relaid and card.shown and now.table.ruled_t < card.shown_t < now.t - ASK_AFTER_S:
            return card
    return None


def _read_play_on(now: Moment) -> Event | None:
    if now.state.awaiting != "long_shot":
        return None
    if now.went_on:
        return Proposal(PLAY_ON, now.since_last_play())
    return ask_about_long_shot(now) if now.gave_up_on(PLAY_ON) else None
