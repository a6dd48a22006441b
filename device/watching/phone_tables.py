"""Several tables on one computer, each filmed by a phone and watched in a process of its own."""

import os
import threading
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import cycle
from statistics import fmean

import cv2

from device.cameras.phone import OVERLOADED, PhoneCamera
from device.storage.boards.shelf import Shelf
from device.table.loop import TableLoop
from device.table.table import Table
from device.watching.frame_loop import FrameLoop, LocatedFrame
from device.watching.replays import Replays
from device.watching.worker import WorkerObserver

USABLE_SHARE = 0.7
"""Of each core. The rest is for the pages, the replays, and moments when every table is in a hurry."""


@dataclass(frozen=True)
class PhoneTable:
    table: Table
    shelf: Shelf
    camera: PhoneCamera
    frame_loop: FrameLoop
    replays: Replays


@dataclass(frozen=True)
class Load:
    filming: int
    room_for: int | None
    """How many more cameras like these would fit. None until one films."""
    overloaded: bool
    """Whether calls are late already."""


def _sparingly(replays: Replays, camera: PhoneCamera) -> Callable[[LocatedFrame], None]:
    """Keeping a frame for replays costs a seventh of a table's time, so only quick plays get every one."""
    is_due = cycle((True, False))

    def follow(seen: LocatedFrame) -> None:
        if next(is_due) or camera.is_hurried:
            replays.follow(seen)

    return follow


class PhoneTables:
    """A table gets its threads when a phone is first offered to it, and its process with the first frame."""

    def __init__(self, cores: int | None = None) -> None:
        self._cores = cores or os.cpu_count() or 1
        self._tables: dict[Table, PhoneTable] = {}
        self._lock = threading.Lock()

    def get(self, table: Table) -> PhoneTable | None:
        return self._tables.get(table)

    def equip(self, table: Table, shelf: Shelf, equipment: ExitStack) -> PhoneTable:
        """Starts watching, unless that is done already. Closing `equipment` ends it."""
        with self._lock:
            if table not in self._tables:
                cv2.setNumThreads(1)  # The cores are shared out by table.
                camera, replays = equipment.enter_context(PhoneCamera()), equipment.enter_context(Replays())
                table.subscribe(replays.listen)
                loop = equipment.enter_context(TableLoop(table))
                frame_loop = equipment.enter_context(FrameLoop(camera, table, loop, WorkerObserver))
                frame_loop.follow(_sparingly(replays, camera))
                self._tables[table] = PhoneTable(table, shelf, camera, frame_loop, replays)
                equipment.callback(self._tables.pop, table)
            return self._tables[table]

    @property
    def load(self) -> Load:
        """Measured by the time that frames take, which also grows when other programs hold the cores."""
        cameras = [each.camera for each in list(self._tables.values()) if not each.camera.problem]
        overloaded = any(camera.warning == OVERLOADED for camera in cameras)
        shares = [camera.busy_share for camera in cameras]
        if overloaded or not any(shares):
            return Load(len(cameras), 0 if overloaded else None, overloaded)
        spare = USABLE_SHARE * self._cores - sum(shares)
        return Load(len(cameras), max(int(spare / fmean(shares)), 0), overloaded)
