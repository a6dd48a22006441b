from dataclasses import replace

import cv2
import numpy as np
import pytest

from referee.board import load_board
from referee.inputs import InputError
from tests.vision.snapshots import Camera, disc, doodles, go_board, plain, teach, with_hand
from touchline.simulator.conditions import Conditions
from touchline.simulator.stage import Stage
from vision.locating import Locator
from vision.locating.markers import find_markers

SIZE_MM = (420, 300)
ARTWORK = doodles(SIZE_MM)
CAMERA = Camera(SIZE_MM, tilt_deg=5, barrel=0.03)


@pytest.fixture(scope="module")
def locator(tmp_path_factory):
    return Locator(teach(tmp_path_factory.mktemp("board"), ARTWORK, CAMERA))


def worst_mm(view, camera, height_mm=0):
    points = np.random.default_rng(0).uniform(0.08, 0.92, (60, 2)) * camera.board_mm
    return np.linalg.norm(view.to_mm(camera.to_px(points, height_mm), height_mm) - points, axis=1).max()


@pytest.mark.parametrize(
    ("tilt", "spin", "fill"), [(0, 0, 0.8), (25, 90, 0.55), (25, 200, 0.7), (15, 310, 0.45)]
)
def test_a_taught_board_is_found_from_any_side_with_pieces_and_a_hand_on_it(locator, tilt, spin, fill):
    camera = replace(CAMERA, tilt_deg=tilt, spin_deg=spin, fill=fill, gains=(0.5, 0.7, 0.9))
    pieces = [disc("chip", (30, 30, 200), (40 + 35 * n, 60 + 20 * n)) for n in range(10)]
    view = locator.locate(with_hand(camera.shoot(ARTWORK, pieces), (420, 350), (60, 80, 130), 20))
    assert worst_mm(view, camera) < 1.2
    assert worst_mm(view, camera, height_mm=18) < 2
    assert view.tilt_deg == pytest.approx(tilt, abs=4)


def test_the_bow_of_a_wide_lens_is_taken_out_of_the_reference_too(tmp_path):
    wide = replace(CAMERA, barrel=0.14, fill=0.95)
    moved = replace(wide, tilt_deg=15, spin_deg=8, fill=0.85)
    assert worst_mm(Locator(teach(tmp_path, ARTWORK, wide)).locate(moved.shoot(ARTWORK)), moved) < 1.5


def test_a_board_that_is_nearly_the_same_upside_down_is_found_the_right_way_up(tmp_path):
    artwork = np.minimum(ARTWORK, ARTWORK[::-1, ::-1])
    cv2.putText(artwork, "OUR CUP", (60, 560), cv2.FONT_HERSHEY_SIMPLEX, 2.5, (20, 20, 20), 6)
    turned = replace(CAMERA, spin_deg=183)
    assert worst_mm(Locator(teach(tmp_path, artwork, CAMERA)).locate(turned.shoot(artwork)), turned) < 1.5


@pytest.mark.parametrize("artwork", [go_board(), plain((60, 140, 40))], ids=["grid", "plain"])
def test_a_board_without_telling_features_is_found_by_its_outline(tmp_path, artwork):
    camera = Camera((440, 440), (640, 480))
    moved = replace(camera, tilt_deg=18, spin_deg=20, fill=0.6)
    view = Locator(teach(tmp_path, artwork, camera)).locate(moved.shoot(artwork), thorough=True)
    corners = moved.to_px([(0, 0), (440, 0), (440, 440), (0, 440)])
    assert np.linalg.norm(view.outline_px()[:, None] - corners, axis=2).min(0).max() < 3


def test_with_nothing_to_go_by_the_camera_is_taken_not_to_have_moved(tmp_path):
    camera = Camera(SIZE_MM, (420, 300), fill=1)
    locator = Locator(teach(tmp_path, plain((30, 30, 30)), camera))
    finer = replace(camera, size_px=(840, 600))
    assert worst_mm(locator.locate(finer.shoot(plain((35, 30, 25)))), finer) < 0.5


