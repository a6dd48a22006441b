"""Boards and pieces that vision knows only from teaching."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from referee.board import parse_board
from referee.inputs import InputError
from tests.vision.printouts import score
from tests.vision.snapshots import Camera, Laid, disc, doodles, go_board, pip_face, plain, teach, with_hand
from vision.locating import Locator
from vision.sighting import Sighter

SIZE_MM = (420, 300)
ARTWORK = doodles(SIZE_MM, paper=(120, 170, 130))
CAMERA = Camera(SIZE_MM, tilt_deg=5)
MOVED = replace(CAMERA, tilt_deg=24, spin_deg=160, gains=(0.55, 0.75, 0.95), noise=3)
SKINS = [(150, 175, 225), (70, 105, 165), (30, 40, 65)]


def card(word, at_mm, angle_deg=0):
    face = np.full((160, 112, 3), 245, np.uint8)
    cv2.rectangle(face, (3, 3), (108, 156), (160, 60, 30), 6)
    cv2.putText(face, word, (14, 70), cv2.FONT_HERSHEY_SIMPLEX, 1.9, (30, 30, 30), 6, cv2.LINE_AA)
    cv2.circle(face, (56, 118), 20, (40, 40, 200), 5, cv2.LINE_AA)
    return Laid(f"card:{word.lower()}", face, (56, 80), False, 0.4, at_mm, angle_deg)


def die(number, at_mm, angle_deg=0):
    side = pip_face(number % 6 + 1)
    return Laid(f"die:{number}", pip_face(number), (18, 18), False, 18, at_mm, angle_deg, side)


SAMPLES = [
    *(card(word, (70 + 90 * n, 70), 9 * n - 5) for n, word in enumerate(("A1", "A7", "B1"))),
    *(die(n, (50 * n, 170), 13 * n) for n in range(1, 7)),
    disc("red", (40, 40, 200), (80, 240)),
    disc("tan", SKINS[1], (160, 240)),
    disc("black", (25, 25, 25), (240, 240)),
]


class Table:
    def __init__(self, board, artwork):
        self.board, self.artwork, self.locator = board, artwork, Locator(board)
        self.sighter = Sighter(board, self.locator)

    def faults(self, pieces, camera, retouch=lambda pixels: pixels, within_mm=2):
        """What is missed and what is invented. Pieces of no known kind are stray things."""
        pixels = retouch(camera.shoot(self.artwork, pieces))
        seen = self.sighter.see(pixels, self.locator.locate(pixels, thorough=True))
        return score([(p.kind, p.at_mm) for p in pieces if p.kind != "stray"], seen, within_mm)


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return Table(teach(tmp_path_factory.mktemp("board"), ARTWORK, CAMERA, SAMPLES), ARTWORK)


def test_cards_are_read_at_any_angle_touching_or_partly_covered(table):
    eraser = Laid("stray", plain((170, 150, 240)), (30, 16), False, 8, (345, 235), 20)
    cards = [card("A1", (70, 70), 137), card("A7", (190, 80), 270), card("B1", (190, 136.5), 90)]
    assert table.faults([*cards, card("A7", (330, 210), 12), eraser], MOVED) == ([], [])


def test_a_window_gives_the_card_its_angle_and_a_clear_margin(table):
    view = table.locator.locate(MOVED.shoot(ARTWORK))
    for angle in range(0, 360, 52):
        pixels = MOVED.shoot(ARTWORK, [card("A7", (205, 148), angle)])
        seen = table.sighter.near(pixels, view, (200, 150), 30, ["card:a1", "card:a7", "card:b1"])
        assert (seen.kind, seen.runner_up) == ("card:a7", "card:a1")
        assert seen.margin > 0.3
        assert abs((seen.angle_deg - angle + 180) % 360 - 180) < 3
    assert table.sighter.near(pixels, view, (80, 80), 30, ["card:a7"]) is None
    assert table.sighter.near(pixels, view, (9000, -9000), 30, ["card:a7"]) is None


def test_a_card_is_read_though_the_edge_of_a_sunbeam_crosses_it(table):
    view = table.locator.locate(CAMERA.shoot(ARTWORK))
    pixels = CAMERA.shoot(ARTWORK, [card("A7", (205, 148), 40)])
    pixels[:, : round(view.to_px((205, 148))[0])] //= 3
    seen = table.sighter.surest(pixels, view, (190, 135, 220, 165), ["card:a1", "card:a7", "card:b1"])
    assert seen.kind == "card:a7"


def test_a_die_is_read_by_its_top_and_not_by_the_sides_that_a_slanting_camera_sees(table):
    dice = [die(n, (60 * n, 40 + 37 * n), 17 * n) for n in range(1, 7)]
    assert table.faults(dice, replace(MOVED, tilt_deg=25, spin_deg=0)) == ([], [])


@pytest.mark.parametrize("skin", SKINS)
def test_a_fingertip_of_a_pieces_size_and_colour_is_no_piece_nor_is_its_shadow(table, skin):
    pieces = [disc("tan", SKINS[1], (330, 100)), disc("black", (25, 25, 25), (60, 60))]
    assert table.faults(pieces, CAMERA, lambda pixels: with_hand(pixels, (430, 260), skin, 33)) == ([], [])


def test_things_of_another_colour_size_or_shape_are_ignored(table):
    strays = [
        disc("stray", (220, 120, 20), (80, 80)),
        disc("stray", (40, 40, 200), (180, 80), diameter_mm=45),
        disc("stray", (25, 25, 25), (280, 80), diameter_mm=10),
        Laid("stray", plain((40, 40, 200)), (45, 20), False, 5, (150, 200), 30),
    ]
    assert table.faults(strays, MOVED) == ([], [])


def test_forty_touching_stones_in_a_small_oblique_picture(tmp_path):
    def stone(white, column, row):
        colour = (235, 240, 240) if white else (25, 25, 25)
        return disc("white" if white else "black", colour, (13 + 23 * column, 13 + 23 * row), 22.5)

    camera = Camera((440, 440), (640, 480), fill=0.85, tilt_deg=20)
    board = teach(tmp_path, go_board(), camera, [stone(True, 3, 3), stone(False, 15, 9)])
    whites = np.random.default_rng(1).random(40) < 0.45
    stones = [stone(white, 4 + n % 8, 6 + n // 8) for n, white in enumerate(whites)]
    assert Table(board, go_board()).faults(stones, replace(camera, gains=(1, 0.8, 0.7)), within_mm=4) == (
        [],
        [],
    )


def test_dark_on_dark_with_nothing_to_locate_the_board_by(tmp_path):
    cloth, camera = plain((48, 42, 40)), Camera(SIZE_MM, (630, 450), fill=1)
    colours = {"black": (15, 15, 15), "navy": (80, 30, 20)}
    samples = [disc(kind, colour, (100 + 90 * n, 100)) for n, (kind, colour) in enumerate(colours.items())]
    pieces = [replace(samples[n % 2], at_mm=(50 + 60 * n, 250 - 35 * n)) for n in range(6)]
    table = Table(teach(tmp_path, cloth, camera, samples), cloth)
    assert table.faults(pieces, replace(camera, gains=(0.9, 0.85, 0.8))) == ([], [])


@pytest.mark.parametrize("stated", [0.85, 1.15])
def test_samples_may_be_tapped_off_centre_and_measured_roughly(tmp_path, stated):
    samples = [SAMPLES[0], SAMPLES[1], SAMPLES[-3]]
    table = Table(teach(tmp_path, ARTWORK, CAMERA, samples, off_px=(6, -5), stated=stated), ARTWORK)
    pieces = [card("A1", (300, 200), 200), card("A7", (90, 190), 70), disc("red", (40, 40, 200), (200, 60))]
    assert table.faults(pieces, MOVED) == ([], [])


def test_the_reference_photo_may_be_the_one_with_the_samples_in_it(tmp_path):
    samples = SAMPLES[-3:]
    data = teach(tmp_path, ARTWORK, CAMERA, samples).as_json()
    data["photo"]["file"] = "pieces.png"
    table = Table(parse_board(data, tmp_path / "board.toml"), ARTWORK)
    assert table.faults([samples[0], replace(samples[2], at_mm=(300, 100))], MOVED) == ([], [])


def test_a_sample_outside_its_picture_is_refused_by_name(tmp_path):
    with pytest.raises(InputError, match="red: has a sample outside its picture"):
        Sighter(teach(tmp_path, ARTWORK, CAMERA, SAMPLES[-3:], off_px=(2000, 0)))
