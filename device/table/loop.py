"""The table loop: the thread that does the Table's slow work, so that no frame waits for the disk."""

import logging
import queue
import threading
from collections.abc import Callable
from typing import Self

from device.table.table import Table

log = logging.getLogger(__name__)

TICK_S = 0.1


class TableLoop:
    """Runs jobs for the Table in order and ticks it. `heartbeat` is called only while all that works."""

    def __init__(self, table: Table, heartbeat: Callable[[], None] = lambda: None) -> None:
        self._table, self._heartbeat = table, heartbeat
        self._jobs: queue.Queue[Callable[[], None]] = queue.Queue()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="table", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._thread.join(1)

    def submit(self, job: Callable[[], None]) -> None:
        self._jobs.put(job)

    @property
    def idle(self) -> bool:
        """Whether every submitted job has been done."""
        return self._jobs.unfinished_tasks == 0

    def _run(self) -> None:
        while not (self._stop.is_set() and self.idle):
            try:
                self._next_job()
                self._table.tick()
            except Exception:
                log.exception("The table loop failed")
            else:
                self._heartbeat()

    def _next_job(self) -> None:
        try:
            job = self._jobs.get(timeout=TICK_S)
        except queue.Empty:
            return
        try:
            job()
        finally:
            self._jobs.task_done()
