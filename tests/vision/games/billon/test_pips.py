from functools import cache
from math import dist

import numpy as np
import pytest

from referee.board import load_board
from tests.vision.games.billon.dice import COLOURS, any_die, face
from tests.vision.snapshots import Camera, Laid, plain
from vision.games.sighters import sighter_for
from vision.locating import Locator

BOARD = load_board("billon")
KINDS = [f"die:{colour}" for colour in BOARD.layout.pips]


@cache
def eyes():
    locator = Locator(BOARD)
    return locator, sighter_for(BOARD, locator)


def read(pieces, tilt_deg=15, shaded=False):
    """What is seen round each piece. If `shaded`, the edge of a hard shadow runs across each top."""
    locator, sighter = eyes()
    camera = Camera(BOARD.size_mm, (1280, 720), tilt_deg, 7, gains=(0.7, 0.85, 1))
    pixels = camera.shoot(locator.reference, pieces)
    view = locator.locate(pixels)
    for piece in pieces if shaded else ():
        x, y = camera.to_px(piece.at_mm, piece.height_mm)[0].astype(int)
        pixels[max(y - 90, 0) : y + 90, x : x + 70] //= 3
    boxes = (np.add(2 * piece.at_mm, (-12, -12, 12, 12)) for piece in pieces)
    return [sighter.within(pixels, view, tuple(box), KINDS) for box in boxes]


@pytest.mark.parametrize("tilt_deg", [5, 25])
def test_dice_of_any_colour_and_size_are_read_on_top_of_the_print(tilt_deg):
    draw = np.random.default_rng(tilt_deg)
    places = [(x, y) for x in range(60, 340, 55) for y in (45, 140)]
    dice = [any_die(KINDS, n // 2 + 1, at_mm, draw) for n, at_mm in enumerate(places)]
    for die, seen in zip(dice, read(dice, tilt_deg), strict=True):
        assert [one.kind for one in seen] == [die.kind]
        assert dist(seen[0].at_mm, die.at_mm) < 4


def test_dice_are_read_across_the_edge_of_a_sunbeam():
    draw = np.random.default_rng(1)
    places = [(x, y) for x in range(60, 340, 55) for y in (45, 140)]
    dice = [any_die(KINDS, n // 2 + 1, at_mm, draw) for n, at_mm in enumerate(places)]
    assert [[one.kind for one in seen] for seen in read(dice, shaded=True)] == [[die.kind] for die in dice]


def test_a_white_one_is_read_on_white_paper_and_off_the_board():
    one, wall = (face(number, COLOURS[0], 26, 9, 0.6) for number in (1, 3))
    dice = [Laid("", one, (16, 16), False, 16, at_mm, 30, wall) for at_mm in ((45, 215), (-30, 120))]
    assert [[one.kind for one in seen] for seen in read(dice)] == [KINDS[:1]] * 2


def test_a_coin_with_a_hole_and_a_counter_with_two_dots_are_no_dice():
    faces = [face(number, COLOURS[1], 20, 9, 0) for number in (1, 2)] + [plain((200, 60, 60))]
    discs = [Laid("", each, (24, 24), True, 2, (110 + 80 * n, 135)) for n, each in enumerate(faces)]
    assert read(discs) == [[], [], []]
