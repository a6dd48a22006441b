"""Faint coins, and things that resemble a puck, painted onto a picture of the kit."""

from functools import cache

import cv2
import numpy as np

from tests.vision.games.billon.games import OPEN_PITCH
from tests.vision.scene.test_scene import PITCH, scenes, table_with
from vision.games.billon.patches import Patch
from vision.games.billon.puck import Puck, rim_among
from vision.games.billon.rim import Disc
from vision.games.billon.tracker import Tracker
from vision.games.billon.watcher import ANY_COIN
from vision.reports import Frame

RADIUS_MM = 11
DARK = (0.3, 0.3, 0.3)


@cache
def kit():
    table = table_with()
    table.wait(0.1)
    frame = next(table.frames())
    return frame.pixels, next(scenes([frame])).view


def painted(gains, *shapes_mm):
    """Each shape is an outline, and multiplies the paper's blue, green and red by `gains`."""
    pixels, view = kit()
    mask = np.zeros(pixels.shape[:2], np.uint8)
    for shape_mm in shapes_mm:
        cv2.fillPoly(mask, [np.rint(16 * view.to_px(shape_mm)).astype(np.int32)], 1, shift=4)
    return cv2.copyTo(cv2.multiply(pixels, (*gains, 1)), mask, pixels.copy())


def disc(at_mm=OPEN_PITCH, radius_mm=RADIUS_MM, share=1):
    angles = np.linspace(0, 2 * np.pi * share, 48)
    return at_mm + radius_mm * np.c_[np.cos(angles), np.sin(angles)]


def test_a_coin_that_differs_only_in_hue_is_not_learnt_as_part_of_the_board():
    with_it, without = (next(scenes([Frame(one, 0)])) for one in (painted((0.92, 1, 1.08), disc()), kit()[0]))
    learnt, coin, paper = (
        Patch.cut(picture, with_it, OPEN_PITCH, RADIUS_MM)
        for picture in (with_it.empty, with_it.picture, without.picture)
    )
    assert learnt.distance(paper) < learnt.distance(coin)


def test_a_coin_too_faint_to_count_as_a_change_has_left_only_once_its_place_looks_as_it_did_without_it():
    coin, bare = painted((0.96, 0.96, 0.96), disc()), kit()[0]
    seen = scenes([Frame(pixels, n) for n, pixels in enumerate((bare, coin, bare))])
    next(seen)
    puck, scene = Puck(RADIUS_MM, 0), next(seen)
    puck.note_rest(scene, OPEN_PITCH)
    assert puck.is_bare(scene, OPEN_PITCH) and not puck.has_left(scene, OPEN_PITCH)
    assert puck.has_left(next(seen), OPEN_PITCH)


def test_the_rim_is_the_widest_ring_round_the_same_middle_and_no_circle_that_only_touches_it():
    rings = [((196, 104), 8, 0.91), ((196.4, 104), 11.6, 0.8), ((197, 99), 16, 0.8)]
    assert rim_among([Disc(*ring, 1, np.zeros(3)) for ring in rings]).radius_mm == 11.6


def test_a_half_round_thing_where_the_puck_lay_is_not_the_puck_while_its_slide_is_followed():
    x, y = OPEN_PITCH
    knuckle, fingertip = disc(radius_mm=7), disc(share=0.6)
    sliding = [painted(DARK, disc((x - 14 * n, y)), knuckle if n < 6 else fingertip) for n in range(2, 8)]
    frames = [Frame(pixels, n / 60) for n, pixels in enumerate([painted(DARK, disc())] * 3 + sliding)]
    tracker, lay_still = Tracker(PITCH, ANY_COIN), []
    for scene in scenes(frames):
        tracker.look(scene, None)
        tracker.ended_move(scene, OPEN_PITCH)
        lay_still.append(tracker.lies_still)
    assert lay_still == [True] * 3 + [False] * len(sliding)
