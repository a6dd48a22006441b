"""Coins that mirror the paper's own brightness, painted onto a picture of the kit."""

import cv2
import numpy as np

from tests.vision.games.billon.games import OPEN_PITCH
from tests.vision.scene.test_scene import scenes, table_with
from vision.games.billon.patches import Patch
from vision.games.billon.puck import Puck
from vision.reports import Frame

RADIUS_MM = 11


def with_and_without_a_coin(gains):
    """Two pictures. The coin multiplies the paper's blue, green and red by `gains`."""
    table = table_with()
    table.wait(0.1)
    frame = next(table.frames())
    view = next(scenes([frame])).view
    coin = np.zeros(frame.pixels.shape[:2], np.uint8)
    cv2.circle(coin, view.to_px(OPEN_PITCH).round().astype(int), round(RADIUS_MM * view.px_per_mm), 1, -1)
    return cv2.copyTo(cv2.multiply(frame.pixels, (*gains, 1)), coin, frame.pixels.copy()), frame.pixels


def test_a_coin_that_differs_only_in_hue_is_not_learnt_as_part_of_the_board():
    with_it, without = (next(scenes([Frame(one, 0)])) for one in with_and_without_a_coin((0.92, 1, 1.08)))
    learnt, coin, paper = (
        Patch.cut(picture, with_it, OPEN_PITCH, RADIUS_MM)
        for picture in (with_it.empty, with_it.picture, without.picture)
    )
    assert learnt.distance(paper) < learnt.distance(coin)


def test_a_coin_too_faint_to_count_as_a_change_has_left_only_once_its_place_looks_as_it_did_without_it():
    coin, bare = with_and_without_a_coin((0.96, 0.96, 0.96))
    seen = scenes([Frame(pixels, n) for n, pixels in enumerate((bare, coin, bare))])
    next(seen)
    puck, scene = Puck(RADIUS_MM, 0), next(seen)
    puck.note_rest(scene, OPEN_PITCH)
    assert puck.is_bare(scene, OPEN_PITCH) and not puck.has_left(scene, OPEN_PITCH)
    assert puck.has_left(next(seen), OPEN_PITCH)
