"""An Observer in a process of its own, so that several tables' vision can use several cores.

Pass `WorkerObserver` to a FrameLoop as its `make_observer`. Pixels go through shared memory; times and
actions go down a pipe, and reports come back. The Table stays in the parent.
"""

import multiprocessing
import operator
import signal
import traceback
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from multiprocessing.reduction import ForkingPickler
from multiprocessing.shared_memory import SharedMemory
from typing import Any

import numpy as np
from pydantic import BaseModel

from device.watching.steps import steps_between
from referee.board import Board
from referee.inputs import InputError, Json
from referee.match import Match
from vision.locating import View
from vision.observer import Observer
from vision.reports import Frame, Image, Report

START_LIMIT_S = 120
FRAME_LIMIT_S = 30
"""A worker that is silent for this long has hung."""


def _reduce_model_class(model: type[BaseModel]) -> Any:
    """Pickle finds a class by its name, which fails for a generic model such as `Sides[int]`."""
    generic = model.__pydantic_generic_metadata__
    return (
        (operator.getitem, (generic["origin"], generic["args"])) if generic["origin"] else model.__qualname__
    )


ForkingPickler.register(type(BaseModel), _reduce_model_class)


class WorkerFailed(Exception):
    """The worker has raised, died or hung. Close it and make another."""


@dataclass(frozen=True)
class _FrameOrder:
    memory_name: str
    shape: tuple[int, ...]
    t: float
    opening: Match[Any] | None
    """A new match, before its first action. A later point would be pickled with all the earlier ones."""
    steps: list[Json]
    """What has been played or undone since the last order."""


class WorkerObserver:
    """Blocks until the worker is ready, and raises InputError where an Observer would."""

    def __init__(self, board: Board, live: bool = True) -> None:
        self.view: View | None = None
        self.needs_every_frame = False
        self._memory: SharedMemory | None = None
        self._match: Match[Any] | None = None
        # Not a fork, which Windows lacks and which would copy the parent's locks in whatever state.
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_work, args=(far_end, board, live), name="vision", daemon=True)
        with far_end:
            self._process.start()
        try:
            self._receive(START_LIMIT_S)
        except Exception:
            self.close()
            raise

    def observe(self, frame: Frame, match: Match[Any]) -> Report:
        if self._memory is None or self._memory.size < frame.pixels.nbytes:
            self._free_memory()
            self._memory = SharedMemory(create=True, size=frame.pixels.nbytes)
        _pixels_in(self._memory, frame.pixels.shape)[:] = frame.pixels
        opening = None
        if self._match is None or self._match.rules is not match.rules:
            self._match = opening = _opening_of(match)
        steps = [] if match is self._match else steps_between(self._match, match)
        self._match = match
        with suppress(OSError):  # The worker is gone, which `_receive` will say.
            self._pipe.send(_FrameOrder(self._memory.name, frame.pixels.shape, frame.t, opening, steps))
        reply: tuple[Report, View | None, bool] = self._receive(FRAME_LIMIT_S)
        report, self.view, self.needs_every_frame = reply
        return report

    def close(self) -> None:
        self._process.kill()  # It has nothing to save.
        self._process.join()
        self._pipe.close()
        self._free_memory()

    def _receive(self, limit_s: float) -> Any:
        try:
            reply = self._pipe.recv() if self._pipe.poll(limit_s) else WorkerFailed("It does not answer.")
        except (EOFError, OSError):
            reply = WorkerFailed("It has died.")
        if isinstance(reply, Exception):
            raise reply
        return reply

    def _free_memory(self) -> None:
        if self._memory:
            self._memory.close()
            self._memory.unlink()
        self._memory = None


def _opening_of(match: Match[Any]) -> Match[Any]:
    while match.previous:
        match = match.previous
    return match


def _pixels_in(memory: SharedMemory, shape: tuple[int, ...]) -> Image:
    return np.ndarray(shape, np.uint8, memory.buf)


def _work(pipe: Connection, board: Board, live: bool) -> None:
    # Ctrl-C reaches every process, and the parent ends this one.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, ConnectionError):  # The parent is gone.
        try:
            with Observer(board, live) as observer:
                pipe.send(None)
                _serve(pipe, observer)
        except InputError as error:
            pipe.send(error)
        except Exception:
            pipe.send(WorkerFailed(traceback.format_exc()))


def _serve(pipe: Connection, observer: Observer) -> None:
    memory: SharedMemory | None = None
    match: Match[Any] | None = None
    with ExitStack() as attached:
        while True:
            order: _FrameOrder = pipe.recv()
            if memory is None or memory.name != order.memory_name:
                attached.close()
                memory = attached.enter_context(closing(SharedMemory(order.memory_name)))
            match = order.opening or match
            assert match
            match = match.after(order.steps)
            # A copy, since the observer keeps some frames and the parent overwrites this one.
            report = observer.observe(Frame(_pixels_in(memory, order.shape).copy(), order.t), match)
            # `replace` leaves behind the large maps that a View caches.
            pipe.send((report, observer.view and replace(observer.view), observer.needs_every_frame))
