"""The table as it was first seen, for telling a die that lay there from one that has been thrown since."""

from math import dist

from referee.geometry import box_round
from vision.scene import Scene
from vision.sighting import Sighter, Sighting


class FirstFrame:
    """What lies beside the board from the start passes for the table, until light or a hand sets it off."""

    def __init__(self, scene: Scene, sighter: Sighter, kinds: list[str]) -> None:
        """`kinds` are the die's faces."""
        self.t, self._sighter, self._kinds = scene.t, sighter, kinds
        self._pixels, self._view, self._lighting = scene.frame.pixels.copy(), scene.view, scene.lighting

    def shows(self, face: Sighting, within_mm: float) -> bool:
        """Whether it has this face of the die in the same place, on the board or in the picture."""
        x, y = self._view.to_mm(face.at_px, max(face.size_mm)).tolist()
        places_mm = [face.at_mm, (x, y)] if dist(face.at_mm, (x, y)) > within_mm / 2 else [face.at_mm]
        boxes_mm = (box_round(at_mm, within_mm) for at_mm in places_mm)
        return any(
            one.kind == face.kind
            for box_mm in boxes_mm
            for one in self._sighter.within(
                self._pixels, self._view, box_mm, self._kinds, self._lighting, face
            )
        )
