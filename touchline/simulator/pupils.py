"""Simulated pupils, who play at tables by tapping. For the demo, tests and benchmarks."""

import random
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Self

from device.table.table import Stale, Table
from referee.inputs import Json
from referee.match import Match

AMBITION = 0.6
"""How often they take a goal that is there to be had. At 1, a shoot-out would never end."""


class Pupils:
    """Kick off each fixture, and play any match under way, about once in `pace_s` at each table."""

    def __init__(self, tables: Sequence[Table], pace_s: float, seed: int = 0) -> None:
        self._tables, self._pace_s = tables, pace_s
        self._random = random.Random(seed)
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="pupils", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._thread.join()

    def _run(self) -> None:
        due_at = [time.monotonic() + self._pace_s * self._random.random() for _ in self._tables]
        while not self._stop.wait(max(0.0, min(due_at) - time.monotonic())):
            for number, table in enumerate(self._tables):
                if due_at[number] <= time.monotonic():
                    self._play(table)
                    due_at[number] = time.monotonic() + self._pace_s * self._random.uniform(0.5, 1.5)

    def _play(self, table: Table) -> None:
        table.tick()
        now = table.snapshot
        if not (now.paused or now.held or now.match.over) and (now.match.depth or now.setup.fixture):
            with suppress(Stale):
                table.tap(self._choose(now.match), now.version)

    def _choose(self, match: Match[Any]) -> Json:
        choices = match.rules.choices(match.state)
        if self._random.random() < AMBITION:
            scoring = [each for each in choices if any(c.call == "goal" for c in match.play(each).calls)]
            choices = scoring or choices
        return self._random.choice(choices)
