"""What the pages need to look after a running box."""

from dataclasses import dataclass
from typing import Protocol

from device.box import Box
from device.classroom.member.link import TableLink
from device.gpio import Panel
from device.watching.recorder.recorder import Recorder


class Restart(Protocol):
    """Closes the box and opens it again, which is how settings and a restore take effect."""

    def __call__(self, camera_chosen: bool, /) -> None:
        """A camera that was chosen on a page replaces the one that the command line named."""


@dataclass(frozen=True)
class Admin:
    box: Box
    panel: Panel
    recorder: Recorder
    restart: Restart
    link: TableLink | None = None
