"""What a game supplies to be refereed by camera."""

from abc import ABC, abstractmethod
from typing import Any

from referee.board import Board
from referee.match import Match
from vision.reports import Frame, Report
from vision.scene.scene import Scene
from vision.sighting import Sighter


class Watcher(ABC):
    """Turns scenes into plays. It is shown only the frames in which the board lies in clear view."""

    needs_every_frame = True
    """False while nothing quick can happen: a camera's frames are then thinned out."""

    slow_interval_s = 0.06
    """The least time between frames while it does not need every one."""

    can_wait_s = 0.0
    """How long `watch` may lag behind `look`. If frames come more often, it takes the place of the next."""

    glances = False
    """True while `is_urgent` reads a frame's pixels."""

    def __init__(self, board: Board, sighter: Sighter) -> None:
        self.board = board
        self.sighter = sighter

    def is_urgent(self, frame: Frame) -> bool:
        """Whether it must be shown a frame that comes before `slow_interval_s` is up."""
        return self.needs_every_frame

    def look(self, scene: Scene, match: Match[Any]) -> None:  # noqa: B027
        """Does as much of the work on a scene as it takes to set `can_wait_s`."""

    @abstractmethod
    def watch(self, scene: Scene, match: Match[Any]) -> Report:
        """What the scene that was last looked at adds. `match` may have changed in any way since then."""
