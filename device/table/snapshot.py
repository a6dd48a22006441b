"""What the Table tells screens, lights and the hub."""

from dataclasses import dataclass, field
from typing import Any, Literal

from device.storage.match_setup import MatchSetup
from device.table.doubts import Doubt
from device.table.waiting import Waiting
from referee.board import Board
from referee.game import Call
from referee.geometry import Point
from referee.inputs import Json
from referee.lessons import guide_to, new_lessons
from referee.match import Match, Ruling
from referee.messages import Message, Translate
from vision.reports import Evidence, Hint

Cue = Literal["new_match", "pause", "resume", "question", "last_minute", "last_turn"]

HELD = Message("held", "The teacher has paused play.")
IN_TOURNAMENT = Message("in_tournament", "This match is part of the tournament. Ask the teacher.")


@dataclass(frozen=True)
class Sight:
    """How the camera is doing, and what it sees that is not a play."""

    camera: Literal["none", "watching", "trouble"] = "none"
    trouble: Message | None = None
    hint: Hint | None = None
    pieces_mm: dict[str, Point] = field(default_factory=dict)
    in_order: bool = False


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
    held: bool
    """Paused by the teacher."""
    muted: bool
    sight: Sight
    waiting: Waiting
    last: Play | None
    """The latest play that made a call."""
    warning: Message | None

    @property
    def in_play(self) -> bool:
        return self.match.in_play

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        return self.waiting.doubts

    @property
    def question(self) -> Doubt | None:
        """The question to show: the newest."""
        return self.doubts[-1] if self.doubts else None

    @property
    def asking(self) -> Doubt | None:
        return self.waiting.asking

    @property
    def finishing(self) -> bool:
        return self.waiting.finishing

    @property
    def locked(self) -> Message | None:
        """Why the players may not replace or delete the match just now."""
        if self.held:
            return HELD
        return IN_TOURNAMENT if self.setup.fixture and not self.match.over else None

    def _public_setup(self, translate: Translate) -> Json:
        setup = self.setup.model_dump(mode="json", exclude={"rules": {"seed"}})
        setup["teams"] = self.setup.teams_shown(translate).model_dump(mode="json")
        if self.setup.class_id:
            setup["teams"] = {side: {**team, "players": []} for side, team in setup["teams"].items()}
        return setup

    def _guide(self, translate: Translate) -> Json | None:
        if not (guide := guide_to(self.match)):
            return None
        set_out = [
            {
                **step.say.as_json(translate),
                "piece": step.piece,
                "to_mm": next(iter(step.places_mm), None),
                "seen": step.is_seen(self.sight.pieces_mm),
            }
            for step in (() if self.match.depth else guide.set_out())
        ]
        lessons = [lesson.as_json(translate) for lesson in new_lessons(self.match)]
        return {"set_out": set_out, "lessons": lessons}

    def as_json(self, translate: Translate = str) -> Json:
        """As anyone may see it: with no hand, and no name from a class."""
        match, sight, setup = self.match, self.sight, self._public_setup(translate)
        attacker, goes = match.state.attacker, match.rules.goes(match.state)
        players = setup["teams"][attacker]["players"]

        def said(message: Message | None) -> Json | None:
            return message.as_json(translate) if message else None

        hint = sight.hint
        return {
            "state": match.public_state(),
            "match": self.match_id,
            "version": self.version,
            "game": self.board.game,
            "board_name": self.board.name,
            "setup": setup,
            "player": players[goes[attacker] % len(players)] if players and attacker in goes else None,
            "goes": goes,
            "clock": {
                "elapsed_s": round(self.clock_s, 2),
                "running": self.running,
                "limit_s": self.setup.time_limit_s,
            },
            "paused": self.paused,
            "held": self.held,
            "locked": said(self.locked),
            "muted": self.muted,
            "can_undo": match.depth > 0,
            "instruction": said(match.instruction()),
            "reminder": said(match.rules.reminder(match.state) if self.setup.coach else None),
            "coaching": match.rules.coaching(match.state) if self.setup.coach else {},
            "guide": self._guide(translate),
            "last": self.last.as_json(translate) if self.last else None,
            "question": self.question.as_json(translate) if self.question else None,
            "asking": self.asking is not None,
            "ending": self.waiting.end_due_s is not None,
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

    @property
    def news(self) -> list[str]:
        """The calls, by their common names, and then the cues."""
        return [*(name for play in self.plays for name in play.ruling.common_calls), *self.cues]
