"""A box with its real parts, for the tests of its pages."""

import queue
from contextlib import contextmanager
from dataclasses import dataclass

from device.box import Box
from device.storage.boards.shelf import Shelf
from device.storage.match_setup import MatchSetup
from tests.web.screens import FixedKeys, address, unlock
from touchline.box import running_box
from web.app import create_app
from web.common.server import serve

KEYS = FixedKeys()
START = {"do": "start", "team": "home"}
BILLON_GOAL = [
    {"do": "roll", "colour": "green"},
    {"do": "flick", "rest_mm": [280, 120]},
    {"do": "flick", "rest_mm": [335, 104]},
]
"""For home, on the kit's board."""
BILLON_OUT = [{"do": "roll", "colour": "blue"}, {"do": "flick", "out_mm": [150, 9]}]


class FedCamera:
    """Gives the frames that a test hands it, and stands still in between, so that no speed matters."""

    finished = False

    def __init__(self):
        self.frames = queue.Queue(maxsize=1)

    def film(self, tabletop, then_s=1):
        tabletop.wait(then_s)
        for frame in tabletop.frames():
            self.frames.put(frame, timeout=60)

    def read(self):
        return self.frames.get()

    def close(self):
        self.finished = True
        if self.frames.empty():
            self.frames.put(None)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


@dataclass
class Site:
    box: Box
    port: int

    @property
    def table(self):
        return self.box.table

    def play(self, *actions):
        for action in actions:
            assert not self.table.tap(action).refused

    def new_match(self, **setup):
        self.table.new_match(MatchSetup(**setup))

    def controller(self, screen, path="/", **options):
        """A screen that has given the PIN."""
        page = screen(address(self.port, f"/unlock?next={path}"), **options)
        unlock(page, KEYS.pin)
        return page


def open_box(data, camera=None, demo=False):
    return running_box(data, Shelf(data / "boards"), lambda table: camera, demo)


@contextmanager
def serving(box, port=0):
    with serve(create_app(box, KEYS), "127.0.0.1", port) as port:
        yield Site(box, port)
