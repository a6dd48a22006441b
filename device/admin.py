"""What the pages need to look after a running box."""

from collections.abc import Callable
from dataclasses import dataclass

from device.box import Box
from device.classroom.member.link import TableLink
from device.gpio import Panel
from device.watching.recorder.recorder import Recorder


@dataclass(frozen=True)
class Admin:
    box: Box
    panel: Panel
    recorder: Recorder
    restart: Callable[[], None]
    """Closes the box and opens it again, which is how settings and a restore take effect."""
    link: TableLink | None = None
