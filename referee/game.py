"""What every game has in common: its state, its calls, and the shape of its rules."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Literal, TypeVar

from referee import rulebook as book
from referee.equilibrium import Solver
from referee.geometry import Point, Side, Sides
from referee.house_rules import HouseRules
from referee.inputs import Json, Model
from referee.messages import Message, Translate
from referee.shootout import Kicks, is_decided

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
    """A well-formed action that the rules do not allow now. `offender` is None for the attacker."""

    def __init__(self, rule: Message, offender: Side | Literal["both"] | None = None) -> None:
        super().__init__(rule)
        self.rule, self.offender = rule, offender


@dataclass(frozen=True, kw_only=True)
class State:
    period: str
    awaiting: str = "start"
    attacker: Side = "home"
    score: Sides[int] = NIL_NIL
    shootout: Sides[int] = NIL_NIL
    kicks: Kicks = ()
    """Those of the shoot-out."""
    winner: Side | Literal["draw"] | None = None
    time_is_up: bool = False
    """The whistle has gone, and only a shoot-out can follow."""
    stopped: bool = False
    """The whistle ended the match, so no correction opens it again."""
    ended_in: tuple[str, str] | None = None
    """The `period` and `awaiting` with which a finished match would have gone on."""

    @property
    def in_shootout(self) -> bool:
        return self.period == "shootout" or bool(self.kicks)

    @property
    def ahead(self) -> Side | None:
        """Who would win if the match ended now."""
        return leader(self.score) or leader(self.shootout)


S = TypeVar("S", bound=State)
Outcome = tuple[S, list[Call]]


def add_one(tally: Sides[int], side: Side) -> Sides[int]:
    return tally.having(side, tally[side] + 1)


def leader(tally: Sides[int]) -> Side | None:
    return None if tally.home == tally.away else "home" if tally.home > tally.away else "away"


class Rules(ABC, Generic[S]):
    """One game on one board with its settings. Every method is a pure function."""

    name: ClassVar[str]
    layout_model: ClassVar[type[Layout]]
    settings_model: ClassVar[type[HouseRules]] = HouseRules
    actions: ClassVar[dict[str, type[Model]]]
    """The fields of each action, by its `do`. `undo` and `time_up` belong to the match."""
    face_down: ClassVar[frozenset[str]] = frozenset()
    """The fields of actions that stay secret unless the action is accepted."""
    announced_as: ClassVar[dict[str, str]] = {}
    """For each call that is the game's own, the common call whose sound it has."""
    former_settings: ClassVar[Json] = {}
    """What a match stored in format 1 was played under, where that is no longer the default."""
    computer_side: ClassVar[Side | None] = None
    """The side that the computer plays."""

    def __init__(self, layout: Any, settings: Any) -> None:
        self.layout = layout
        self.settings = settings

    @abstractmethod
    def opening(self) -> S:
        """The state before the start."""

    @abstractmethod
    def rule(self, state: S, action: Model) -> Outcome[S]:
        """Rules on an action in a match that is not over, or raises Refusal. Never given `correct`."""

    @abstractmethod
    def correct(self, state: S, correction: Any) -> Outcome[S]:
        """Sets the ball and the attacker in open play, and decides what follows. The score is set already."""

    @abstractmethod
    def line_up(self, state: S) -> Outcome[S]:
        """Awaits the attacker's shoot-out kick, beginning the shoot-out if need be."""

    @abstractmethod
    def back_in_play(self, state: S) -> S:
        """Open play as it stood before a shoot-out that a correction calls off."""

    @abstractmethod
    def choices(self, state: S) -> list[Json]:
        """Actions that move the match on; of positions, a few. They give hands away: never show them."""

    @abstractmethod
    def details(self, state: S) -> Json:
        """The game's own part of the public state, `ball` included. Nothing secret."""

    @abstractmethod
    def instruction(self, state: S) -> Message:
        """What the players should do next, in a match that is not over."""

    def score_ending(self, score: Sides[int]) -> Message | None:
        """Why open play ends at this score, if it does. A level score then goes to a shoot-out."""
        target = self.settings.first_to
        return book.FIRST_TO if target and max(score.home, score.away) >= target else None

    def shootout_ending(self, kicks: Kicks) -> Message | None:
        """Why the shoot-out ends after these kicks, if it does."""
        return book.SHOOTOUT_WON if is_decided(kicks) else None

    def goes(self, state: S) -> dict[Side, int]:
        """For each side that acts now, how many goes it has had. Team-mates take them in rotation."""
        return {}

    def coaching(self, state: S) -> Json:
        """What the players could have remembered, which only Coach mode shows."""
        return {}

    def reminder(self, state: S) -> Message | None:
        """A coach's warning of a foul that is about to happen."""
        return None

    def last_turn(self, state: S) -> bool:
        """Whether play is in the last turn of a period."""
        return False

    def chance(self, state: S) -> list[Json]:
        """Equally likely actions, one of which the box may draw for the players now: a roll, a toss."""
        return self.choices(state) if state.awaiting == "start" else []

    def starters(self, state: S) -> list[Json]:
        """The `start` actions from which one is drawn when nobody says who starts."""
        return self.chance(state)

    def computer_is_up(self, state: S) -> bool:
        """Whether the next play is the computer's."""
        return False

    def computer_replies(self, state: S) -> bool:
        """Whether that play only answers what the player has laid, and so needs no pause before it."""
        return False

    def computer_move(self, state: S, solve: Solver) -> Json:
        """The action that the computer taps when it is up."""
        raise NotImplementedError
