"""A die at a steep slant, whose side shows as large as its top."""

from dataclasses import replace

import pytest

from tests.vision.games.billon.games import watched
from vision.games.billon.sides import _top_if_a_side, may_be_a_side
from vision.sighting import Sighting


@pytest.mark.parametrize("colour", ["red", "yellow", "green"])
@pytest.mark.parametrize("seed", [1, 2])
def test_a_side_has_the_marks_of_the_top_behind_it(seed, colour):
    game, table = watched(seed=seed, habits={"pips"}, size_px=(1280, 720), tilt_deg=44)
    table.roll(colour, (150, 104))
    game.run(0.3)
    scene, die = game.observer._scene, table.die.last
    view, side_mm = scene.view, die.sprite.height_mm

    def face(at_mm):
        return Sighting(colour, at_mm, tuple(view.to_px(at_mm, side_mm)), 1, 0.7, size_mm=(side_mm, side_mm))

    top = face(die.at_mm)
    behind_x, behind_y = _top_if_a_side(top, view)
    side = face((2 * die.at_mm[0] - behind_x, 2 * die.at_mm[1] - behind_y))
    assert may_be_a_side(side, scene)
    assert not may_be_a_side(top, scene)
    assert not may_be_a_side(replace(side, confidence=0.95), scene)
