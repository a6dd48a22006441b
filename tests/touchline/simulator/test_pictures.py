from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.board import load_board
from referee.inputs import InputError
from referee.match import Match
from touchline.simulator.conditions import Conditions
from touchline.simulator.games import tabletop
from touchline.simulator.photos import photograph
from touchline.simulator.picture.lens import Lens, corners

BILLON, STRIKER = load_board("billon"), load_board("striker")
SMALL = Conditions(size_px=(640, 360), fps=15, noise=0)


def started(board, conditions=SMALL):
    return tabletop(board, conditions, Match.on(board).after([{"do": "start", "team": "home"}]))


def differs(a, b, by=25):
    return cv2.absdiff(a, b).max(axis=2) > by


@given(st.integers(0, 999))
def test_the_whole_board_is_in_view_and_pixels_map_back_to_it(seed):
    conditions = Conditions.mixed(seed).in_effect()
    lens = Lens.over(BILLON.size_mm, conditions)
    pixels = lens.project(corners(*BILLON.size_mm))
    assert lens.sees(corners(*BILLON.size_mm)).all()
    assert max(np.ptp(pixels, axis=0) / conditions.size_px) == pytest.approx(conditions.fill, abs=0.07)
    assert lens.ground(pixels) == pytest.approx(corners(*BILLON.size_mm), abs=0.05)


def test_opencv_finds_the_markers_where_the_lens_says():
    photo = photograph(BILLON, Conditions(tilt_deg=25, spin_deg=160, distortion=-0.08))
    dictionary = cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, BILLON.marker_dictionary))
    outlines, ids, _ = cv2.aruco.ArucoDetector(dictionary).detectMarkers(photo.pixels)
    found = {
        int(n): outline.reshape(4, 2).mean(axis=0) for n, outline in zip(ids.ravel(), outlines, strict=True)
    }
    for marker in BILLON.markers:
        assert found[marker.id] == pytest.approx(photo.to_px(marker.at_mm), abs=1.2)


def test_a_card_shows_where_and_as_large_as_it_lies():
    conditions = Conditions(tilt_deg=0, distortion=0, noise=0)
    photo = photograph(STRIKER, conditions, [("card:back", (196, 130), 30)])
    rows, columns = np.nonzero(differs(photo.pixels, photograph(STRIKER, conditions).pixels, 40))
    middle, sides, _ = cv2.minAreaRect(np.column_stack([columns, rows]).astype(np.float32))
    assert middle == pytest.approx(photo.pieces_px[0], abs=0.7)
    assert np.sort(sides) / photo.lens.px_per_mm == pytest.approx((44, 62), abs=1)


def test_a_tall_piece_leans_away_from_the_camera():
    photo = photograph(BILLON, Conditions(tilt_deg=0), [("die:red", (60, 230))])
    middle = np.array(photo.pixels.shape[1::-1]) / 2
    top, foot = (np.linalg.norm(at - middle) for at in (photo.pieces_px[0], photo.to_px((60, 230))))
    assert top / foot == pytest.approx(photo.lens.distance_mm / (photo.lens.distance_mm - 20), rel=0.01)


def test_a_seed_gives_the_same_film_and_another_seed_another():
    def film(seed):
        table = started(BILLON, replace(SMALL, seed=seed, noise=2, dropped=0.1, flicker_hz=50))
        table.roll("red")
        return [(frame.t, frame.pixels.tobytes()) for frame in table.frames()]

    assert film(4) == film(4) != film(5)


def test_redrawing_only_what_changed_leaves_no_trace():
    filmed, skipped = started(STRIKER), started(STRIKER)
    for table in (filmed, skipped):
        table.move_time()
        table.show("pass", "feint", face_down=True)
        table.show("dribble", "feint", crooked_deg=40)
        table.clear_cards()
        table.wait(0.2)
    *_, last = filmed.frames()
    assert np.array_equal(last.pixels, skipped.stage.picture(last.t))


@pytest.mark.parametrize("verb", ["cover", "lean"])
def test_an_arm_or_a_head_hides_the_ball_and_reaches_the_edge(verb):
    with_ball, without = started(BILLON), started(BILLON)
    without.stage.things.remove(without.ball)
    empty = without.stage.picture(0)
    for table in (with_ball, without):
        getattr(table, verb)(table.ball_place(), 2)
    covered = with_ball.stage.picture(1.5)
    assert not differs(covered, without.stage.picture(1.5), 2).any()
    assert differs(covered, empty).sum() > differs(covered, empty)[1:-1, 1:-1].sum() + 20


def test_a_flicked_puck_is_a_streak():
    table = started(BILLON, replace(SMALL, exposure_s=0.02))
    table.stage.things[:] = [table.ball]
    table.blast((361, 104))
    table.stage.hands.clear()
    streak = table.stage.picture(table.refusals[0].t - 0.02)
    rows, columns = np.nonzero(differs(streak, table.stage.picture(table.t), 8))
    assert np.ptp(columns) > 2 * np.ptp(rows)


def test_the_sensor_has_the_noise_flicker_and_losses_asked_for():
    def film(**changes):
        table = started(BILLON, replace(SMALL, fps=30, **changes))
        table.wait(2)
        return [frame.pixels.astype(np.float32) for frame in table.frames()]

    first, second, *_ = film(noise=4)
    assert (first - second).std() / 2**0.5 == pytest.approx(4, rel=0.1)
    assert np.ptp([picture[100].mean() for picture in film(flicker_hz=50)]) > 5
    assert 30 < len(film(dropped=0.25)) < 55


def test_a_tone_curve_deepens_the_shade_and_lifts_the_highlights():
    plain, curved = (photograph(BILLON, replace(SMALL, tone_curve=by)).pixels.astype(int) for by in (0, 0.3))
    assert (curved - plain)[(plain > 40) & (plain < 90)].max() < -8
    assert (curved - plain)[(plain > 170) & (plain < 210)].min() > 8


def test_a_covered_lens_is_dark_and_a_drop_out_gives_no_frames():
    table = started(BILLON)
    table.cover_lens(0.5)
    assert min(frame.pixels.max() for frame in table.frames()) < 20
    table.drop_out(3)
    assert not list(table.frames())


def test_a_board_without_a_photo_or_a_piece_is_refused_by_name():
    with pytest.raises(InputError, match=r"board\.toml.*no photo"):
        tabletop(BILLON.model_copy(update={"photo": None}), SMALL)
    with pytest.raises(InputError, match="no piece puck"):
        tabletop(BILLON.model_copy(update={"pieces": ()}), SMALL)
