"""What the room does to the picture, whichever game is on the table."""

import threading
import time

import cv2
import numpy as np
import pytest

from tests.touchline.simulator.watched import Watched
from tests.vision.games.billon.games import RED_HOLE, TO_FLICK, assert_called_as_played, watched
from touchline.simulator.conditions import Conditions
from vision.locating import Locator
from vision.observer import Observer
from vision.reports import Frame


def troubles(seen):
    return [trouble.code for trouble in seen.troubles]


@pytest.mark.parametrize("upset", ["knock", "bump", "turn_board"])
def test_a_moved_board_is_found_again_within_a_second(upset):
    game, table = watched(TO_FLICK)
    game.run(0)
    before = game.observer.view
    getattr(table, upset)()
    seen = game.run(0.9)
    assert game.observer.view not in (None, before)
    assert not (seen.actions or seen.questions or seen.hints or seen.trouble)
    table.flick(RED_HOLE)
    assert_called_as_played(game, game.run(0.3))


def test_a_board_that_slid_under_a_slanting_camera_is_measured_again():
    game, table = watched(TO_FLICK, tilt_deg=30, fps=30, fill=0.75)
    game.run(0)
    scene = game.observer._scene
    for _ in range(4):
        table.bump((4, 3), 1, 0.5)
    game.run(1.5)
    corners_mm = np.array([(31, 9), (361, 9), (361, 199), (31, 199)], float)
    seen_mm = game.observer.view.to_mm(table.stage.lens.last.project(corners_mm))
    assert game.observer._scene is scene
    assert np.abs(seen_mm - corners_mm).max() < 0.8


@pytest.mark.parametrize("seed", [3, 5, 14])
def test_an_arm_that_was_there_when_the_board_was_found_leaves_no_ghost_over_the_die(seed):
    game, table = watched(seed=seed)
    with table.meanwhile():
        table.cover((70, 222), 1.5)
    table.wait(0.7)
    table.bump()
    table.wait(2.5)
    table.roll("red")
    assert_called_as_played(game, game.run(0.4))


def test_the_first_roll_counts_though_an_arm_lay_over_the_tray_when_watching_began():
    game, table = watched(seed=14)
    table.t = 0
    with table.meanwhile():
        table.drop_out(0.7)
    table.cover((110, 215), 1.5)
    table.wait(1)
    table.roll("red")
    assert_called_as_played(game, game.run(0.4))


def test_a_finger_that_rests_on_the_board_does_not_hold_up_play():
    game, table = watched()
    with table.meanwhile():
        table.reach((109, 22), "point", from_deg=270)
    table.wait(0.8)
    table.roll("red")
    table.flick(RED_HOLE)
    assert_called_as_played(game, game.run(0.4))


@pytest.mark.parametrize("seed", [1, 2])
def test_a_head_that_knocked_the_camera_leaves_no_ghost_and_rolls_no_die(seed):
    game, table = watched(seed=seed, flicker_hz=50, fps=30)
    with table.meanwhile():
        table.lean((260, 125), 1.5)
    table.wait(0.7)
    table.knock()
    table.wait(2.5)
    table.roll("red")
    table.flick(RED_HOLE)
    assert_called_as_played(game, game.run(0.4))


@pytest.mark.parametrize("seed", [1, 2])
def test_glare_is_no_thing_on_the_board(seed):
    game, _ = watched(seed=seed, glare=0.35)
    game.run(0)
    scene = game.observer._scene
    assert scene.differs[scene.grid.board].mean() / 255 < 0.05


@pytest.mark.parametrize(
    ("brightness", "warmth", "seconds"), [(0.45, 1, 0.05), (1.15, -0.7, 0.05), (0.5, -0.5, 1.5)]
)
def test_play_goes_on_while_the_light_changes(brightness, warmth, seconds):
    game, table = watched(brightness=0.8)
    with table.meanwhile(0.9):
        table.lamp(brightness, warmth, seconds)
    table.roll("red")
    with table.meanwhile(0.6):
        table.lamp(0.8, 0, seconds)
    table.flick(RED_HOLE)
    seen = game.run(0.3)
    assert_called_as_played(game, seen)
    assert not (seen.troubles or seen.hints)


def test_too_dark_is_said_until_the_light_returns():
    game, table = watched(TO_FLICK)
    table.lamp(0.06)
    assert game.run(1.3).trouble.code == "too_dark_to_watch"
    table.lamp(1)
    table.wait(0.5)
    table.flick(RED_HOLE)
    seen = game.run(0.3)
    assert_called_as_played(game, seen)
    assert not seen.trouble