@pytest.mark.parametrize(
    "artwork", [plain((70, 105, 150)), plain((0, 0, 0)), doodles(SIZE_MM, seed=1)[60:-60, 60:-60]]
)
def test_no_board_is_found_where_there_is_none_or_another(locator, artwork):
    assert locator.locate(replace(CAMERA, spin_deg=12).shoot(artwork), thorough=True) is None


def test_a_small_knock_is_followed_and_a_large_one_is_not_mistaken_for_it(locator):
    view = locator.locate(CAMERA.shoot(ARTWORK))
    knocked = replace(CAMERA, spin_deg=1.2, tilt_deg=6)
    assert worst_mm(locator.refine(knocked.shoot(ARTWORK), view), knocked) < 1
    assert locator.refine(replace(CAMERA, spin_deg=40).shoot(ARTWORK), view) is None


@pytest.mark.parametrize("covered", [1, 6, 8])
def test_the_kit_is_found_with_markers_covered(covered):
    board = load_board("billon")
    locator = Locator(board)
    lids = [disc("lid", (90, 90, 200), marker.at_mm, 30) for marker in board.markers[:covered]]
    camera = Camera(board.size_mm, (1280, 720), tilt_deg=25, spin_deg=170, barrel=0.03)
    pixels = camera.shoot(locator.reference, lids)
    assert len(find_markers(pixels[..., 1], board.marker_dictionary)) == len(board.markers) - covered
    assert worst_mm(locator.locate(pixels), camera) < 1


@pytest.mark.parametrize(("seed", "spin_deg"), [(2076, 172), (1, 10), (2, 200)])
def test_the_kit_is_the_right_way_round_through_a_wide_lens_at_a_slant(seed, spin_deg):
    board = load_board("billon")
    room = replace(Conditions.random(seed, {"wide", "oblique"}), tilt_deg=45, spin_deg=spin_deg, edition="")
    stage = Stage(board, room)
    places_mm = np.array([(40, 20), (350, 20), (350, 190), (40, 190), (196, 104)])
    view = Locator(board).locate(stage.picture(0))
    assert np.abs(view.to_mm(stage.lens.last.project(places_mm)) - places_mm).max() < 1.5


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"marker_dictionary": "QR"}, "marker_dictionary: is not an ArUco"),
        (
            {"photo": {"file": "empty.png", "corners_px": [[9, 9], [9, 500], [900, 500], [900, 9]]}},
            "clockwise",
        ),
        ({"photo": {"file": "empty.png", "corners_px": [[9, 9]] * 4}}, "clockwise"),
        ({"photo": {"file": "gone.png", "corners_px": [[9, 9]] * 4}}, "gone.png: cannot be read"),
    ],
)
def test_a_board_that_cannot_be_located_says_why(tmp_path, change, said):
    with pytest.raises(InputError, match=said):
        Locator(teach(tmp_path, ARTWORK, CAMERA, **change))


@pytest.mark.parametrize(("barrel", "within_mm"), [(0.2, 1.5), (0.3, 2.5)])
def test_a_wider_lens_than_the_board_was_taught_with_places_the_corners_as_well(locator, barrel, within_mm):
    wide = replace(CAMERA, barrel=barrel, fill=0.9, tilt_deg=10)
    assert worst_mm(locator.locate(wide.shoot(ARTWORK)), wide) < within_mm


@pytest.mark.parametrize("symmetric", [False, True])
def test_a_mirrored_picture_is_unmirrored_even_if_the_board_is_nearly_its_own_mirror_image(
    tmp_path, symmetric
):
    artwork = np.minimum(ARTWORK, ARTWORK[:, ::-1]) if symmetric else ARTWORK.copy()
    cv2.putText(artwork, "OUR CUP", (60, 560), cv2.FONT_HERSHEY_SIMPLEX, 2.5, (20, 20, 20), 6)
    locator, pixels = Locator(teach(tmp_path, artwork, CAMERA)), CAMERA.shoot(artwork)
    view = locator.locate(cv2.flip(pixels, 1))
    assert view.mirrored
    assert worst_mm(view.in_mirror(), CAMERA) < 1.5
    assert not locator.locate(pixels).mirrored
