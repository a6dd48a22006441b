"""What the Table tells screens, lights and the hub."""

from dataclasses import dataclass, field
from typing import Any, Literal

from device.table.doubts import Doubt
from device.table.setup import MatchSetup
from referee.board import Board
from referee.game import Call
from referee.geometry import Point
from referee.inputs import Json
from referee.match import Match, Ruling
from referee.messages import Message, Translate
from vision.reports import Evidence, Hint

Cue = Literal["new_match", "pause", "resume", "question", "last_minute", "last_turn"]


@dataclass(frozen=True)
class Sight:
    """How the camera is doing, and what it sees that is not a play."""

    camera: Literal["none", "watching", "trouble"] = "none"
    trouble: Message | None = None
    hint: Hint | None = None
    pieces_mm: dict[str, Point] = field(default_factory=dict)


@dataclass(frozen=True)
class Play:
    """A ruling that has been journalled."""

    number: int
    source: str
    ruling: Ruling[Any]
    replay: str | None = None
    """The id of its replay, if the camera saw it."""

    def as_json(self, translate: Translate = str) -> Json:
        calls = [call.as_json(translate) for call in self.ruling.calls]
        about = {"number": self.number, "source": self.source, "replay": self.replay}
        return {**about, "action": self.ruling.action, "calls": calls}


@dataclass(frozen=True)
class Snapshot:
    match_id: str
    version: int
    """Changes whenever the match does. A tap carries the one that it saw."""
    setup: MatchSetup
    board: Board
    match: Match[Any]
    clock_s: float
    running: bool
    paused: bool
    muted: bool
    sight: Sight
    doubts: tuple[Doubt, ...]
    """The open questions, oldest first."""
    last: Play | None
    """The latest play that made a call."""
    warning: Message | None

    @property
    def question(self) -> Doubt | None:
        """The question to show: the newest."""
        return self.doubts[-1] if self.doubts else None

    def player(self, state: Json) -> str | None:
        """Whose go it is, in a game where team-mates take possessions in rotation."""
        players = self.setup.teams[self.match.state.attacker].players
        return (
            players[state["possessions"] // 2 % len(players)] if players and "possessions" in state else None
        )

    def as_json(self, translate: Translate = str) -> Json:
        match, sight, state = self.match, self.sight, self.match.public_state()

        def said(message: Message | None) -> Json | None:
            return message.as_json(translate) if message else None

        hint = sight.hint
        return {
            "state": state,
            "match": self.match_id,
            "version": self.version,
            "game": self.board.game,
            "board_name": self.board.name,
            "setup": self.setup.model_dump(mode="json"),
            "player": self.player(state),
            "clock": {
                "elapsed_s": round(self.clock_s, 2),
                "running": self.running,
                "limit_s": self.setup.time_limit_s,
            },
            "paused": self.paused,
            "muted": self.muted,
            "can_undo": match.depth > 0,
            "instruction": said(match.instruction()),
            "reminder": said(match.rules.reminder(match.state) if self.setup.coach else None),
            "last": self.last.as_json(translate) if self.last else None,
            "question": self.question.as_json(translate) if self.question else None,
            "hint": hint
            and {
                **hint.say.as_json(translate),
                "piece": hint.piece,
                "to_mm": hint.to_mm,
                "from_mm": hint.from_mm,
            },
            "camera": {"status": sight.camera, "trouble": said(sight.trouble), "pieces_mm": sight.pieces_mm},
            "warning": said(self.warning),
        }


@dataclass(frozen=True)
class Update:
    """One change. Its plays are on disk already, and are to be announced once."""

    snapshot: Snapshot
    plays: tuple[Play, ...] = ()
    cues: tuple[Cue, ...] = ()
    evidence: dict[str, Evidence] = field(default_factory=dict)
    """By the id of the replay to make from it."""

    @property
    def calls(self) -> list[Call]:
        return [call for play in self.plays for call in play.ruling.calls]
