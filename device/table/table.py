"""The Table: the only writer of a match. A tap, a button and a sighting are the same action here."""

import logging
import random
import secrets
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from device.storage.boards.shelf import Shelf
from device.storage.journal import Entry, Journal
from device.table.clock import MatchClock
from device.table.doubts import MOST_OPEN, Doubt
from device.table.resuming import resume_latest
from device.table.setup import MatchSetup
from device.table.snapshot import Cue, Play, Sight, Snapshot, Update
from referee.board import Board
from referee.inputs import Json
from referee.match import Match, Ruling
from vision.reports import Evidence, Proposal, Question

log = logging.getLogger(__name__)

LAST_MINUTE_S = 60
KEEP_CLOCK_EVERY_S = 10
"""A power cut loses at most this much of the clock, and the card is not written all the time."""
OUT_OF_PLAY = ("undo", "correct", "time_up")
"""Actions that leave a paused match paused."""
UNDO: Json = {"do": "undo"}

Listener = Callable[[Update], None]


class Stale(Exception):
    """A tap or an answer meant for a match that has moved on. Nothing was changed."""


@dataclass
class _Change:
    entries: list[Entry] = field(default_factory=list)
    plays: list[Play] = field(default_factory=list)
    cues: list[Cue] = field(default_factory=list)
    evidence: dict[str, Evidence] = field(default_factory=dict)


