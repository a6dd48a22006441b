"""The rules of Billon."""

from dataclasses import dataclass, replace
from typing import ClassVar

from referee import rulebook as common
from referee.actions import Start
from referee.billon import rulebook as book
from referee.billon.actions import Correct, Flick, Roll, RuleSettings
from referee.billon.layout import GOAL_COLOUR, BillonLayout, Hole
from referee.endings import after_kick, by_the_score
from referee.game import Call, Outcome, Refusal, Rules, State, add_one, leader
from referee.geometry import SIDES, Point, Side, Sides, inside, other
from referee.inputs import InputError, Json, Model
from referee.messages import Message
from referee.shootout import KICKS_EACH, Kicks, is_decided, tally_of

WINNING_LEAD = 2
SHOOTOUT_AT = 2
SHOOTOUT_SHOTS = 2 * KICKS_EACH


@dataclass(frozen=True, kw_only=True)
class BillonState(State):
    period: str = "play"
    ball: Point
    colour: str | None = None
    flicks_left: int = 0
    rolled_at: Point | None = None
    """Where the puck lay at the roll."""
    possessions: int = 0
    """How often the puck has changed sides, which rotates the players of a team."""


class Billon(Rules[BillonState]):
    name = "billon"
    layout_model = BillonLayout
    settings_model = RuleSettings
    actions: ClassVar = {"start": Start, "roll": Roll, "flick": Flick, "correct": Correct}
    announced_as: ClassVar = {"golden_goal": "last_minute"}
    former_settings: ClassVar = {"cross_by_colour": False}
    layout: BillonLayout
    settings: RuleSettings

    def __init__(self, layout: BillonLayout, settings: RuleSettings) -> None:
        if settings.goal_needs_green and GOAL_COLOUR not in layout.die:
            raise InputError(Message("no_green", "this board's die has no green face"), "goal_needs_green")
        super().__init__(layout, settings)

    def opening(self) -> BillonState:
        return BillonState(ball=self.layout.centre_mm)

    def rule(self, state: BillonState, action: Model) -> Outcome[BillonState]:
        match state.awaiting, action:
            case "start", Start(team=team):
                return replace(state, attacker=team, awaiting="roll"), [
                    Call("kick_off", team, common.KICK_OFF)
                ]
            case "roll", Roll(colour=colour):
                return self._roll(state, colour), []
            case "roll", Flick():
                raise Refusal(book.ROLL_FIRST)
            case "flick", Flick() as flick:
                return self._flick(state, flick)
        raise Refusal(common.NOT_NOW)

    def _roll(self, state: BillonState, colour: str) -> BillonState:
        flicks = self.settings.flicks_for(state.attacker)
        return replace(self._for(colour, state), awaiting="flick", flicks_left=flicks, rolled_at=state.ball)

    def _for(self, colour: str, state: BillonState) -> BillonState:
        """The state in which that colour is played for."""
        if colour not in self.layout.die:
            raise Refusal(book.NOT_ON_DIE)
        return replace(state, colour=colour)

    def _flick(self, state: BillonState, flick: Flick) -> Outcome[BillonState]:
        rest = flick.rest_mm
        if rest and not inside(rest, self.layout.pitch_mm):
            raise Refusal(book.OFF_PITCH)
        goal = self.layout.goal_at(rest) if rest else None
        if state.period != "play":
            return self._penalty(state, scored=goal == other(state.attacker))
        if goal:
            return self._in_goal(state, goal)
        if rest:
            return self._at_rest(state, rest)
        assert flick.out_mm
        return self._out(state, flick.out_mm)

    def _at_rest(self, state: BillonState, rest: Point) -> Outcome[BillonState]:
        hole = self.layout.hole_at(rest)
        if hole is None or hole.holds(state.ball):
            if state.flicks_left == 1:
                return _turnover(state, rest, book.NO_FLICKS_LEFT)
            spent = replace(state, ball=rest, flicks_left=state.flicks_left - 1)
            return spent, [Call("flick_spent", state.attacker, book.FLICK_SPENT)]
        if state.rolled_at and hole.holds(state.rolled_at):
            return _turnover(state, rest, book.SAME_HOLE)
        if hole.colour != state.colour:
            return _turnover(state, rest, book.WRONG_COLOUR)
        return _to_roll(state, rest), [Call("success", state.attacker, book.HOLE_IN)]

    def _out(self, state: BillonState, crossed: Point) -> Outcome[BillonState]:
        left, top, right, bottom = self.layout.pitch_mm
        x, y = min(max(crossed[0], left), right), min(max(crossed[1], top), bottom)
        if min(x - left, right - x) <= min(y - top, bottom - y):
            end = self.layout.ends["home" if x - left < right - x else "away"]
            restart, rule = end.six_metre_mm, book.GOAL_LINE
        else:
            restart, rule = (x, top if y - top < bottom - y else bottom), book.TOUCHLINE
        return _turnover(state, restart, rule, Call("out", state.attacker, rule))

    def _in_goal(self, state: BillonState, defender: Side) -> Outcome[BillonState]:
        if rule := self._disallowed(state, defender):
            restart = self.layout.ends[defender].six_metre_mm
            return _turnover(state, restart, rule, Call("no_goal", state.attacker, rule))
        scored = replace(
            _change_sides(state, self.layout.centre_mm), score=add_one(state.score, state.attacker)
        )
        return by_the_score(self, scored, Call("goal", state.attacker, book.GOAL))

    def _disallowed(self, state: BillonState, defender: Side) -> Message | None:
        if defender == state.attacker:
            return book.OWN_GOAL
        if self.layout.half_at(state.ball) != defender:
            return book.OWN_HALF
        if state.colour == GOAL_COLOUR:
            return None
        if self.settings.goal_needs_green:
            return book.NEEDS_GREEN
        if self.settings.cross_by_colour and self.layout.half_at(state.rolled_at or state.ball) != defender:
            return book.NOT_BY_COLOUR
        return None

    def may_shoot(self, state: BillonState) -> bool:
        """Whether the flick that is awaited would score if it stopped in the goal being attacked."""
        if state.awaiting != "flick":
            return False
        return state.period != "play" or not self._disallowed(state, other(state.attacker))

    def holes_that_count(self, state: BillonState) -> list[Hole]:
        """The coloured holes in which the flick that is awaited would be a success."""
        lain_at = (state.ball, state.rolled_at or state.ball)
        rolled = (hole for hole in self.layout.holes if hole.colour == state.colour)
        return [hole for hole in rolled if not any(map(hole.holds, lain_at))]

    def score_ending(self, score: Sides[int]) -> Message | None:
        if self.settings.first_to:
            return super().score_ending(score)
        if abs(score.home - score.away) >= WINNING_LEAD:
            return book.LEAD_OF_TWO
        return book.TWO_ALL if score.home == score.away >= SHOOTOUT_AT else None

    def line_up(self, state: BillonState) -> Outcome[BillonState]:
        spot = self.layout.ends[other(state.attacker)].penalty_mm
        taken = len(state.kicks)
        period = "shootout" if taken < SHOOTOUT_SHOTS else "golden_goal"
        calls = [Call("golden_goal", state.attacker, book.STILL_LEVEL)] if taken == SHOOTOUT_SHOTS else []
        return replace(_to_roll(state, spot), period=period, awaiting="flick", flicks_left=1), calls

    def _penalty(self, state: BillonState, scored: bool) -> Outcome[BillonState]:
        side = state.attacker
        call = Call("goal", side, book.PENALTY_SCORED) if scored else Call("miss", side, book.PENALTY_MISSED)
        return after_kick(self, replace(state, possessions=state.possessions + 1), call)

    def shootout_ending(self, kicks: Kicks) -> Message | None:
        if len(kicks) > SHOOTOUT_SHOTS:
            won = is_decided(kicks) if self.settings.golden_goal_in_pairs else leader(tally_of(kicks))
            return book.GOLDEN_GOAL if won else None
        may_end = len(kicks) == SHOOTOUT_SHOTS or self.settings.shootout_stops_early
        return super().shootout_ending(kicks) if may_end else None

    def back_in_play(self, state: BillonState) -> BillonState:
        return replace(_to_roll(state, self.layout.centre_mm), period="play")

    def correct(self, state: BillonState, correction: Correct) -> Outcome[BillonState]:
        if correction.ball and not inside(correction.ball, self.layout.pitch_mm):
            raise Refusal(book.OFF_PITCH)
        if correction.colour is not None:
            if state.colour is None:
                raise Refusal(common.NOT_NOW)
            state = self._for(correction.colour, state)
        ball = correction.ball or state.ball
        if correction.attacker == other(state.attacker):
            return by_the_score(self, _change_sides(state, ball))
        unflicked = state.flicks_left == self.settings.flicks_for(state.attacker)
        return by_the_score(self, replace(state, ball=ball, rolled_at=ball if unflicked else state.rolled_at))

    def choices(self, state: BillonState) -> list[Json]:
        layout = self.layout
        match state.awaiting:
            case "start":
                return [{"do": "start", "team": side} for side in SIDES]
            case "roll":
                return [{"do": "roll", "colour": colour} for colour in layout.die]
            case "flick":
                goals = [layout.ends[side].goal_mm for side in SIDES]
                rests = [*goals, layout.centre_mm, *(hole.at_mm for hole in layout.holes)]
                out = {"do": "flick", "out_mm": [state.ball[0], layout.pitch_mm[1]]}
                return [*({"do": "flick", "rest_mm": list(rest)} for rest in rests), out]
        return []

    def chance(self, state: BillonState) -> list[Json]:
        return self.choices(state) if state.awaiting in ("start", "roll") else []

    def starters(self, state: BillonState) -> list[Json]:
        return [{"do": "start", "team": "home"}]  # The oldest player starts, and takes the home side.

    def goes(self, state: BillonState) -> dict[Side, int]:
        return {state.attacker: state.possessions // 2}

    def details(self, state: BillonState) -> Json:
        return {
            "ball": list(state.ball),
            "colour": state.colour,
            "flicks_left": state.flicks_left,
            "may_shoot": self.may_shoot(state),
            "targets": [list(hole.at_mm) for hole in self.holes_that_count(state)],
            "finger": self.instruction(state).code if state.period == "shootout" else None,
            "possessions": state.possessions,
        }

    def instruction(self, state: BillonState) -> Message:
        if state.period == "shootout":
            return book.PENALTIES[len(state.kicks) // 2]
        if state.period == "golden_goal":
            return book.OTHER_HAND
        if not state.colour:
            return book.START if state.awaiting == "start" else book.ROLL
        if self.holes_that_count(state):
            return book.flick_to(state.colour, or_shoot=self.may_shoot(state))
        if self.may_shoot(state):
            return book.FLICK_AT_GOAL
        once_across = replace(state, ball=self.layout.ends[other(state.attacker)].penalty_mm)
        return (
            book.CROSS_THEN_SHOOT if state.flicks_left > 1 and self.may_shoot(once_across) else book.NO_TARGET
        )

    def reminder(self, state: BillonState) -> Message | None:
        hole = self.layout.hole_at(state.rolled_at) if state.rolled_at else None
        if hole and hole.colour == state.colour:
            return book.SAME_HOLE
        defender = other(state.attacker)
        if state.colour == GOAL_COLOUR or (state.colour and self.layout.half_at(state.ball) == defender):
            return self._disallowed(state, defender)
        return None


def _to_roll(state: BillonState, puck_mm: Point) -> BillonState:
    return replace(state, awaiting="roll", ball=puck_mm, colour=None, flicks_left=0, rolled_at=None)


def _change_sides(state: BillonState, puck_mm: Point) -> BillonState:
    return replace(
        _to_roll(state, puck_mm), attacker=other(state.attacker), possessions=state.possessions + 1
    )


def _turnover(state: BillonState, puck_mm: Point, rule: Message, *before: Call) -> Outcome[BillonState]:
    return _change_sides(state, puck_mm), [*before, Call("turnover", other(state.attacker), rule)]
