"""What tables and hub say to each other, as JSON. See docs/mqtt.md."""

from typing import Annotated, Literal, TypeVar

from pydantic import ConfigDict, Field
from pydantic_core import from_json

from device.storage.match_setup import Label, Team
from referee.actions import Goals
from referee.geometry import Side, Sides
from referee.inputs import InputError, Model, Name, check_format, validate
from referee.messages import Message
from referee.tournament.fixtures import Result

FORMAT = 1
LIMIT_BYTES = 16 << 10
"""A state is about 1 kB. No picture fits."""
HEARTBEAT_S = 10.0
"""A table repeats its state this often, so that silence means it has gone."""

Id = Annotated[str, Field(min_length=1, max_length=80)]
Winner = Side | Literal["draw"] | None
Verb = Literal["start", "pause", "resume", "finish", "mute", "unmute", "set_up"]


class Note(Model):
    """Any message. A later release may add keys to it."""

    model_config = ConfigDict(extra="ignore")

    format: Literal[1] = 1


class Status(Note):
    online: bool
    run: Id
    """New each time that the table's program starts."""


class HubStatus(Note):
    online: bool
    deleted_classes: tuple[Id, ...] = ()


class Welcome(Note):
    """The hub's answer to a box that greets it."""

    key: str
    accepted: bool
    """False if the name is another table's."""


class MatchRules(Model):
    """What the teacher sets for all tables. Each plays the game on its own board."""

    game: Name = "billon"
    rules: Annotated[dict[Name, bool | int | Label], Field(max_length=20)] = Field(default_factory=dict)
    time_limit_s: Annotated[int, Field(ge=1, le=4 * 3600)] | None = None
    coach: bool = False


class MatchState(Model):
    """The referee's public state, of which the hub reads these keys."""

    model_config = ConfigDict(extra="allow")

    score: Sides[int]
    shootout: Sides[int]
    awaiting: Name
    winner: Winner


class TableState(Note):
    session: Id
    """New at each connection of table or hub. A command has to quote it."""
    match: Id
    fixture: Id | None
    teams: Sides[Label]
    match_rules: MatchRules
    state: MatchState
    clock_s: Annotated[float, Field(ge=0, le=1e9)]
    running: bool
    paused: bool
    muted: bool
    question: bool
    camera: Literal["none", "watching", "trouble"]
    problem: str | None
    unsent_results: int
    name_in_use: bool
    held: bool = False
    """Paused by the teacher, so that the pupils cannot play on."""
    class_id: Id | None = None
    """The class that the teams' names came from."""
    set_up_as: str | None = None
    """The `serial` of the last set-up that it took; empty before the first, and None if it reports none."""
    forgotten: tuple[Id, ...] = ()
    """The deleted classes of which nothing is left on its disk."""

    @property
    def in_play(self) -> bool:
        return self.state.awaiting not in ("start", "nothing")


class CallNote(Note):
    table: str
    match: Id
    number: int
    call: str
    side: str
    rule: str
    why: str
    teams: Sides[Label]
    score: Sides[int]


class Receipt(Note):
    match: Id
    revision: Annotated[int, Field(ge=0, le=1 << 31)]


class PlayedResult(Result):
    corrected: bool = False
    """The players changed the score by hand."""


class ResultNote(Receipt):
    fixture: Id
    score: Sides[Goals]
    shootout: Sides[Goals]
    winner: Winner
    """None if the ending was undone."""
    corrected: bool = False
    first: PlayedResult | None = None
    """The result when the match first ended, if anything has been played since."""
    game: Name | None = None
    counts: dict[Name, Annotated[int, Field(ge=0, le=10_000)]] = Field(default_factory=dict, max_length=40)
    """For the class's worksheet: how often each outcome of the game's survey came up."""

    @property
    def result(self) -> PlayedResult:
        return PlayedResult(score=self.score, shootout=self.shootout, corrected=self.corrected)


class Command(Note):
    do: Verb
    session: Id
    match: Id | None = None
    """If given, the command is for this match alone."""
    match_rules: MatchRules | None = None
    teams: Sides[Team] | None = None
    fixture: Id | None = None
    sealed_teams: str | None = None
    """`teams` with their players, for the one table whose key opens it."""
    hold: bool = False
    """With `pause`: the players cannot play on until they are told to."""
    board: Id | None = None
    withdraws: Id | None = None
    """A fixture that the table is to give up, even in mid-match."""
    serial: str = ""
    """Stands for the set-up, and comes back as the state's `set_up_as`."""


N = TypeVar("N", bound=Note)


def read_note(kind: type[N], payload: bytes) -> N:
    """Raises InputError for anything else."""
    if len(payload) > LIMIT_BYTES:
        raise InputError(Message("too_big", "is larger than %(kb)s kB", {"kb": LIMIT_BYTES >> 10}))
    try:
        # Stricter than `json`: whatever it reads can be stored, and passed on to a browser.
        data = from_json(payload, allow_inf_nan=False)
    except ValueError as error:
        values = {"syntax": "JSON", "detail": error}
        raise InputError(Message("syntax", "is not valid %(syntax)s (%(detail)s)", values)) from None
    check_format(data if isinstance(data, dict) else {}, FORMAT)
    return validate(kind, data)


def class_of(fixture: str) -> str:
    """A fixture's id begins with its class's."""
    return fixture.partition(":")[0]
