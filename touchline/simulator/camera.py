"""The demo's camera: simulated players who follow the real Table, filmed as they play."""

import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Self

from device.table.snapshot import Snapshot
from device.table.table import Stale, Table
from referee.board import Board
from referee.inputs import InputError
from referee.match import Match
from touchline.simulator.conditions import Conditions
from touchline.simulator.games import players, tabletop
from touchline.simulator.tabletop import SimulatedTable
from touchline.simulator.truth import ANSWER_WITHIN_MM, alike, true_answer
from vision.reports import Frame

MILD_HABITS = frozenset({"lean", "wobble", "slip"})
CONDITIONS = Conditions(
    seed=30, habits=MILD_HABITS, tilt_deg=5, spin_deg=-1.5, fill=0.92, brightness=1.1, warmth=0.15
)
"""With this seed, the first match of either game has an early goal."""
GLANCE_S = 0.25
"""How often waiting players look at the scoreboard."""
BREATHER_S = 0.6
CELEBRATION_S = 2.5
CALL_PATIENCE_S = 2
"""After this long with no call, the players take the referee's word and put the pieces back."""
ANSWER_AFTER_S = 8
"""The visitor has this long to answer a question first."""
REMATCH_AFTER_S = 10


class DemoCamera:
    """If not `paced`, frames come as fast as they are read."""

    finished = False

    def __init__(self, table: Table, conditions: Conditions = CONDITIONS, paced: bool = True) -> None:
        self._table, self._conditions, self._paced = table, conditions, paced
        self._board: Board | None = None
        self._frames: Iterator[Frame] = iter(())
        self._t = self._scene_starts_t = 0.0
        self._due_at = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Holds nothing that needs closing."""

    def read(self) -> Frame | None:
        board, match = self._table.watched
        if board is not self._board and board != self._board:
            self._lay_out(board, match)
        self._board, frame = board, next(self._frames, None)
        if self._paced:
            self._due_at = max(self._due_at + 1 / self._conditions.fps, time.monotonic())
            time.sleep(max(self._due_at - time.monotonic(), 0))
        if frame is None:
            return None
        self._t = self._scene_starts_t + frame.t
        return Frame(frame.pixels, self._t)

    def _lay_out(self, board: Board, match: Match[Any]) -> None:
        """A board that lacks a photo or a piece gives no picture, and can be played by taps."""
        self._scene_starts_t = self._t + 1 / self._conditions.fps

        def frames() -> Iterator[Frame]:
            with suppress(InputError):
                yield from Followers(self._table, tabletop(board, self._conditions, match)).film()

        self._frames = frames()


class Followers:
    """Between plays they look at the scoreboard, and do as it says."""

    def __init__(self, table: Table, top: SimulatedTable[Any]) -> None:
        self._table, self._top, self._players = table, top, players(top)
        self._match_id = table.snapshot.match_id
        self._waiting_for, self._waiting_since_t = "", 0.0
        self._implied: Match[Any] | None = None
        self._agreed = top.match
        """The referee's match when the players last held it to be true."""

    def film(self) -> Iterator[Frame]:
        top = self._top
        top.wait(1)
        while True:
            for frame in top.frames():
                self._tap_in(frame.t)
                yield frame
            with suppress(Stale):
                self._next(self._table.snapshot)
            top.wait(GLANCE_S)

    def _tap_in(self, t: float) -> None:
        """The plays that the camera cannot see."""
        while self._top.plays and self._top.plays[0].t <= t:
            play = self._top.plays.pop(0)
            snapshot = self._table.snapshot if play.tapped else None
            if snapshot and not snapshot.paused and not snapshot.match.play(play.ruling.action).refused:
                self._table.tap(play.ruling.action)

    def _next(self, snapshot: Snapshot) -> None:
        top, doubt = self._top, snapshot.question
        if snapshot.match_id != self._match_id:
            self._match_id = snapshot.match_id
            top.match = self._agreed = snapshot.match
        elif snapshot.paused:
            self._waiting_for = ""
        elif self._overruled(snapshot.match):
            top.match = self._agreed = snapshot.match
            top.tidy()
        elif doubt:
            if self._waited(doubt.id, ANSWER_AFTER_S):
                self._table.answer(doubt.id, true_answer(doubt.question, snapshot.match, top.match) or 0)
        elif not self._agree(snapshot.match):
            if self._waited(f"call {snapshot.version}", CALL_PATIENCE_S):
                top.match = snapshot.match
        elif top.match.over:
            if self._waited(f"rematch {snapshot.version}", REMATCH_AFTER_S):
                self._table.new_match(snapshot.setup.rematch(), snapshot.version)
        else:
            self._agreed = snapshot.match
            self._play()

    def _play(self) -> None:
        top = self._top
        self._players.play_next()
        scored = any(call.call == "goal" for play in top.plays for call in play.ruling.calls)
        top.wait(CELEBRATION_S if scored else BREATHER_S)
        self._implied = top.match if top.plays and top.plays[-1].implied else None

    def _overruled(self, referees: Match[Any]) -> bool:
        """Whether someone has undone or corrected a call since."""
        depth = self._agreed.depth
        return referees.depth < depth or any(
            each["do"] == "correct" for each in referees.actions_since(depth)
        )

    def _agree(self, referees: Match[Any]) -> bool:
        """The referee learns of a ball left where it is only when play goes on."""
        ours = self._top.match
        before = ours.previous if ours is self._implied else None
        return any(alike(referees, match, ANSWER_WITHIN_MM) for match in (ours, before) if match)

    def _waited(self, what: str, seconds: float) -> bool:
        if what != self._waiting_for:
            self._waiting_for, self._waiting_since_t = what, self._top.t
        return self._top.t - self._waiting_since_t >= seconds
