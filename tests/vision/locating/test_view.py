import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tests.vision.snapshots import Camera
from touchline.simulator.conditions import Conditions
from touchline.simulator.picture.lens import Lens
from vision.locating import View
from vision.locating.lens import over_the_table
from vision.locating.view import bend_nodes_mm

SIZE_MM = (400, 280)


def view_of(camera):
    nodes = bend_nodes_mm(SIZE_MM)
    return View.from_nodes(camera.to_px(nodes.reshape(-1, 2)).reshape(nodes.shape), SIZE_MM, camera.size_px)


@given(st.floats(0, 30), st.floats(0, 360), st.floats(0, 400), st.floats(0, 280), st.floats(0, 20))
def test_points_go_where_the_camera_shows_them_and_back(tilt, spin, x, y, height_mm):
    camera = Camera(SIZE_MM, tilt_deg=tilt, spin_deg=spin, barrel=0.03)
    view = view_of(camera)
    at_px = view.to_px((x, y), height_mm)
    assert np.linalg.norm(at_px - camera.to_px((x, y), height_mm)[0]) < 1.5
    assert np.linalg.norm(view.to_mm(at_px, height_mm) - (x, y)) < 0.05


def test_the_bow_of_a_wide_lens_is_followed_past_the_edge_of_the_board():
    camera = Camera(SIZE_MM, tilt_deg=10, barrel=0.2, fill=0.6)
    beside = np.array([(-60, -40), (460, 320), (200, -60), (-70, 140)], float)
    misses_mm = np.linalg.norm(over_the_table(view_of(camera)).to_mm(camera.to_px(beside)) - beside, axis=1)
    assert misses_mm.max() < 3


def test_a_window_is_the_same_part_of_the_whole_rectified_board():
    camera = Camera(SIZE_MM, tilt_deg=20, spin_deg=30, fill=0.6, noise=0)
    artwork = np.zeros((280, 400, 3), np.uint8)
    artwork[100:120, 200:220] = 255
    pixels, view = camera.shoot(artwork), view_of(camera)
    for px_per_mm in (0.5, 2):
        window = view.rectify(pixels, px_per_mm, (190, 80, 250, 130))
        assert window.shape == (50 * px_per_mm, 60 * px_per_mm, 3)
        rows, columns = np.nonzero(window[..., 0] > 110)
        middle = (np.array([columns.mean(), rows.mean()]) + 0.5) / px_per_mm + (190, 80)
        assert np.abs(middle - (210, 110)).max() < 0.3


def test_no_points_and_windows_beyond_the_picture_are_harmless():
    view = view_of(Camera(SIZE_MM))
    assert view.to_mm(view.to_px(np.empty((0, 2)))).shape == (0, 2)
    assert view.rectify(np.zeros((600, 960, 3), np.uint8), 0.25, (900, 900, 940, 940)).shape == (10, 10, 3)


def test_a_wide_lens_that_looks_straight_down_is_known_by_its_bow_to_be_nearer_than_a_usual_one():
    nodes, too_high = bend_nodes_mm(SIZE_MM), []
    for seed in range(4):
        lens = Lens.over(SIZE_MM, Conditions(seed=seed, habits={"wide"}, tilt_deg=0).in_effect())
        view = View.from_nodes(lens.project(nodes.reshape(-1, 2)).reshape(nodes.shape), SIZE_MM, lens.size_px)
        too_high.append(over_the_table(view).camera_mm[2] / lens.distance_mm)
    assert 1 <= np.mean(too_high) < 1.4
