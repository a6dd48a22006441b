"""A running box: what the pages and the command line are handed."""

from dataclasses import dataclass
from pathlib import Path

from device.journal import Journal
from device.lookout import Lookout
from device.replays import Replays
from device.shelf import Shelf
from device.table import Table


@dataclass
class Box:
    data: Path
    """The data folder."""
    table: Table
    journal: Journal
    shelf: Shelf
    lookout: Lookout
    replays: Replays
    demo: bool = False
    """The camera is simulated, so its picture and the controls are open to all."""
