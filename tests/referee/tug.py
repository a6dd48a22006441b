"""A third game, which no source file knows: both sides pull in secret, and the stronger pull scores."""

from dataclasses import replace
from typing import Annotated, ClassVar

from pydantic import Field

from referee import rulebook
from referee.actions import Correction, Start
from referee.endings import after_kick, by_the_score
from referee.game import Call, Layout, Refusal, Rules, State, add_one
from referee.geometry import SIDES, Point, other
from referee.house_rules import HouseRules
from referee.inputs import Model
from referee.messages import Message

BOARD = 'format = 1\nname = "Tug"\ngame = "tug"\nsize_mm = [100, 100]\n[tug]\nknot_mm = [50, 50]\n'
STRONGER = Message("stronger", "The stronger pull scores.")
TOO_HARD = Message("too_hard", "The rope would snap.")


class TugLayout(Layout):
    knot_mm: Point

    def places(self):
        return {"knot_mm": self.knot_mm}


class TugSettings(HouseRules):
    first_to: int = 2
    strongest: int = 3


class Pull(Model):
    attack: Annotated[int, Field(ge=0)]
    defence: Annotated[int, Field(ge=0)]


class Tug(Rules):
    name = "tug"
    layout_model = TugLayout
    settings_model = TugSettings
    actions: ClassVar = {"start": Start, "pull": Pull, "correct": Correction}
    face_down = frozenset({"attack", "defence"})
    announced_as: ClassVar = {"stalemate": "turnover"}

    def opening(self):
        return State(period="tugging")

    def rule(self, state, action):
        if isinstance(action, Start) != (state.awaiting == "start"):
            raise Refusal(rulebook.NOT_NOW)
        if isinstance(action, Start):
            return replace(state, attacker=action.team, awaiting="pull"), [
                Call("kick_off", action.team, STRONGER)
            ]
        if action.defence > self.settings.strongest:
            raise Refusal(TOO_HARD, other(state.attacker))
        scored = action.attack > action.defence
        call = Call("goal" if scored else "stalemate", state.attacker, STRONGER)
        if state.in_shootout:
            return after_kick(self, state, call)
        score = add_one(state.score, state.attacker) if scored else state.score
        return by_the_score(self, replace(state, score=score, attacker=other(state.attacker)), call)

    def correct(self, state, correction):
        return by_the_score(self, replace(state, attacker=correction.attacker or state.attacker))

    def line_up(self, state):
        return replace(state, period="shootout", awaiting="pull"), []

    def back_in_play(self, state):
        return replace(state, period="tugging")

    def choices(self, state):
        if state.awaiting == "start":
            return [{"do": "start", "team": side} for side in SIDES]
        return [{"do": "pull", "attack": attack, "defence": 1} for attack in (1, 2)]

    def details(self, state):
        return {"ball": self.layout.knot_mm}

    def instruction(self, state):
        return Message("pull", "Pull!")
