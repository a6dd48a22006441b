"""Simulated frames, drawn once and then shown to a FrameLoop as a camera would."""

import queue
from contextlib import suppress
from functools import cache

import cv2

from referee.board import load_board
from referee.match import Match
from tests.device.tables import START
from touchline.simulator.conditions import Conditions
from touchline.simulator.games import tabletop

FPS = 15
SIZE_PX = (960, 540)


@cache
def roll_and_flick():
    """On the kit's Billon board: red is rolled, and the puck flicked to nowhere in particular."""
    board = load_board("billon")
    table = tabletop(board, Conditions(fps=FPS, size_px=SIZE_PX), Match.on(board).after([START]))
    table.wait(1.5)
    table.roll("red")
    x, y = board.layout.centre_mm
    table.flick((x + 60, y))
    table.wait(0.3)
    return list(table.frames())


def write_film(path, frames):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), FPS, SIZE_PX)
    for frame in frames:
        writer.write(frame.pixels)
    writer.release()
    return path


class HandFed:
    """A camera that gives the frames that the test shows it."""

    finished = False

    def __init__(self):
        self._frames, self._taken = queue.Queue(), False

    def show(self, frame):
        """Returns once the frame has been looked at."""
        self._frames.put(frame)
        self._frames.join()

    def read(self):
        if self._taken:
            self._frames.task_done()
        frame = None
        with suppress(queue.Empty):
            frame = self._frames.get(timeout=0.05)
        self._taken = frame is not None
        return frame

    def close(self):
        pass

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass
