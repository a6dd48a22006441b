"""The table and the match at one instant, and the signs that the players have gone on."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import dist, prod
from typing import cast

from referee.geometry import SIDES, Side
from referee.inputs import Json
from referee.match import Match
from referee.striker.rules import Striker
from referee.striker.state import StrikerState
from vision.games.striker.laid_card import AIMS, SUPER_SHOT, Age, LaidCard
from vision.games.striker.laid_cards import Pair
from vision.games.striker.position import TablePosition
from vision.games.striker.spaces import Space
from vision.games.striker.timing import ASK_AFTER_S, IDLE_S, TOGETHER_S
from vision.reports import Answer, Evidence, Question


@dataclass(frozen=True)
class Moment:
    t: float
    table: TablePosition
    match: Match[StrikerState]

    @property
    def state(self) -> StrikerState:
        return self.match.state

    @property
    def rules(self) -> Striker:
        return cast(Striker, self.match.rules)

    def allows(self, *actions: Json) -> bool:
        return self.match.after(actions).depth == self.match.depth + len(actions)

    def scores(self, answer: Answer) -> bool:
        """Whether an answer gives a goal, in play or in the shoot-out."""
        return _goals(self.match.after(answer.actions).state) > _goals(self.state)

    def is_a_foul(self, action: Json) -> bool:
        return any(call.call == "foul" for call in self.match.play(action).calls)

    def ends_period(self, action: Json) -> bool:
        return self.match.play(action).match.state.period != self.state.period

    def since_last_play(self) -> Evidence:
        return Evidence(max(self.table.ruled_t, self.t - IDLE_S), self.t)

    def ball_against_referee(self) -> Evidence:
        """Shows both places: its path runs from where the referee has the ball to where it lies."""
        ball = self.table.ball
        return ball.arrival.evidence(ball.at_mm, self.t, ball.spaces[self.state.ball].at_mm)

    def play_cards(self, at_least: Age) -> Pair:
        """Both sides' face-up play cards; empty unless both are that fresh and have just been seen."""
        for _, pair in self.table.cards.pairs()[:1]:
            if all(card.age >= at_least and self._just_seen(card) for card in pair.values()):
                return pair
        return {}

    def _just_seen(self, card: LaidCard) -> bool:
        """A new card counts though a passing hand hides it. An old one may be on its way off the table."""
        return card.shown or (card.age == Age.NEW and self.t - card.seen_t < TOGETHER_S)

    def new_cards(self, *faces: str) -> list[LaidCard]:
        """The uncounted cards with these faces, the latest first."""
        cards = reversed(self.table.cards.in_play)
        return [card for card in cards if card.age == Age.NEW and card.face in faces]

    @property
    def uncounted_cards(self) -> list[LaidCard]:
        """The new play cards that show where cards are played."""
        fresh = (card for card in self.table.cards.in_play if card.age == Age.NEW and card.shown)
        return [card for card in fresh if card.is_play_card and not card.strayed]

    def likely_cards(self) -> list[Json]:
        """Every pair that the hands hold, the likeliest first.

        Those that agree with an uncounted card lead, then with one that was half read, then the commonest.
        """
        cards, hands = self.table.cards, self.state.hands
        seen = {card.side: card.face for card in reversed(cards.uncounted) if not card.put_away}
        half_read = {cards.side_at(patch.at_mm): patch.likeliest for patch in cards.unreadable}

        def likelihood(pair: Json) -> tuple[int, ...]:
            agreements = (sum(pair[side] == faces.get(side) for side in SIDES) for faces in (seen, half_read))
            return (*agreements, prod(hands[side].count(pair[side]) for side in SIDES))

        return sorted(self.rules.choices(self.state), key=likelihood, reverse=True)

    def cards_with(self, side: Side, face: str) -> list[Json]:
        """Every pair in which that side plays that card, the likeliest first."""
        return [pair for pair in self.likely_cards() if pair[side] == face]

    @property
    def ball_is_kicked_off(self) -> bool:
        """Whether the ball lies where it would after a shot."""
        return self.table.ball.in_sight and self.table.ball.on == self.rules.layout.centre(
            self.state.defender
        )

    @property
    def shot_card(self) -> LaidCard | None:
        """The shot card that has been turned up. One that is laid face up first waits for keepers."""
        aims = self.new_cards(*AIMS)
        turned = (card for card in aims if card.turned_t is not None)
        kept = bool(aims) and any(space.reading.found for space in self.goal.values())
        laid_open = (c for c in aims if not c.strayed and (kept or self.t - c.shown_t > ASK_AFTER_S))
        return next(turned, None) or next(laid_open, None)

    @property
    def goal(self) -> dict[str, Space]:
        """The zones of the goal under attack."""
        return self.table.goal(self.state.defender, long=self.state.awaiting == "long_shot")

    @property
    def super_shot_laid(self) -> bool:
        """Whether its holder has laid the Super Shot on its frame, or anywhere near for this very shot."""
        state, frame_mm = self.state, self.rules.layout.super_shot_slot_mm
        if state.super_shot != state.attacker or state.period == "shootout":
            return False
        return any(
            (frame_mm and dist(card.sighting.at_mm, frame_mm) < min(card.sighting.size_mm))
            or (card.age == Age.NEW and card.shown_t > self.table.ruled_t)
            for card in self.table.cards.in_play
            if card.face == SUPER_SHOT
        )

    @cached_property
    def keepers_allowed(self) -> int:
        return self.rules.keepers_allowed(self.state, self.super_shot_laid)

    @property
    def cards_cleared(self) -> bool:
        cards = self.table.cards
        return not cards.unreadable and all(c.strayed or c.face == SUPER_SHOT for c in cards.in_play)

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
        idle_s = self.t - max(self.table.changed_t, self.table.cards.went_t)
        return idle_s > IDLE_S and self.cards_cleared and self.ends_period(action)


def best_first(answers: list[Answer], best: Json) -> tuple[Answer, ...]:
    return tuple(sorted(answers, key=lambda answer: best not in answer.actions))


def guess_no_goal(now: Moment, question: Question, no_shot: Answer) -> Question:
    """For a shot whose card may be imagined. If the best guess is a goal, `no_shot` takes its place."""
    if not now.scores(question.answers[0]):
        return question
    return replace(question, answers=(no_shot, *(answer for answer in question.answers if answer != no_shot)))


def _goals(state: StrikerState) -> int:
    return sum(state.score[side] for side in SIDES) + sum(scored for _, scored in state.kicks)
