"""A running box: what the pages and the command line are handed."""

from dataclasses import dataclass
from pathlib import Path

from device.storage.boards.shelf import Shelf
from device.storage.journal import Journal
from device.table.table import Table
from device.watching.frame_loop import FrameLoop
from device.watching.replays import Replays


@dataclass
class Box:
    data: Path
    """The data folder."""
    table: Table
    journal: Journal
    shelf: Shelf
    frame_loop: FrameLoop
    replays: Replays
    demo: bool = False
    """The camera is simulated, so its picture and the controls are open to all."""