def test_a_covered_lens_is_said_and_taps_made_meanwhile_stand():
    game, table = watched()
    with table.meanwhile():
        table.cover_lens(3)
    table.wait(0.3)
    table.roll("red")
    seen = game.run(0.3)
    assert troubles(seen)[0] in ("lens_covered", "too_dark_to_watch")
    assert not seen.actions
    game.match = table.match
    table.wait(2)
    table.flick(RED_HOLE)
    seen = game.run(0.3)
    assert (seen.calls, seen.questions, seen.trouble) == (["success"], [], None)


def test_ten_seconds_without_frames_change_nothing():
    game, table = watched(TO_FLICK)
    table.drop_out(10)
    table.wait(0.3)
    table.flick(RED_HOLE)
    assert_called_as_played(game, game.run(0.3))


@pytest.mark.parametrize(
    ("pixels", "code"),
    [
        (np.full((450, 800, 3), (60, 70, 140), np.uint8), "lens_covered"),
        (np.zeros((2, 2, 3), np.uint8), "lens_covered"),
        (
            np.random.default_rng(0).integers(0, 256, (9, 16, 3), np.uint8).repeat(20, 0).repeat(20, 1),
            "board_not_in_view",
        ),
    ],
    ids=["a hand over the lens", "a tiny frame", "something else"],
)
def test_a_picture_without_the_board_says_why(pixels, code):
    game, _ = watched()
    reports = [game.observer.observe(Frame(pixels, t), game.match) for t in (0, 0.6, 1.2)]
    assert [report.trouble and report.trouble.code for report in reports] == [None, None, code]
    assert game.observer.view is None


def test_the_frame_size_may_change():
    game, table = watched(TO_FLICK)
    game.run(0)
    table.wait(0.6)
    table.flick(RED_HOLE)
    frames = (Frame(cv2.resize(frame.pixels, (960, 540)), frame.t) for frame in table.frames())
    for frame in frames:
        game.match = game.match.after(game.observer.observe(frame, game.match).actions)
    assert game.observer.view.size_px == (960, 540)
    assert game.match.state.awaiting == "roll"


def test_a_frame_that_is_passed_over_is_not_read():
    game, _ = watched()
    game.run(0)
    t = game.observer._scene.t + 0.01
    assert not game.observer.looks_at(t)
    assert game.observer.observe(Frame(None, t), game.match).trouble is None
    assert game.observer.looks_at(t + 0.1)


@pytest.mark.parametrize("edition", ["", "first", "low"])
def test_any_edition_is_known_in_grey_print(edition):
    game, table = watched(TO_FLICK, seed=2, edition=edition, habits={"mono"})
    assert table.stage.conditions.edition == edition
    table.flick(RED_HOLE)
    assert_called_as_played(game, game.run(0.3))
    assert np.ptp(game.observer._scene.reference.printed(0.2, (0, 0, 300, 200)), axis=2).max() == 0


@pytest.mark.parametrize(
    ("edition", "owner", "slow_step"),
    [("", Locator, "locate"), ("first", Observer, "_learn")],
    ids=["the board is searched for", "another edition is learnt"],
)
def test_live_frames_go_by_meanwhile(monkeypatch, edition, owner, slow_step):
    game, table = watched(edition=edition)
    pixels = next(table.frames()).pixels
    may_finish, step = threading.Event(), getattr(owner, slow_step)
    with Observer(game.board, live=True) as observer:
        monkeypatch.setattr(owner, slow_step, lambda *given: may_finish.wait(60) and step(*given))
        for t in range(30):
            observer.observe(Frame(pixels, t / 30), game.match)
        assert observer.view is None
        may_finish.set()
        give_up = time.monotonic() + 60
        while observer.view is None and time.monotonic() < give_up:
            t += 1
            observer.observe(Frame(pixels, t / 30), game.match)
            time.sleep(0.01)
        assert observer.view


@pytest.mark.parametrize(("fps", "waits_s"), [(30, 1 / 30), (8, 0)])
def test_a_watcher_that_can_wait_works_in_a_spare_frame_if_there_is_one(monkeypatch, fps, waits_s):
    game = Watched("striker", Conditions(fps=fps, size_px=(854, 480)))
    game.run(0)
    watcher, waited_s = game.observer._watcher, []

    def watch(scene, match, watch=watcher.watch):
        waited_s.append(frame.t - scene.t)
        return watch(scene, match)

    monkeypatch.setattr(watcher, "watch", watch)
    game.table.wait(1)
    for frame in game.table.frames():
        game.observe(frame)
    assert len(waited_s) >= 7
    assert waited_s == pytest.approx([waits_s] * len(waited_s))
