"""Billon for one player: flicks with no die, which are counted towards a personal best."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from math import dist
from typing import ClassVar

from referee import rulebook as common
from referee.actions import Start
from referee.billon import rulebook as book
from referee.billon.actions import Flick, RuleSettings
from referee.billon.layout import BillonLayout, Hole
from referee.billon.rules import Billon, BillonState
from referee.game import Call, Outcome, Refusal, add_one
from referee.geometry import Point, Side, inside
from referee.inputs import Json, Model
from referee.messages import Message

PLAYER: Side = "home"

PUT_PUCK = Message("drill_start", "Put the puck on the marked place, then start.")
IN_THE_RING = Message("in_the_ring", "The puck stopped in the ring.")
NOT_IN_THE_RING = Message("not_in_the_ring", "The puck did not stop in the ring.")
IN_THE_GOAL = Message("in_the_goal", "The puck stopped in the green goal.")
FROM_THERE = Message("from_there", "Flick again from where the puck lies.")
PUT_BACK = Message("flick_again", "That flick counts. Put the puck back, and try again.")
DRILL_OVER = Message("drill_over", "The drill is over.")


@dataclass(frozen=True, kw_only=True)
class DrillState(BillonState):
    period: str = "drill"
    marks: tuple[bool, ...] = ()
    """For each round that is over, whether the puck stopped in its target."""
    flicks: int = 0


@dataclass(frozen=True)
class Round:
    spot_mm: Point
    target: Hole


class Drill(Billon):
    """Rounds, each from a spot to a target. The score counts the targets reached."""

    actions: ClassVar = {"start": Start, "flick": Flick}
    title: ClassVar[Message]
    fewer_is_better: ClassVar = False

    def __init__(self, layout: BillonLayout, settings: RuleSettings) -> None:
        super().__init__(layout, settings)
        self.rounds = self._rounds()

    @abstractmethod
    def _rounds(self) -> list[Round]: ...

    @abstractmethod
    def _flicked(self, state: DrillState, rest: Point | None) -> Outcome[BillonState]:
        """`rest` is None for a puck that left the pitch. The flick has been counted."""

    def opening(self) -> BillonState:
        return DrillState(ball=self.rounds[0].spot_mm)

    def rule(self, state: BillonState, action: Model) -> Outcome[BillonState]:
        assert isinstance(state, DrillState)
        match state.awaiting, action:
            case "start", Start():
                return replace(state, awaiting="flick"), [Call("kick_off", PLAYER, common.KICK_OFF)]
            case "flick", Flick(rest_mm=rest):
                if rest and not inside(rest, self.layout.pitch_mm):
                    raise Refusal(book.OFF_PITCH)
                return self._flicked(replace(state, flicks=state.flicks + 1), rest)
        raise Refusal(common.NOT_NOW)

    def _round(self, state: BillonState) -> Round:
        assert isinstance(state, DrillState)
        return self.rounds[min(len(state.marks), len(self.rounds) - 1)]

    def _hits(self, state: DrillState, rest: Point | None) -> bool:
        return rest is not None and self._round(state).target.holds(rest)

    def _end_round(self, state: DrillState, hit: bool, call: Call) -> Outcome[BillonState]:
        score = add_one(state.score, PLAYER) if hit else state.score
        state = replace(state, marks=(*state.marks, hit), score=score)
        if len(state.marks) < len(self.rounds):
            return replace(state, ball=self._round(state).spot_mm), [call]
        over = replace(state, period="over", awaiting="nothing", winner=PLAYER)
        return over, [call, Call("full_time", PLAYER, DRILL_OVER)]

    def may_shoot(self, state: BillonState) -> bool:
        return state.awaiting == "flick" and self._round(state).target == self.layout.ends.away.goal

    def holes_that_count(self, state: BillonState) -> list[Hole]:
        return [self._round(state).target] if state.awaiting == "flick" and not self.may_shoot(state) else []

    def starters(self, state: BillonState) -> list[Json]:
        return [{"do": "start", "team": PLAYER}]

    def chance(self, state: BillonState) -> list[Json]:
        return self.starters(state) if state.awaiting == "start" else []

    def details(self, state: BillonState) -> Json:
        assert isinstance(state, DrillState)
        drill = {
            "name": self.settings.drill,
            "title": self.title.text,
            "marks": list(state.marks),
            "rounds": len(self.rounds),
            "result": state.flicks if self.fewer_is_better else sum(state.marks),
            "fewer_is_better": self.fewer_is_better,
            "finished": len(state.marks) == len(self.rounds),
        }
        colour = self._round(state).target.colour if state.awaiting == "flick" else None
        return super().details(state) | {"drill": drill, "colour": colour}

    def instruction(self, state: BillonState) -> Message:
        return PUT_PUCK if state.awaiting == "start" else book.FLICK_AT_GOAL

    def reminder(self, state: BillonState) -> Message | None:
        return None


class StopInTheRing(Drill):
    """One flick from the centre spot at each of ten holes, the nearest first."""

    title = Message("ring", "Stop in the ring")
    ROUNDS = 10

    def _rounds(self) -> list[Round]:
        centre = self.layout.centre_mm
        holes = [hole for hole in self.layout.holes if not hole.holds(centre)] or [self.layout.ends.away.goal]
        holes.sort(key=lambda hole: round(dist(hole.at_mm, centre)))
        return [Round(centre, holes[n * len(holes) // self.ROUNDS]) for n in range(self.ROUNDS)]

    def _flicked(self, state: DrillState, rest: Point | None) -> Outcome[BillonState]:
        hit = self._hits(state, rest)
        call = Call("success", PLAYER, IN_THE_RING) if hit else Call("miss", PLAYER, NOT_IN_THE_RING)
        return self._end_round(state, hit, call)

    def instruction(self, state: BillonState) -> Message:
        if state.awaiting == "start":
            return PUT_PUCK
        values = {"colour": book.colour_name(self._round(state).target.colour)}
        return Message("ring", "From the centre spot, stop the puck in the ring: %(colour)s.", values)


class FiveFingers(Drill):
    """One side's half of a shoot-out."""

    title = Message("fingers", "Five-finger shoot-out")

    def _rounds(self) -> list[Round]:
        end = self.layout.ends.away
        return [Round(end.penalty_mm, end.goal)] * len(book.PENALTIES)

    def _flicked(self, state: DrillState, rest: Point | None) -> Outcome[BillonState]:
        hit = self._hits(state, rest)
        call = Call("goal", PLAYER, book.PENALTY_SCORED) if hit else Call("miss", PLAYER, book.PENALTY_MISSED)
        return self._end_round(state, hit, call)

    def instruction(self, state: BillonState) -> Message:
        assert isinstance(state, DrillState)
        return book.PENALTIES[len(state.marks)] if state.awaiting == "flick" else PUT_PUCK

    def details(self, state: BillonState) -> Json:
        finger = self.instruction(state).code if state.awaiting == "flick" else None
        return super().details(state) | {"finger": finger}


class FewestFlicks(Drill):
    """Three goals, from further and further away. Like golf, each flick starts where the last stopped."""

    title = Message("fewest", "Fewest flicks to goal")
    fewer_is_better = True

    def _rounds(self) -> list[Round]:
        ends = self.layout.ends
        spots = self.layout.centre_mm, ends.home.penalty_mm, ends.home.goal_mm
        return [Round(spot, ends.away.goal) for spot in spots]

    def _flicked(self, state: DrillState, rest: Point | None) -> Outcome[BillonState]:
        if self._hits(state, rest):
            return self._end_round(state, True, Call("goal", PLAYER, IN_THE_GOAL))
        if rest is None:
            return state, [Call("out", PLAYER, PUT_BACK)]
        return replace(state, ball=rest), [Call("flick_spent", PLAYER, FROM_THERE)]


DRILLS: dict[str, type[Drill]] = {"ring": StopInTheRing, "fingers": FiveFingers, "fewest": FewestFlicks}


def drill_rules(layout: BillonLayout, settings: RuleSettings) -> Drill:
    assert settings.drill
    return DRILLS[settings.drill](layout, settings)
