"""The kit from its PDF to sightings, with the pucks and dice that a family finds in a drawer."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from referee.board import load_board
from tests.touchline.simulator.watched import Watched
from tests.vision.printouts import as_printed, lay_out, score, taped_board
from tests.vision.snapshots import Camera, Laid, disc, plain, with_hand
from touchline.simulator.conditions import Conditions
from vision.games.sighters import sighter_for
from vision.locating import Locator
from vision.locating.lens import over_the_table

BILLON = load_board("billon")
CAMERA = Camera(BILLON.size_mm, (1280, 720), tilt_deg=20, spin_deg=5, barrel=0.03, gains=(0.6, 0.8, 1))
LUMA = (0.114, 0.587, 0.299)
COPPER = (60, 110, 170)


@cache
def eyes(game):
    locator = Locator(load_board(game))
    return locator, sighter_for(load_board(game), locator)


def billon_picture(pieces):
    locator, _ = eyes("billon")
    pixels = CAMERA.shoot(locator.reference, pieces)
    return pixels, locator.locate(pixels)


@pytest.mark.parametrize("game", ["billon", "striker"])
@pytest.mark.parametrize(
    ("paper", "askew_mm", "spin"), [("a3", (0, 0), 4), ("a4", (2, -2), 186), ("letter", (2, 2), -7)]
)
def test_the_printed_kit_is_read(game, paper, askew_mm, spin):
    locator, sighter = eyes(game)
    pieces = lay_out(game, paper, np.random.default_rng(abs(spin)))
    pixels = replace(CAMERA, spin_deg=spin).shoot(taped_board(game, paper, askew_mm), pieces)
    seen = sighter.see(pixels, locator.locate(pixels))
    assert len(pieces) >= 5
    laid = [(piece.kind, as_printed(piece.at_mm, BILLON.size_mm, askew_mm)) for piece in pieces]
    assert score(laid, seen) == ([], [])


@pytest.mark.parametrize("game", ["billon", "striker"])
@pytest.mark.parametrize(
    ("weights", "gamma", "board_too"), [(LUMA, 1, True), (LUMA, 1, False), ((1 / 3, 1 / 3, 1 / 3), 1.3, True)]
)
def test_pieces_from_a_black_and_white_printer_are_read_by_their_shapes(game, weights, gamma, board_too):
    def printed(picture):
        grey = 255 * (picture[..., :3] @ weights / 255) ** gamma
        return np.dstack([grey] * 3).astype(np.uint8)

    locator, sighter = eyes(game)
    cut_out = [piece for piece in lay_out(game, "a3", np.random.default_rng(3)) if piece.kind != "puck"]
    pieces = [replace(piece, face=printed(piece.face)) for piece in cut_out]
    board = taped_board(game, "a3", (0, 0))
    pixels = CAMERA.shoot(printed(board) if board_too else board, pieces)
    seen = sighter.see(pixels, locator.locate(pixels))
    assert score([(piece.kind, piece.at_mm) for piece in pieces], seen) == ([], [])


def test_any_disc_is_a_puck_but_no_finger_or_eraser():
    button = plain((200, 90, 40), 64)
    for at in ((24, 24), (40, 24), (24, 40), (40, 40)):
        cv2.circle(button, at, 4, (30, 30, 30), -1)
    pucks = [
        disc("puck", COPPER, (120, 60), 15, 2),
        disc("puck", (150, 150, 150), (243, 110), 30, 2),
        Laid("puck", button, (22, 22), True, 2, (300, 60)),
    ]
    pixels, view = billon_picture([*pucks, Laid("", plain((170, 150, 240)), (26, 18), False, 8, (100, 140))])
    seen = eyes("billon")[1].see(with_hand(pixels, (700, 420), (150, 175, 225), 36), view)
    assert score([(puck.kind, puck.at_mm) for puck in pucks], seen, within_mm=1.5) == ([], [])


def test_a_dark_face_on_white_paper_is_found_at_any_angle():
    board = BILLON.editions()["mono"]
    locator = Locator(board)
    pieces = lay_out("billon", "a3", np.random.default_rng(0), ink="mono")
    purple = next(piece for piece in pieces if piece.kind == "die:purple")
    dice = [
        replace(purple, at_mm=(55 + 40.3 * (n % 8), 35 + 46.7 * (n // 8)), angle_deg=11 * n)
        for n in range(32)
    ]
    pixels = replace(CAMERA, tilt_deg=0, gains=(1, 1, 1)).shoot(locator.reference, dice)
    seen = sighter_for(board, locator).see(pixels, locator.locate(pixels))
    assert score([(die.kind, die.at_mm) for die in dice], seen) == ([], [])


def test_pieces_are_found_though_a_corner_of_the_picture_lies_beyond_the_horizon():
    locator, sighter = eyes("striker")
    conditions = Conditions.mixed(500374)  # A lens of 101 degrees, tilted by 45 and turned by 31.
    table = Watched("striker", conditions).table
    pixels = next(table.frames()).pixels
    seen = sighter.see(pixels, over_the_table(locator.locate(pixels)))
    assert {"ball", "time"} <= {piece.kind for piece in seen}
