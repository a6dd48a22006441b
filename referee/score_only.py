"""Any game, refereed by its players: only the goals and the time are kept."""

from dataclasses import replace
from typing import Any, ClassVar

from referee import rulebook as book
from referee.actions import Correction, Start
from referee.endings import after_kick, by_the_score
from referee.game import Call, Outcome, Refusal, Rules, State, add_one
from referee.geometry import SIDES, Side, other
from referee.inputs import Json, Model
from referee.messages import Message
from referee.shootout import Kicks

BEGIN = Message("begin", "Set the game out, then kick off.")
TAP_GOALS = Message("tap_goals", "Play! Tap the team that scores.")
TAKE_PENALTY = Message("take_penalty", "Take a penalty, then tap how it went.")
TAPPED_GOAL = Message("tapped_goal", "The players gave a goal.")
TAPPED_MISS = Message("tapped_miss", "The penalty was not scored.")


class TappedGoal(Model):
    team: Side


class TappedPenalty(Model):
    scored: bool


class ScoreOnly(Rules[State]):
    """Play runs until the whistle or `first_to`. A shoot-out is as long as the game's own."""

    name = "score_only"
    actions: ClassVar = {"start": Start, "goal": TappedGoal, "penalty": TappedPenalty, "correct": Correction}

    def __init__(self, game: Rules[Any]) -> None:
        super().__init__(game.layout, game.settings)
        self._game = game

    def opening(self) -> State:
        return State(period="play")

    def rule(self, state: State, action: Model) -> Outcome[State]:
        match state.awaiting, action:
            case "start", Start(team=team):
                return replace(state, attacker=team, awaiting="goal"), [
                    Call("kick_off", "both", book.KICK_OFF)
                ]
            case "goal", TappedGoal(team=team):
                scored = replace(state, score=add_one(state.score, team), attacker=other(team))
                return by_the_score(self, scored, Call("goal", team, TAPPED_GOAL))
            case "penalty", TappedPenalty(scored=True):
                return after_kick(self, state, Call("goal", state.attacker, TAPPED_GOAL))
            case "penalty", TappedPenalty():
                return after_kick(self, state, Call("miss", state.attacker, TAPPED_MISS))
        raise Refusal(book.NOT_NOW)

    def correct(self, state: State, correction: Correction) -> Outcome[State]:
        return by_the_score(self, replace(state, attacker=correction.attacker or state.attacker))

    def line_up(self, state: State) -> Outcome[State]:
        return replace(state, period="shootout", awaiting="penalty"), []

    def back_in_play(self, state: State) -> State:
        return replace(state, period="play", awaiting="goal")

    def shootout_ending(self, kicks: Kicks) -> Message | None:
        return self._game.shootout_ending(kicks)

    def choices(self, state: State) -> list[Json]:
        if state.awaiting == "penalty":
            return [{"do": "penalty", "scored": scored} for scored in (True, False)]
        return [] if state.winner else [{"do": state.awaiting, "team": side} for side in SIDES]

    def details(self, state: State) -> Json:
        return {"ball": None, "score_only": True}

    def instruction(self, state: State) -> Message:
        return {"start": BEGIN, "goal": TAP_GOALS, "penalty": TAKE_PENALTY}[state.awaiting]