class Table:
    """Safe to call from any thread. It opens with the journal's last match, paused."""

    watched: tuple[Board, Match[Any]]
    """What the camera should take to be true: the match, with the best guess at an open question.
    Reading it never waits for the disk."""
    _doubts: list[Doubt]
    _last: Play | None

    def __init__(
        self, journal: Journal, shelf: Shelf | None = None, now: Callable[[], float] = time.monotonic
    ) -> None:
        self._journal, self._shelf = journal, shelf or Shelf()
        self._lock = threading.RLock()
        self._listeners: list[Listener] = []
        self._clock = MatchClock(now)
        self._version = secrets.randbelow(1 << 40)  # So that a tap from before a restart is stale.
        self._muted, self._sight, self._change = False, Sight(), _Change()
        self._warning = journal.warning
        if resumed := resume_latest(journal, self._shelf):
            self._open(resumed.record.id, resumed.record.setup, resumed.board, resumed.match)
            self._entries, self._last = resumed.entries, resumed.last
            self._paused = self._in_play
            self._clock.set(resumed.record.clock_s)
            self._ticked_s = self._clock.elapsed_s
        else:
            self._begin(MatchSetup())
        self._change = _Change()  # Nobody is listening yet.
        self.watched = self._board, self._match

    @property
    def snapshot(self) -> Snapshot:
        with self._lock:
            return Snapshot(
                match_id=self._id,
                version=self._version,
                setup=self._setup,
                board=self._board,
                match=self._match,
                clock_s=self._clock.elapsed_s,
                running=self._clock.running,
                paused=self._paused,
                muted=self._muted,
                sight=self._sight,
                doubts=tuple(self._doubts),
                last=self._last,
                warning=self._journal.warning,
            )

    def subscribe(self, listener: Listener) -> Callable[[], None]:
        """Tells the listener of each change, in order, and returns the function that stops it.

        A listener runs while the Table is locked: it hands the update on, and neither blocks nor writes.
        """
        with self._lock:
            self._listeners.append(listener)

        def unsubscribe() -> None:
            with self._lock:
                self._listeners.remove(listener)

        return unsubscribe

    def new_match(self, setup: MatchSetup, version: int | None = None) -> None:
        """Raises InputError, and changes nothing, for an unknown board or a bad rule setting."""
        with self._changing(version):
            self._begin(setup)

    def tap(self, action: Json, version: int | None = None, source: str = "tap") -> Ruling[Any]:
        """Rules on an action. Raises Stale if `version` is given and is no longer the match's."""
        with self._changing(version):
            ruling = self._play(action, source)
            if not ruling.refused:
                self._doubts = [doubt for doubt in self._doubts if doubt.outlives(self._match.depth)]
                self._paused &= ruling.action["do"] in OUT_OF_PLAY
            return ruling

    def roll(self, version: int | None = None, source: str = "button") -> Ruling[Any] | None:
        """Rolls the die or tosses for the players. None if the match awaits neither."""
        with self._lock:
            _, match = self.watched
            if not (faces := match.rules.chance(match.state)):
                return None
            with self._changing(version):
                self._play_on()
                self._paused = False
                return self._play(random.choice(faces), source)

    def start_or_pause(self) -> None:
        """The box's main button: starts, pauses, resumes, or after the end sets up the rematch."""
        with self._lock:
            if self._match.over:
                with self._changing():
                    self._begin(self._setup.rematch(), self._board)  # The board may have left the shelf.
            elif self._paused:
                self.resume()
            elif self._match.state.awaiting == "start":
                self.roll()
            else:
                self.pause()

    def pause(self) -> None:
        """Stops the clock, and the camera's calls."""
        with self._changing():
            if self._in_play and not self._paused:
                self._paused = True
                self._journal.keep_clock(self._id, self._clock.elapsed_s)
                self._change.cues.append("pause")

    def resume(self) -> None:
        with self._changing():
            if self._paused:
                self._paused = False
                self._change.cues.append("resume")

    def mute(self, muted: bool) -> None:
        with self._changing():
            self._muted = muted

    def delete_match(self, match_id: str) -> None:
        with self._changing():
            if match_id == self._id:
                self._begin(MatchSetup(board=self._setup.board), self._board)
            self._journal.delete(match_id)

    def see(self, sight: Sight) -> None:
        with self._changing():
            self._sight = sight

    def propose(self, events: Iterable[Proposal | Question], basis: Match[Any]) -> None:
        """Takes what the camera saw, unless the match is paused or is no longer `basis`."""
        with self._changing():
            _, watched = self.watched
            if self._paused or not watched.same_as(basis):
                return
            for event in events:
                self._play_on()
                replay = secrets.token_hex(6)
                if event.evidence:
                    self._change.evidence[replay] = event.evidence
                if isinstance(event, Proposal):
                    self._play(event.action, "camera", replay if event.evidence else None)
                else:
                    doubt = Doubt(replay, event, self._match.depth, self._clock.elapsed_s)
                    self._doubts = [*self._doubts, doubt][-MOST_OPEN:]
                    self._change.cues.append("question")

    def answer(self, question_id: str, choice: int) -> None:
        """Settles a question with its answer of that index. Raises Stale if there is none."""
        with self._changing():
            doubt = next((doubt for doubt in self._doubts if doubt.id == question_id), None)
            if doubt is None or not 0 <= choice < len(doubt.question.answers):
                raise Stale
            if choice == 0 and doubt.guessed_to is not None:
                self._doubts.remove(doubt)
                return
            del self._doubts[self._doubts.index(doubt) :]  # Later questions rested on the guess.
            later = [] if doubt.guessed_to is None else self._match.actions_since(doubt.guessed_to)
            while self._match.depth > doubt.asked_at:
                self._play(UNDO, "replayed")
            for action in doubt.question.answers[choice].actions:
                self._play(action, "answer", doubt.id)
            for action in later:
                if not self._match.play(action).refused:
                    self._play(action, "replayed")

    def tick(self) -> None:
        """Call a few times a second: it keeps the time limit, saves the clock and retries the disk."""
        with self._lock:
            before_s, now_s = self._ticked_s, self._clock.elapsed_s
            limit_s, self._ticked_s = self._setup.time_limit_s, now_s
            if self._warning:
                self._journal.retry()
            elif self._clock.running and before_s // KEEP_CLOCK_EVERY_S != now_s // KEEP_CLOCK_EVERY_S:
                self._journal.keep_clock(self._id, now_s)
            if self._clock.running and limit_s and now_s >= limit_s:
                with self._changing():
                    self._clock.set(limit_s)
                    self._play_on()
                    if not self._match.over:
                        self._play({"do": "time_up"}, "clock")
            elif limit_s and 0 < before_s < limit_s - LAST_MINUTE_S <= now_s:
                with self._changing():
                    self._change.cues.append("last_minute")
            elif self._doubts and self._doubts[-1].has_waited_enough(self._match, now_s):
                with self._changing():
                    self._play_on()
            elif self._warning != self._journal.warning:
                self.see(self._sight)

    @property
    def _in_play(self) -> bool:
        return self._match.depth > 0 and not self._match.over

    def _begin(self, setup: MatchSetup, board: Board | None = None) -> None:
        board = board or self._shelf.get(setup.board)
        self._open(secrets.token_hex(8), setup, board, Match.on(board, setup.rules))
        self._journal.begin(self._id, setup, board)
        self._change.cues.append("new_match")

    def _open(self, match_id: str, setup: MatchSetup, board: Board, match: Match[Any]) -> None:
        self._id, self._setup, self._board, self._match = match_id, setup, board, match
        self._version += 1
        self._paused, self._entries, self._ticked_s = False, 0, 0.0
        self._doubts, self._last = [], None
        self._clock.run(False)
        self._clock.set(0)

    def _play_on(self) -> None:
        """The players have gone on without answering, so the best guess is played."""
        if self._doubts and (doubt := self._doubts[-1]).guessed_to is None:
            for action in doubt.guess:
                self._play(action, "guess", doubt.id)
            self._doubts[-1] = replace(doubt, guessed_to=self._match.depth)

    def _play(self, action: Json, source: str, replay: str | None = None) -> Ruling[Any]:
        before, ruling = self._match, self._match.play(action)
        self._match = ruling.match
        self._version += not ruling.refused
        self._entries += 1
        limit_s = self._setup.time_limit_s
        if self._match.depth == 0:
            self._clock.set(0)
        elif (
            before.over
            and self._in_play
            and limit_s
            and self._clock.elapsed_s >= limit_s
            and source != "replayed"
        ):
            self._clock.set(max(0, limit_s - LAST_MINUTE_S))  # Or the whistle would go again at once.
        self._change.entries.append(Entry(self._entries, self._clock.elapsed_s, source, ruling.as_json()))
        play = Play(self._entries, source, ruling, replay)
        if source != "replayed" or self._match.over:
            self._change.plays.append(play)
            self._last = play if ruling.calls else self._last
        return ruling

    @contextmanager
    def _changing(self, version: int | None = None) -> Iterator[None]:
        """Whatever is played inside goes to disk in one piece, and only then to the listeners."""
        with self._lock:
            if version is not None and version != self._version:
                raise Stale
            before = self._match
            yield
            change, self._change = self._change, _Change()
            match = self._match
            self._paused &= self._in_play
            self._clock.run(self._in_play and not self._paused)
            if change.entries:
                self._journal.record(
                    self._id, change.entries, self._result() if before.over or match.over else None
                )
                if match.rules.last_turn(match.state) and not before.rules.last_turn(before.state):
                    change.cues.append("last_turn")
            unguessed = [doubt for doubt in self._doubts if doubt.guessed_to is None]
            self.watched = self._board, match.after(unguessed[0].guess) if unguessed else match
            self._warning = self._journal.warning
            self._announce(Update(self.snapshot, tuple(change.plays), tuple(change.cues), change.evidence))

    def _result(self) -> Json | None:
        state = self._match.public_state()
        result = {key: state[key] for key in ("score", "shootout", "winner")}
        return {"fixture": self._setup.fixture, **result} if self._setup.fixture else None

    def _announce(self, update: Update) -> None:
        for listener in list(self._listeners):
            try:
                listener(update)
            except Exception:  # One broken screen or light must not silence the others.
                log.exception("A listener failed")
