"""The table and the match at one instant, and the signs that the players have gone on."""

from dataclasses import dataclass
from typing import cast

from referee.geometry import SIDES, Side
from referee.inputs import Json
from referee.match import Match
from referee.striker.rules import Striker
from referee.striker.state import StrikerState
from vision.games.striker.places import Place, evidence
from vision.games.striker.slots import AIMS, Age, Laid
from vision.games.striker.tabletop import Tabletop
from vision.reports import Answer, Evidence, Proposal, Question

IDLE_S = 8.0
"""With the cards cleared and nothing moving for this long, the players take the period to be over."""

Event = Proposal | Question


@dataclass(frozen=True)
class Moment:
    t: float
    table: Tabletop
    match: Match[StrikerState]

    @property
    def state(self) -> StrikerState:
        return self.match.state

    @property
    def rules(self) -> Striker:
        return cast(Striker, self.match.rules)

    def allows(self, *actions: Json) -> bool:
        return self.match.after(actions).depth == self.match.depth + len(actions)

    def ends_period(self, action: Json) -> bool:
        return self.match.play(action).match.state.period != self.state.period

    def since_last_play(self) -> Evidence:
        return Evidence(max(self.table.ruled_t, self.t - IDLE_S), self.t)

    def ball_against_referee(self) -> Evidence:
        """Shows both places: its path runs from where the referee has the ball to where it lies."""
        ball = self.table.ball
        return evidence(ball.arrival, ball.at_mm, self.t, ball.places[self.state.ball].at_mm)

    def play_cards(self, at_least: Age) -> dict[Side, Laid]:
        """Both sides' face-up play cards; empty unless both are in sight and that fresh."""
        cards = {side: card for side in SIDES if (card := self.table.slots[side].card)}
        fresh = all(card.is_play_card and card.age >= at_least for card in cards.values())
        return cards if fresh and len(cards) == len(SIDES) else {}

    def shot_card(self, side: Side) -> Laid | None:
        card = self.table.slots[side].card
        return card if card and card.face in AIMS and card.age == Age.NEW else None

    @property
    def goal(self) -> dict[str, Place]:
        """The zones of the goal under attack."""
        return self.table.goal(self.state.defender, long=self.state.awaiting == "long_shot")

    @property
    def super_shot_slot(self) -> Place | None:
        """Where the attacker may lay the Super Shot, if it has one to lay."""
        state = self.state
        may = state.super_shot == state.attacker and state.period != "shootout"
        return self.table.super_shot if may else None

    @property
    def super_shot_laid(self) -> bool:
        slot = self.super_shot_slot
        return slot is not None and bool(slot.look.found)

    @property
    def cards_cleared(self) -> bool:
        return all(slot.empty for slot in self.table.slots.values())

    @property
    def next_cards_shown(self) -> bool:
        cards = self.play_cards(Age.SHIFTED).values()
        return any(card.age == Age.NEW for card in cards)

    @property
    def clock_went_on(self) -> bool:
        """Whether the time chip has been moved to a later turn since the last play."""
        clock = self.table.time
        moved = not self.state.added_time and clock.moved_since(self.table.ruled_t)
        return moved and clock.came_from != clock.on and (clock.on or 0) > self.state.turn

    @property
    def next_period_begun(self) -> bool:
        """Whether the time chip has gone back to the start after the last turn, or a toss has been marked."""
        clock, star, since_t = self.table.time, self.table.star, self.table.ruled_t
        if self.state.turn < self.rules.turns:
            return False
        wound_back = clock.moved_since(since_t) and (clock.on or 0) <= 1 < (clock.came_from or 0)
        return wound_back or (star.moved_since(since_t) and star.on in SIDES)

    @property
    def went_on(self) -> bool:
        return self.next_cards_shown or self.clock_went_on or self.next_period_begun

    def gave_up_on(self, action: Json) -> bool:
        """Whether the players seem to have stopped, and `action` is all that the period lacks."""
        slots = [slot.place for slot in self.table.slots.values()]
        last_t = max(self.table.ruled_t, self.table.ball.arrival.to_t, *(place.look.to_t for place in slots))
        return self.t - last_t > IDLE_S and self.cards_cleared and self.ends_period(action)


def actions_of(event: Event) -> tuple[Json, ...]:
    """What the match goes on with."""
    return (event.action,) if isinstance(event, Proposal) else event.answers[0].actions


def best_first(answers: list[Answer], best: Json) -> tuple[Answer, ...]:
    return tuple(sorted(answers, key=lambda answer: best not in answer.actions))
