"""What every game has in common: its state, its calls, and the shape of its rules."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, Literal, TypeVar

from referee.geometry import Point, Side, Sides
from referee.inputs import Json, Model
from referee.messages import Message, Translate

NIL_NIL = Sides[int](home=0, away=0)


class Layout(Model, ABC):
    """A game's section of a board file."""

    @abstractmethod
    def places(self) -> dict[str, Point]:
        """The named points that have to lie on the board."""


@dataclass(frozen=True)
class Call:
    """`side` is who gains the ball, scores, saves or wins; for a fault or a miss, who made it."""

    call: str
    side: Side | Literal["both"]
    rule: Message

    def as_json(self, translate: Translate = str) -> Json:
        return {"call": self.call, "side": self.side, "rule": self.rule.code, "why": self.rule.say(translate)}


class Refusal(Exception):
    """A well-formed action that the rules do not allow now."""

    def __init__(self, rule: Message) -> None:
        super().__init__(rule)
        self.rule = rule


@dataclass(frozen=True, kw_only=True)
class State:
    period: str
    awaiting: str = "start"
    attacker: Side = "home"
    score: Sides[int] = NIL_NIL
    shootout: Sides[int] = NIL_NIL
    winner: Side | Literal["draw"] | None = None


S = TypeVar("S", bound=State)
Outcome = tuple[S, list[Call]]


def add_one(tally: Sides[int], side: Side) -> Sides[int]:
    return tally.having(side, tally[side] + 1)


def leader(tally: Sides[int]) -> Side | None:
    return None if tally.home == tally.away else "home" if tally.home > tally.away else "away"


def full_time(state: S, rule: Message, *before: Call) -> Outcome[S]:
    """Ends the match as it stands. Shoot-out goals break a tie."""
    winner = leader(state.score) or leader(state.shootout)
    over = replace(state, period="over", awaiting="nothing", winner=winner or "draw")
    return over, [*before, Call("full_time", winner or "both", rule)]


class Rules(ABC, Generic[S]):
    """One game on one board with its settings. Every method is a pure function."""

    name: ClassVar[str]
    layout_model: ClassVar[type[Layout]]
    settings_model: ClassVar[type[Model]]
    actions: ClassVar[dict[str, type[Model]]]
    """The fields of each action, by its `do`. `undo` and `time_up` belong to the match."""
    former_settings: ClassVar[Json] = {}
    """What a match stored in format 1 was played under, where that is no longer the default."""

    def __init__(self, layout: Any, settings: Any) -> None:
        self.layout = layout
        self.settings = settings

    @abstractmethod
    def opening(self) -> S:
        """The state before the start."""

    @abstractmethod
    def rule(self, state: S, action: Model) -> Outcome[S]:
        """Rules on an action in a match that is not over, or raises Refusal."""

    @abstractmethod
    def choices(self, state: S) -> list[Json]:
        """Actions that move the match on; of positions, a few. They give hands away: never show them."""

    @abstractmethod
    def details(self, state: S) -> Json:
        """The game's own part of the public state, `ball` included. Nothing secret."""

    @abstractmethod
    def instruction(self, state: S) -> Message:
        """What the players should do next, in a match that is not over."""

    def reminder(self, state: S) -> Message | None:
        """A coach's warning of a foul that is about to happen."""
        return None

    def last_turn(self, state: S) -> bool:
        """Whether play is in the last turn of a period."""
        return False

    def chance(self, state: S) -> list[Json]:
        """Equally likely actions, one of which the box may draw for the players now: a roll, a toss."""
        return self.choices(state) if state.awaiting == "start" else []
