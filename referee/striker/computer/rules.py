"""Card Striker with the computer as one side.

Where two players would choose at once, the player first lays their half, with `lay`. The computer chooses
its own half without being shown that, and then taps the whole play like anyone else.
"""

from dataclasses import dataclass, fields, replace
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field, model_validator

from referee import rulebook as common
from referee.equilibrium import Solver
from referee.game import Outcome, Refusal
from referee.geometry import Side
from referee.inputs import Json, Model
from referee.messages import Message
from referee.striker.actions import Cards, Correct, Shoot, Time
from referee.striker.computer.policy import SKILLS, Policy
from referee.striker.layout import Card, Zone
from referee.striker.rules import Striker
from referee.striker.state import StrikerState

PLAYER: Side = "home"
COMPUTER: Side = "away"

THINKING = Message("computer_up", "It is the computer's go.")
MOVE_TIME = Message("time", "Move the time chip on, then lay one card.")
LAY_CARD = Message("cards", "Lay one card, face up.")
LAY_SHOT = Message("shot", "Shoot! Lay a shot card, face up.")
PLACE_KEEPERS = Message("keepers", "The computer is shooting! Put your keepers in your goal.")


class Lay(Model):
    """The player's half of a turn or a shot."""

    card: Card | None = None
    aim: Zone | None = None
    super: bool = False
    keepers: Annotated[tuple[Zone, ...], Field(max_length=8)] | None = None

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if [self.card, self.aim, self.keepers].count(None) != 2 or (self.super and not self.aim):
            raise ValueError("a player lays a card, an aim or keepers")
        return self


class TakeAim(Model):
    """The computer lays its shot card face down."""

    super: bool = False


@dataclass(frozen=True, kw_only=True)
class HalfPlayed(StrikerState):
    laid: Lay | None = None
    aiming: TakeAim | None = None


class AgainstComputer(Striker):
    actions: ClassVar = Striker.actions | {"lay": Lay, "take_aim": TakeAim}
    face_down = Striker.face_down | {"card"}
    computer_side = COMPUTER

    def rule(self, state: StrikerState, action: Model) -> Outcome[StrikerState]:
        half = _half_played(state)
        match action:
            case Time():
                return super().rule(state, action)
            case Lay() if not self.computer_is_up(state):
                super().rule(state, self._trial(half, action))
                return replace(half, laid=action), []
            case TakeAim() if _computer_shoots(state) and not half.aiming:
                super().rule(state, Shoot(aim="left", keepers=(), super=action.super))
                return replace(half, aiming=action), []
        return super().rule(_public(state), action)

    def _trial(self, state: HalfPlayed, laid: Lay) -> Model:
        """A whole play that the rules refuse only if they would refuse the player's half."""
        if laid.card:
            return Cards(home=laid.card, away=state.hands[COMPUTER][0])
        if laid.aim and state.attacker == PLAYER:
            return Shoot(aim=laid.aim, keepers=(), super=laid.super)
        if laid.keepers is not None and state.aiming:
            return Shoot(aim="left", keepers=laid.keepers, super=state.aiming.super)
        raise Refusal(common.NOT_NOW)

    def correct(self, state: StrikerState, correction: Correct) -> Outcome[StrikerState]:
        return super().correct(_public(state), correction)

    def line_up(self, state: StrikerState) -> Outcome[StrikerState]:
        return super().line_up(_public(state))

    def fouls_count(self, side: Side) -> bool:
        return side == PLAYER and super().fouls_count(side)

    def keepers_to_place(self, state: StrikerState) -> int | None:
        """How many the player may put in goal, if the computer's shot is waiting for them."""
        half = _half_played(state)
        waiting = half.aiming and not half.laid and not state.winner
        return self.keepers_allowed(state, half.aiming.super) if half.aiming and waiting else None

    def computer_is_up(self, state: StrikerState) -> bool:
        if state.awaiting in ("start", "nothing"):
            return False
        if _half_played(state).laid:
            return True
        return state.attacker == COMPUTER and state.awaiting != "cards" and not self.keepers_to_place(state)

    def computer_replies(self, state: StrikerState) -> bool:
        return _half_played(state).laid is not None

    def computer_move(self, state: StrikerState, solve: Solver) -> Json:
        assert self.settings.computer
        half = _half_played(state)
        policy = Policy(self, _public(state), COMPUTER, SKILLS[self.settings.computer], self.settings.seed)
        match state.awaiting, half.laid, half.aiming:
            case "cards", Lay(card=card), _:
                return {"do": "cards", PLAYER: card, COMPUTER: policy.card(solve)}
            case "ball", _, _ if state.clock_is_behind:
                return {"do": "time", "to": state.turn}
            case "ball", _, _:
                return {"do": "ball", "to": policy.square()}
            case "bonus", _, _:
                return {"do": "bonus", "pick": policy.bonus()}
            case _, laid, TakeAim(super=super_shot):
                keepers = list(laid.keepers or ()) if laid else []
                return {"do": "shoot", "aim": policy.aim(), "keepers": keepers, "super": super_shot}
            case _, Lay(aim=aim, super=super_shot), _:
                return {"do": "shoot", "aim": aim, "keepers": policy.keepers(super_shot), "super": super_shot}
        shot = policy.shot()
        return {"do": "play_on"} if shot == "none" else {"do": "take_aim", "super": shot == "super"}

    def details(self, state: StrikerState) -> Json:
        computer = {
            "level": self.settings.computer,
            "side": COMPUTER,
            "is_up": self.computer_is_up(state),
            "keepers_to_place": self.keepers_to_place(state),
            "player_used_up": self.coaching(state)["used_up"][PLAYER],
        }
        return super().details(state) | {"computer": computer}

    def instruction(self, state: StrikerState) -> Message:
        if self.computer_is_up(state):
            return THINKING
        if self.keepers_to_place(state):
            return PLACE_KEEPERS
        usual = super().instruction(state)
        return {"time": MOVE_TIME, "cards": LAY_CARD, "shot": LAY_SHOT}.get(usual.code, usual)

    def reminder(self, state: StrikerState) -> Message | None:
        return super().reminder(state) if state.attacker == PLAYER else None


def _computer_shoots(state: StrikerState) -> bool:
    return state.attacker == COMPUTER and state.awaiting in ("shot", "long_shot")


def _common_fields(state: StrikerState) -> dict[str, Any]:
    return {field.name: getattr(state, field.name) for field in fields(StrikerState)}


def _half_played(state: StrikerState) -> HalfPlayed:
    return state if isinstance(state, HalfPlayed) else HalfPlayed(**_common_fields(state))


def _public(state: StrikerState) -> StrikerState:
    """Without anything that has been laid and not yet answered."""
    return StrikerState(**_common_fields(state)) if isinstance(state, HalfPlayed) else state
