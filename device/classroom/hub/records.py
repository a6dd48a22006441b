"""What the hub keeps through a restart."""

from typing import Literal

from pydantic import Field

from device.classroom.protocol.messages import Id, MatchRules, PlayedResult, ResultNote
from referee.inputs import Model
from referee.tournament.fixtures import Result
from referee.tournament.tournament import Tournament

TableKind = Literal["box", "hosted", "paper"]
"""A paper table has no device: the teacher enters its results."""
Scoring = Literal["by_camera", "score_only", "every_play"]
"""What pupils enter. `by_camera` is the score alone, but for the tables that have a camera."""


class KeptLesson(Model):
    match_rules: MatchRules | None = None
    """None leaves each table to its own."""
    scoring: Scoring = "by_camera"
    board: str | None = None
    """For hosted tables. None leaves each on the board that it last used for the game."""
    left_s: float | None = None
    """On the countdown, when it was last saved."""
    open_class: str | None = None
    deleted_classes: tuple[Id, ...] = ()


class KeptTable(Model):
    name: str
    kind: TableKind = "box"
    key: str | None = None
    """The secret in a hosted table's QR code."""
    signer: str | None = None
    """The public key of the box that has this name."""
    classes: frozenset[str] = frozenset()
    """Those whose names it has been sent, and has not yet reported erased."""


class SchoolClass(Model):
    id: str
    edition: int = 1
    """Rises with each new draw, so that no result of an earlier one counts."""
    tournament: Tournament
    automatic: bool = False
    """Send each next match without waiting for the teacher."""
    name: str = ""
    """Given when the teacher saves the class for another lesson."""
    readings: dict[str, str] = Field(default_factory=dict)
    """Furigana, by the pupil's name."""
    lesson_s: int | None = None
    """The length of the lesson that the tournament has to fit."""
    lesson_begun: bool = False

    def ticket(self, key: str, attempt: int) -> str:
        """The id under which a table plays a fixture. Only the newest ticket's result counts."""
        return f"{self.id}:{self.edition}:{key}:{attempt}"


class Booking(Model):
    """What has been done with one fixture."""

    attempt: int = 1
    table: str | None = None
    """Only this table's result counts."""
    limit_s: int | None = None
    """Set when the match has to be shorter than the rules say, for the lesson to end on time."""
    played: PlayedResult | None = None
    entered: Result | None = None
    """The teacher's word, which outranks any table's."""
    latest: ResultNote | None = None
    disputed: bool = False
    """`latest` would change the result, and awaits the teacher's consent."""

    @property
    def result(self) -> Result | None:
        return self.entered or self.played
