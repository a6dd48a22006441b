import numpy as np
import pytest

from tests.vision.locating.test_view import SIZE_MM, view_of
from tests.vision.snapshots import Camera
from vision.scene.grid import Grid, by_block
from vision.scene.hands import find_arms

PUCK_MM2, CARD_MM2 = 22 * 22, 63 * 88


@pytest.mark.parametrize(("piece_mm2", "is_an_arm"), [(PUCK_MM2, True), (CARD_MM2, False)])
def test_a_still_hand_whose_arm_has_the_tables_colour_is_told_from_pieces_by_size(piece_mm2, is_an_arm):
    grid = Grid(view_of(Camera(SIZE_MM, fill=0.6)))
    changed = np.zeros(grid.shape, np.uint8)
    changed[grid.within((150, 190, 220, 285))] = 255
    still_for_2_s = np.zeros(grid.shape), 2
    arms = find_arms(
        changed, np.ones(grid.shape, bool), by_block(changed * 0), *still_for_2_s, grid, piece_mm2
    )
    assert arms.any() == is_an_arm


@pytest.mark.parametrize("sun", [False, True])
def test_fingers_may_reach_in_from_a_patch_of_sun_that_swallows_their_arm(sun):
    grid = Grid(view_of(Camera(SIZE_MM, fill=0.6)))
    changed, dazzled = np.zeros((2, *grid.shape), np.uint8)
    changed[grid.within((100, 100, 170, 140))] = 255
    dazzled[grid.within((165, 0, 260, 280))] = 255 * sun
    moving = np.zeros(grid.shape), 0
    arms = find_arms(changed, np.ones(grid.shape, bool), by_block(dazzled), *moving, grid, PUCK_MM2)
    assert arms.any() == sun
