"""Each habit shows in the pixels or the script as its description says."""

from dataclasses import replace
from itertools import pairwise
from math import dist

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.board import load_board
from referee.geometry import inside
from referee.match import Match
from touchline.simulator.conditions import Conditions
from touchline.simulator.games import GAMES, habits_on, players, tabletop
from touchline.simulator.habits import HABITS, mixture
from touchline.simulator.photos import photograph
from touchline.simulator.picture.lens import Lens
from touchline.simulator.picture.light import FLARE_LEVELS

BILLON, STRIKER = load_board("billon"), load_board("striker")


def table_with(*habits, board=BILLON, **changes):
    conditions = Conditions(**{"size_px": (480, 270), "fps": 10, "noise": 0, "habits": habits} | changes)
    return tabletop(board, conditions, Match.on(board).after([{"do": "start", "team": "home"}]))


def film(table, seconds=0):
    table.wait(seconds)
    return [frame.pixels for frame in table.frames()]


def grey(picture):
    return cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32)


def shifts_px(pictures):
    """Of the picture's top right, which the hands do not reach."""
    first, *others = (grey(picture)[:110, 260:] for picture in pictures)
    spots = cv2.goodFeaturesToTrack(first, 30, 0.05, 5)
    as_bytes = first.astype(np.uint8)
    moved = (cv2.calcOpticalFlowPyrLK(as_bytes, other.astype(np.uint8), spots, None)[0] for other in others)
    return np.array([np.hypot(*np.median(places - spots, axis=0)[0]) for places in moved])


def test_an_unknown_habit_is_refused_by_name():
    with pytest.raises(ValueError, match="no habit is called sneeze"):
        table_with("sneeze")


def test_mixtures_hold_every_habit_and_mostly_several():
    mixtures = [mixture(seed) for seed in range(100)]
    assert set().union(*mixtures) == set(HABITS)
    assert 3 < np.mean([len(habits) for habits in mixtures]) < 5


def test_the_stand_trembles_by_about_a_pixel():
    assert 0.5 < np.median(shifts_px(film(table_with("tremble"), 3))) < 2


def test_the_stand_sways_after_a_touch_and_settles():
    table = table_with("wobble", fps=30)
    table.wait(0.2)
    table.touch_table()
    shifts = shifts_px(film(table, 3))
    assert shifts[:4].max() < 0.05 and 1.5 < shifts.max() < 6 and shifts[-1] < 0.1


def test_the_paper_slips_and_a_die_beside_it_stays():
    table = table_with("slip")
    table.roll("red", at_mm=(-30, 100))
    lenses = [table.stage.lens.last]
    die_px = lenses[0].project([table.die.last.at_mm])
    for _ in range(10):
        table.touch_table()
        table.wait(0.5)
        lenses.append(table.stage.lens.last)
    slips_mm = [dist(a.board_shift_mm, b.board_shift_mm) for a, b in pairwise(lenses)]
    assert 3 < max(slips_mm) <= 6
    assert lenses[-1].project([table.die.last.at_mm]) == pytest.approx(die_px)


def test_a_coin_is_bright_under_the_lamp_and_dark_elsewhere():
    places = [(x, y) for x in range(40, 360, 52) for y in (30, 100, 180)]
    photo = photograph(BILLON, Conditions(habits={"coin"}, unevenness=0), [("puck", at) for at in places])
    levels = [cv2.getRectSubPix(grey(photo.pixels), (24, 24), at).mean() for at in photo.pieces_px]
    assert max(levels) > 2 * min(levels)


def test_a_loose_die_stops_on_and_off_the_board_but_in_view():
    table = table_with("loose")
    places = []
    for _ in range(30):
        table.roll("red")
        places.append(table.die.last.at_mm)
    assert table.stage.lens.last.sees(places).all()
    assert any(inside(at, BILLON.layout.pitch_mm) for at in places)
    assert not all(inside(at, (0, 0, *BILLON.size_mm)) for at in places)


def test_a_die_is_moved_off_the_pitch_with_its_face_up_and_needs_no_tray():
    trayless = BILLON.model_copy(update={"layout": BILLON.layout.model_copy(update={"die_tray_mm": None})})
    table = table_with(board=trayless)
    table.roll("blue", at_mm=(100, 100))
    face = table.die.last.sprite
    table.clear_die()
    assert table.die.last.sprite is face and not inside(table.die.last.at_mm, BILLON.layout.pitch_mm)
    assert [play.tapped for play in table.plays] == [False]


def test_loose_cards_land_up_to_seven_centimetres_off():
    table = table_with("loose", board=STRIKER)
    for _ in range(15):
        table.show("pass", "feint")
    off_mm = [dist(card.last.at_mm, STRIKER.layout.card_slots_mm[side]) for side, card in table.cards]
    assert 55 < max(off_mm) <= 70


def light_changes(habit):
    """The brightest and the darkest that each pixel gets, as a ratio."""
    pictures = np.array([cv2.blur(grey(picture), (7, 7)) for picture in film(table_with(habit, fps=2), 30)])
    return (pictures.max(axis=0) - FLARE_LEVELS) / (pictures.min(axis=0) - FLARE_LEVELS)


def test_the_sun_has_a_hard_edge_and_a_leaning_shadow_a_soft_one():
    sun, lean = light_changes("sun"), light_changes("lean")
    assert sun.min() < 1.05 and sun.max() > 1.8 and lean.max() > 1.25
    steepest = [abs(np.diff(ratio, axis=1)).max() for ratio in (sun, lean)]
    assert steepest[0] > 2 * steepest[1]


