"""The Table: the only writer of a match. A tap, a button and a sighting are the same action here."""

import logging
import random
import secrets
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from device.storage.boards.shelf import Shelf
from device.storage.journal import Journal
from device.storage.match_setup import MatchSetup, Team
from device.table.clock import MatchClock
from device.table.officiating import LAST_MINUTE_S, UNDO, Change, Officiating
from device.table.resuming import resume_latest
from device.table.snapshot import HELD, Sight, Snapshot, Update
from device.table.solver import solve
from device.table.waiting import Waiting
from referee.board import Board
from referee.game import Call
from referee.geometry import Sides
from referee.inputs import Json
from referee.match import Match, Ruling
from vision.reports import Event

__all__ = ["UNDO", "Stale", "Table"]

log = logging.getLogger(__name__)

KEEP_CLOCK_EVERY_S = 10
"""A power cut loses at most this much of the clock, and the card is not written all the time."""
OUT_OF_PLAY = ("undo", "correct", "time_up")
"""Actions that leave a paused match paused."""

Listener = Callable[[Update], None]


class Stale(Exception):
    """A tap or an answer meant for a match that has moved on. Nothing was changed."""


class Table:
    """Safe to call from any thread. It opens with the journal's last match, paused."""

    watched: tuple[Board, Match[Any]]
    """What the camera should take to be true: the match, with the best guess at an open question.
    Reading it never waits for the disk."""
    _setup: MatchSetup
    _board: Board
    _live: Officiating
    _unwatched: Match[Any] | None

    def __init__(
        self, journal: Journal, shelf: Shelf | None = None, now: Callable[[], float] = time.monotonic
    ) -> None:
        self.journal, self.shelf, self._now = journal, shelf or Shelf(), now
        self._lock = threading.RLock()
        self._listeners: list[Listener] = []
        self._version = secrets.randbelow(1 << 40)  # So that a tap from before a restart is stale.
        self._muted, self._held, self._sight = journal.preference("muted") is True, False, Sight()
        self._warning = journal.warning
        if resumed := resume_latest(journal, self.shelf):
            self._open(resumed.record.id, resumed.record.setup, resumed.board, resumed.match)
            live = self._live
            live.entries, live.last = resumed.entries, resumed.last
            live.waiting = Waiting.from_stored(resumed.record.waiting)
            live.clock.set(resumed.record.clock_s)
            self._paused, self._ticked_s = live.match.in_play, live.clock.elapsed_s
        else:
            self._begin(MatchSetup())
            self._live.change = Change()  # Nobody is listening yet.
        self.watched = self._board, self._unwatched or self._live.expected

    @property
    def snapshot(self) -> Snapshot:
        with self._lock:
            live = self._live
            return Snapshot(
                match_id=self._id,
                version=self._version,
                setup=self._setup,
                board=self._board,
                match=live.match,
                clock_s=live.clock.elapsed_s,
                running=live.clock.running,
                paused=self._paused,
                held=self._held,
                muted=self._muted,
                sight=Sight() if self._unwatched else self._sight,
                waiting=live.waiting,
                last=live.last,
                warning=self.journal.warning,
            )

    @property
    def camera(self) -> str:
        """How the camera is doing, even in a match that does not use it."""
        return self._sight.camera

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
            self._begin(setup.following(self._setup))

    def rename(self, teams: Sides[Team]) -> None:
        with self._changing():
            self._setup = self._setup.model_copy(update={"teams": teams})
            self._version += 1
            self.journal.rename(self._id, self._setup)

    def delete_match(self, match_id: str) -> bool:
        """Whether the disk has let it go. The set-up stays for the next match, but never a class's names.

        The names that stay are in memory alone until that match is played.
        """
        with self._changing():
            if match_id == self._id:
                kept = self._setup.without_the_class()
                self._begin(kept.without_names(), self._board)
                self._setup, self._names_unsaved = kept, True
            return self.journal.delete(match_id)

    def tap(self, action: Json, version: int | None = None, source: str = "tap") -> Ruling[Any]:
        """Rules on an action. Raises Stale if `version` is given and is no longer the match's."""
        with self._changing(version):
            if self._held and source != "hub":
                return self._refuse_while_held(source)
            ruling = self._live.tap(action, source)
            self._paused &= ruling.refused or ruling.action["do"] in OUT_OF_PLAY
            return ruling

    def roll(self, version: int | None = None, source: str = "button") -> Ruling[Any] | None:
        """Rolls the die or tosses for the players. None if the match awaits neither."""
        with self._lock:
            match = self._live.expected
            return self._draw(match.rules.chance(match.state), version, source)

    def kick_off(self, version: int | None = None, source: str = "button") -> Ruling[Any] | None:
        """Starts the match as its game does when nobody says who starts. None if no start is awaited."""
        with self._lock:
            match = self._live.expected
            awaited = match.state.awaiting == "start"
            return self._draw(match.rules.starters(match.state) if awaited else [], version, source)

    def start_or_pause(self) -> None:
        """The box's main button: starts, pauses, resumes, or after the end sets up the rematch."""
        with self._lock:
            if self._held:
                with self._changing():
                    self._refuse_while_held("button")
            elif self._live.match.over:
                with self._changing():
                    self._begin(self._setup.rematch(), self._board)  # The board may have left the shelf.
            elif self._paused:
                self.resume()
            elif not self.kick_off():
                self.pause()

    def finish(self) -> None:
        """The hub's final whistle. It goes once no question is open and a shoot-out's round is complete."""
        with self._changing():
            if self._live.match.in_play:
                self._live.waiting = replace(self._live.waiting, finishing=True)

    def pause(self) -> None:
        """Stops the clock, and the camera's calls."""
        with self._changing():
            if self._live.match.in_play and not self._paused:
                self._paused = True
                self.journal.keep_clock(self._id, self._live.clock.elapsed_s)
                self._live.change.cues.append("pause")

    def resume(self) -> None:
        with self._changing():
            if self._paused and not self._held:
                self._paused = False
                self._live.change.cues.append("resume")

    def hold(self, held: bool) -> None:
        """The teacher's pause, during which only the hub plays. Lifting it leaves the match paused."""
        with self._lock:
            self._held = held
            if held:
                self.pause()
            else:
                self.see(self._sight)

    def mute(self, muted: bool) -> None:
        with self._changing():
            if muted != self._muted:
                self._muted = muted
                self.journal.keep_preference("muted", muted)

    def see(self, sight: Sight) -> None:
        with self._changing():
            self._sight = sight
            if sight.in_order and not (self._paused or self._held):
                self._live.see_in_order()

    def propose(self, events: Iterable[Event], basis: Match[Any]) -> None:
        """Takes what the camera saw, unless the match is paused or is no longer `basis`."""
        with self._changing():
            if not (self._paused or self._held) and self._live.expected.same_as(basis):
                self._live.propose(events)

    def answer(self, question_id: str, choice: int) -> None:
        """Settles a question with its answer of that index. Raises Stale if there is none."""
        with self._changing():
            doubt = next((doubt for doubt in self._live.waiting.doubts if doubt.id == question_id), None)
            if doubt is None or not 0 <= choice < len(doubt.question.answers):
                raise Stale
            self._live.answer(doubt, choice)

    def tick(self) -> None:
        """Call a few times a second: it keeps the time, retries the disk, and taps for the computer."""
        self._keep_time()
        self._tap_for_the_computer()

    def _tap_for_the_computer(self) -> None:
        with self._lock:
            match = self._live.match
            if not self._live.computer_is_due:
                return
        action = match.rules.computer_move(match.state, solve)  # No screen waits while it thinks.
        with self._lock:
            if self._live.match is match and self._live.computer_is_due:
                self.tap(action, source="computer")

    def _keep_time(self) -> None:
        with self._lock:
            live, limit_s, before_s = self._live, self._setup.time_limit_s, self._ticked_s
            if limit_s and before_s < limit_s < live.clock.elapsed_s:
                live.clock.set(limit_s)
            now_s = self._ticked_s = live.clock.elapsed_s
            if self._warning:
                self.journal.retry()
            if live.clock.running and before_s // KEEP_CLOCK_EVERY_S != now_s // KEEP_CLOCK_EVERY_S:
                self.journal.keep_clock(self._id, now_s)
            if limit_s and 0 < before_s < limit_s - LAST_MINUTE_S <= now_s < limit_s:
                live.change.cues.append("last_minute")
            if (
                live.change.cues
                or live.guess_is_due
                or live.end_is_due
                or self._warning != self.journal.warning
            ):
                with self._changing():
                    if live.guess_is_due:
                        live.play_on()

    def _draw(self, actions: list[Json], version: int | None, source: str) -> Ruling[Any] | None:
        if not actions or self._live.waiting.end_due_s is not None:
            return None
        with self._changing(version):
            if self._held and source != "hub":
                return self._refuse_while_held(source)
            self._live.play_on()
            self._paused = False
            return self._live.tap(random.choice(actions), source)

    def _refuse_while_held(self, source: str) -> Ruling[Any]:
        return self._live.enter(Ruling({}, (Call("refused", "both", HELD),), self._live.match), source)

    def _begin(self, setup: MatchSetup, board: Board | None = None) -> None:
        board = board or self.shelf.get(setup.board)
        match = Match.on(board, setup.rules)
        if match.rules.computer_side and "seed" not in setup.rules:
            setup = setup.model_copy(update={"rules": {**setup.rules, "seed": secrets.randbits(32)}})
            match = Match.on(board, setup.rules)
        self._open(secrets.token_hex(8), setup, board, match)
        self.journal.begin(self._id, setup, board)
        self._live.change.cues.append("new_match")

    def _open(self, match_id: str, setup: MatchSetup, board: Board, match: Match[Any]) -> None:
        self._id, self._setup, self._board = match_id, setup, board
        self._live = Officiating(match, MatchClock(self._now), setup.time_limit_s)
        # When only the score is kept, the camera is left watching a match that never starts.
        self._unwatched = Match.on(board) if match.rules.settings.score_only else None
        self._paused, self._ticked_s, self._names_unsaved = False, 0.0, False

    @contextmanager
    def _changing(self, version: int | None = None) -> Iterator[None]:
        """Whatever is played inside goes to disk in one piece, and only then to the listeners."""
        with self._lock:
            if version is not None and version != self._version:
                raise Stale
            before = replace(self._live)
            yield
            live = self._live
            live.conclude()
            change, live.change = live.change, Change()
            match = live.match
            self._version += match is not before.match or live.waiting.deferred != before.waiting.deferred
            self._paused = match.in_play and (self._paused or self._held)
            live.clock.run(match.in_play and not self._paused)
            if change.entries and self._names_unsaved:
                self._names_unsaved = False
                self.journal.rename(self._id, self._setup)
            if change.entries or live.waiting != before.waiting:
                result = self._result() if change.entries and (before.match.over or match.over) else None
                self.journal.record(self._id, change.entries, result, live.waiting.as_stored())
            if change.entries and _in_last_turn(match) and not _in_last_turn(before.match):
                change.cues.append("last_turn")
            self.watched = self._board, self._unwatched or live.expected
            self._warning = self.journal.warning
            self._announce(Update(self.snapshot, tuple(change.plays), tuple(change.cues), change.evidence))

    def _result(self) -> Json | None:
        state = self._live.match.public_state()
        result = {key: state[key] for key in ("score", "shootout", "winner")}
        return {"fixture": self._setup.fixture, **result} if self._setup.fixture else None

    def _announce(self, update: Update) -> None:
        for listener in list(self._listeners):
            try:
                listener(update)
            except Exception:  # One broken screen or light must not silence the others.
                log.exception("A listener failed")


def _in_last_turn(match: Match[Any]) -> bool:
    return match.rules.last_turn(match.state)
