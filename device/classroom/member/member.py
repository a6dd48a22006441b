"""A table's side of the conversation with the hub, whatever carries it."""

import logging
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Self

from device.classroom.member.forgetting import class_in, forget_classes
from device.classroom.member.obeying import obey
from device.classroom.member.results import result_note
from device.classroom.protocol.messages import (
    HEARTBEAT_S,
    CallNote,
    Command,
    HubStatus,
    MatchRules,
    Note,
    Receipt,
    TableState,
)
from device.classroom.protocol.topics import FromTable
from device.table.snapshot import Snapshot, Update
from device.table.table import Stale, Table
from referee.inputs import InputError

log = logging.getLogger(__name__)

RESEND_S = 2.0
"""How long a result waits for its receipt."""
CLOSE_S = 1.0

Job = Callable[[], object]


class Member:
    """Reports the table's state, calls and results, and obeys the hub. Its own thread does all the work."""

    def __init__(self, table: Table, name: str, send: Callable[[FromTable, Note], None]) -> None:
        self.name_in_use = False
        self._table, self._journal, self._name, self._send = table, table.journal, name, send
        self._jobs: SimpleQueue[Job | None] = SimpleQueue()
        self._session = secrets.token_hex(8)
        self._deleted: set[str] = set()
        self._forgotten: set[str] = set()
        self._set_up_as = ""
        self._told: TableState | None = None
        self._told_at = 0.0
        self._sent_at: dict[tuple[str, int], float] = {}
        """When each result that lacks its receipt was last sent."""
        self._thread = threading.Thread(target=self._work, name=f"member {name}", daemon=True)

    def __enter__(self) -> Self:
        self._unsubscribe = self._table.subscribe(lambda update: self._jobs.put(partial(self._call, update)))
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._unsubscribe()
        self._jobs.put(None)
        self._thread.join(CLOSE_S)
        self._table.hold(False)

    def begin_session(self) -> None:
        """Makes every earlier command stale, even one already received, and tells the hub everything anew."""
        self._session = secrets.token_hex(8)
        self._jobs.put(self._sent_at.clear)

    def receive(self, note: Note) -> None:
        if isinstance(note, Command):
            self._jobs.put(partial(self._obey, note))
        elif isinstance(note, Receipt):
            self._jobs.put(partial(self._journal.mark_delivered, note.match, note.revision))
        elif isinstance(note, HubStatus):
            self._deleted = set(note.deleted_classes) if note.online else self._deleted
            self._jobs.put(_nothing)

    def lose_hub(self) -> None:
        """Lifts the teacher's pause, which nobody else could."""
        self._jobs.put(partial(self._table.hold, False))

    def _work(self) -> None:
        while True:
            job: Job | None = _nothing
            with suppress(Empty):
                job = self._jobs.get(timeout=RESEND_S)
            if job is None:
                return
            try:
                job()
                if self._jobs.empty():
                    self._forget()
                    self._report()
            except Exception:  # The hub must go on hearing from this table.
                log.exception("The link to the hub failed")

    def _obey(self, command: Command) -> None:
        if command.session == self._session:
            try:
                if obey(command, self._table):
                    self._set_up_as = command.serial
            except (Stale, InputError) as error:
                log.info("The hub's %s was not obeyed: %r", command.do, error)

    def _forget(self) -> None:
        """What the disk refuses is tried again at the next quiet moment."""
        on_show = {class_in(self._table.snapshot.setup) or ""}
        if due := (self._deleted - self._forgotten) | (self._deleted & on_show):
            erased = forget_classes(due, self._table)
            self._forgotten = self._forgotten | due if erased else self._forgotten - due

    def _call(self, update: Update) -> None:
        now = update.snapshot
        for play in update.plays:
            about = {"table": self._name, "match": now.match_id, "number": play.number, "teams": _teams(now)}
            for call in play.ruling.calls:
                self._send("calls", CallNote(**about, **call.as_json(), score=play.ruling.match.state.score))

    def _report(self) -> None:
        snapshot, now = self._table.snapshot, time.monotonic()
        unsent = {(each["match"], each["revision"]): each for each in self._journal.undelivered()}
        for key in self._sent_at.keys() - unsent.keys():
            del self._sent_at[key]
        for key, result in unsent.items():
            if key not in self._sent_at or now - self._sent_at[key] >= RESEND_S:
                self._sent_at[key] = now
                self._send("results", result_note(result, self._journal))
        state = self._state(snapshot, len(unsent))
        timeless = state.model_copy(update={"clock_s": 0})  # A camera updates the table far more often.
        if timeless != self._told or now - self._told_at >= HEARTBEAT_S:
            self._told, self._told_at = timeless, now
            self._send("state", state)

    def _state(self, now: Snapshot, unsent_results: int) -> TableState:
        problem = now.sight.trouble or now.warning
        chosen = now.setup.model_dump(include={"rules", "time_limit_s", "coach"})
        return TableState(
            session=self._session,
            match=now.match_id,
            fixture=now.setup.fixture,
            teams=_teams(now),
            match_rules=MatchRules(game=now.board.game, **chosen),
            state=now.match.public_state(),
            clock_s=round(now.clock_s, 1),
            running=now.running,
            paused=now.paused,
            muted=now.muted,
            question=now.question is not None,
            camera=self._table.camera,
            problem=problem.say() if problem else None,
            unsent_results=unsent_results,
            name_in_use=self.name_in_use,
            held=now.held,
            class_id=class_in(now.setup),
            set_up_as=self._set_up_as,
            forgotten=tuple(sorted(self._forgotten & self._deleted)),
        )


def _teams(now: Snapshot) -> dict[str, str]:
    """Anyone may hear these, so a team that is called after one of a class's pupils goes unnamed."""
    pupils = (
        {pupil for _, team in now.setup.teams for pupil in team.players} if class_in(now.setup) else set()
    )
    return {side: "" if team.name in pupils else team.name for side, team in now.setup.teams}


def _nothing() -> None:
    """The job of a quiet moment, after which the member repeats what is due."""