@pytest.mark.parametrize("seed", range(3))
def test_a_black_and_white_kit_has_no_colour(seed):
    photo = photograph(BILLON, Conditions(seed=seed, habits={"mono"}, noise=0), [("die:red", (100, 100))])
    hole = BILLON.layout.holes[2].at_mm
    for at in (photo.pieces_px[0], photo.to_px(hole)):
        assert np.ptp(cv2.getRectSubPix(photo.pixels, (30, 30), at), axis=2).max() <= 2


@pytest.mark.parametrize(("habit", "board"), [("hover", BILLON), ("steady", BILLON), ("fan", STRIKER)])
def test_idle_hands_are_in_the_picture_while_nobody_plays(habit, board):
    (empty,) = film(table_with(board=board), 0.05)
    pictures = film(table_with(habit, board=board, fps=2), 20)
    assert np.mean([(cv2.absdiff(picture, empty) > 30).mean() > 0.005 for picture in pictures]) > 0.5


def test_a_webcam_answers_a_dimmed_lamp_and_hunts_for_focus():
    table = table_with("webcam", fps=5)
    table.wait(1)
    table.lamp(brightness=0.6, warmth=0.5)
    pictures = film(table, 40)
    first, dimmed, last = (pictures[n].mean(axis=(0, 1)) for n in (0, 6, -1))
    assert dimmed.mean() < 0.8 * first.mean()
    assert last == pytest.approx(first, rel=0.06)
    sharpness = [cv2.Laplacian(grey(picture), -1).std() for picture in pictures[20:]]
    assert min(sharpness) < 0.6 * max(sharpness)


def test_a_slid_chip_stays_on_the_paper_and_pauses_on_the_way():
    table = table_with("slide", board=STRIKER)
    start, end = table.ball.last.at_mm, (288, 88)
    table.move(table.ball, end)
    poses = [table.ball.at(t) for t in np.arange(0, table.t, 0.1)]
    assert not any(pose.lift_mm for pose in poses)
    assert any(a.at_mm == b.at_mm and a.at_mm not in (start, end) for a, b in pairwise(poses))


def test_bands_of_nine_percent_roll_through_the_picture():
    (plain,) = film(table_with(), 0.05)
    rows = np.array([picture.mean(axis=(1, 2)) for picture in film(table_with("bands", fps=30), 0.3)])
    assert (rows / plain.mean(axis=(1, 2))).max(axis=1) == pytest.approx(1.09, abs=0.01)


def test_a_slow_webcam_shows_a_fast_piece_twice():
    table = table_with("slow", exposure_s=0.001)
    table.stage.things[:] = [table.ball]
    table.ball.set(0.09, replace(table.ball.last, at_mm=(300, 104)))
    table.wait(0.25)
    frames = list(table.frames())
    assert frames[1].t == pytest.approx(1 / 15)
    table.ball.set(0.25, replace(table.ball.last, at_mm=(100, 104)))
    mixed, after = film(table, 0.1)
    assert abs(grey(mixed) - (grey(frames[-1].pixels) + grey(after)) / 2).max() <= 2


def test_each_frame_is_repeated_with_its_noise():
    pictures = film(table_with("repeat", noise=3), 0.19)
    assert [np.array_equal(a, b) for a, b in pairwise(pictures)] == [True, False, True, False, True]


def test_a_mirrored_picture_is_the_flip_of_the_plain_one():
    plain, mirrored = (film(table_with(*habits, unevenness=0), 0.05)[0] for habits in ((), ("mirror",)))
    assert cv2.absdiff(plain[:, :0:-1], mirrored[:, 1:]).mean() < 1 < cv2.absdiff(plain, mirrored).mean()


def test_a_wide_lens_bows_the_edge_and_an_oblique_camera_leans_up_to_45_degrees():
    lens = table_with("wide", size_px=(1280, 720), tilt_deg=0, spin_deg=0).stage.lens.last
    left, middle, right = lens.project([(0, 0), (196, 0), (392, 0)])[:, 1]
    assert (left + right) / 2 - middle > 20
    rooms = [Conditions(seed=seed, habits={"oblique"}).in_effect() for seed in range(20)]
    assert max(room.tilt_deg for room in rooms) == 45 and min(room.tilt_deg for room in rooms) >= 30
    x, y, height = Lens.over(BILLON.size_mm, max(rooms, key=lambda room: room.tilt_deg)).eye_mm
    assert np.degrees(np.arctan2(dist((x, y), (196, 130)), height)) == pytest.approx(45, abs=4)


@pytest.mark.parametrize("game", GAMES)
@settings(max_examples=6, deadline=None, derandomize=True)
@given(seed=st.integers(0, 9999))
def test_any_mixture_can_be_played_and_filmed(game, seed):
    board = load_board(game)
    room = Conditions.random(seed, mixture(seed) & habits_on(board))
    table = tabletop(board, replace(room, size_px=(240, 135)))
    people, pictures = players(table, rough=True), []
    for _ in range(5):
        people.play_next()
        pictures += [frame.pixels for frame in table.frames(lambda t: t % 0.5 < 0.07)]
    assert len(table.plays) >= 5
    assert np.median([picture.std() for picture in pictures]) > 10
