"""Still photos of a simulated board, with the truth about them."""

from collections.abc import Sequence
from dataclasses import dataclass

from referee.board import Board
from referee.geometry import Point
from touchline.simulator.conditions import Conditions
from touchline.simulator.picture.lens import Lens, corners
from touchline.simulator.picture.pieces import Placement
from touchline.simulator.stage import Stage
from touchline.simulator.tracks import Track
from vision.reports import Image

Placed = tuple[str, Point] | tuple[str, Point, float]
"""A kind, where it lies, and perhaps its angle in degrees."""


@dataclass(frozen=True)
class Photograph:
    pixels: Image
    lens: Lens
    poses: tuple[Placement, ...]

    def to_px(self, at_mm: Point, height_mm: float = 0) -> Point:
        x, y = self.lens.project([at_mm], height_mm)[0]
        return float(x), float(y)

    @property
    def corners_px(self) -> list[Point]:
        return [self.to_px((x, y)) for x, y in corners(*self.lens.board_mm)]

    @property
    def pieces_px(self) -> list[Point]:
        """The middle of each top face."""
        return [self.to_px(pose.at_mm, pose.top_mm) for pose in self.poses]


def photograph(board: Board, conditions: Conditions, pieces: Sequence[Placed] = ()) -> Photograph:
    """The same conditions give the same view. A kind that is given again shows its next sample."""
    stage = Stage(board, conditions)
    kinds = [placed[0] for placed in pieces]
    poses = tuple(
        Placement(stage.sprite(placed[0], kinds[:n].count(placed[0])), *placed[1:])
        for n, placed in enumerate(pieces)
    )
    stage.things.extend(Track(pose) for pose in poses)
    return Photograph(stage.picture(0), stage.lens.last, poses)
