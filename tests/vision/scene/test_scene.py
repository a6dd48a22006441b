"""The scene alone, with no game's watcher: it holds the board still and takes the light out."""

from functools import cache
from itertools import pairwise

import cv2
import numpy as np
import pytest

from referee.board import load_board
from referee.match import Match
from touchline.simulator.conditions import Conditions
from touchline.simulator.games import tabletop
from vision.locating import Locator
from vision.observer import Observer
from vision.reports import Frame
from vision.scene.bare import Reference
from vision.scene.evening import Evener
from vision.scene.grid import Grid, by_block
from vision.scene.rectifier import Rectifier
from vision.scene.scene import Scene

BOARD = load_board("billon")
CENTRE, PITCH = (196, 104), (40, 25, 352, 183)


@cache
def learnt():
    locator = Locator(BOARD)
    return locator, Reference(locator.reference, locator.reference_view)


def table_with(*habits, **conditions):
    match = Match.on(BOARD).play({"do": "start", "team": "home"}).match
    settings = {"fps": 15, "size_px": (800, 450), "fill": 0.7, "habits": habits} | conditions
    return tabletop(BOARD, Conditions(**settings), match)


def scenes(frames):
    """The one scene after each frame. It must never lose the board."""
    locator, reference = learnt()
    scene = None
    for frame in frames:
        scene = scene or Scene(reference, locator.locate(frame.pixels), frame, 400)
        assert scene.advance(frame), frame.t
        yield scene


def stray_share(scene, mask):
    """Of the pitch, away from the puck."""
    cells = scene.grid.within(PITCH)
    return (mask[cells] > 0)[scene.grid.distances_mm(cells, CENTRE) > 25].mean()


def test_a_swaying_picture_is_followed_to_a_fraction_of_a_pixel():
    table = table_with()
    table.wait(0.1)
    pixels, places = next(table.frames()).pixels, np.array([(30, 30), (360, 30), (196, 200)])
    sways = [
        cv2.getRotationMatrix2D((0, 0), 0.15 * np.sin(n), 1)
        + np.outer((np.sin(n), np.sin(0.7 * n)), (0, 0, 3))
        for n in range(20)
    ]
    frames = (Frame(cv2.warpAffine(pixels, m, (800, 450), borderMode=1), n / 30) for n, m in enumerate(sways))
    first = None
    for scene, sway in zip(scenes(frames), sways, strict=True):
        first = scene.view.to_px(places) if first is None else first
        assert np.abs(scene.view.to_px(places) - cv2.transform(first[None], sway)[0]).max() < 0.4
        assert stray_share(scene, scene.moving) == 0


def test_paper_that_slides_is_followed_and_nothing_on_it_moves():
    table = table_with()
    table.wait(0.3)
    table.slide_board((5, -3), 0.5, 0.3)
    table.wait(0.6)
    for scene in scenes(table.frames()):
        assert stray_share(scene, scene.moving) < 0.001
    assert np.abs(scene.view.to_px(CENTRE) - table.stage.lens.last.project([CENTRE])[0]).max() < 1
    assert scene.still_s(CENTRE, 12) > 0.8


@pytest.mark.parametrize("habit", ["tremble", "sun", "lean", "bands", "webcam"])
def test_the_room_puts_no_hand_and_no_thing_on_the_pitch_and_hides_no_puck(habit):
    table = table_with(habit, seed=2)
    table.wait(4)
    for scene in scenes(table.frames()):
        assert stray_share(scene, scene.hands) == 0
        assert stray_share(scene, scene.differs) < 0.01
        assert scene.occupied(CENTRE, 5) > 0.8


def test_an_arm_is_a_hand_and_its_place_is_bare_again_once_it_has_left():
    table = table_with("lean", seed=4)
    table.wait(0.3)
    table.cover((280, 120), 0.6)
    table.wait(0.6)
    covered = [scene.covered((280, 120), 5) for scene in scenes(table.frames())]
    assert (covered[0], any(covered), covered[-1]) == (False, True, False)


def test_a_thing_left_beside_the_board_is_seen_and_is_no_hand():
    table, beside = table_with(), (-45, 100)
    table.wait(0.3)
    table.drop(beside)
    table.wait(1.5)
    *_, scene = scenes(table.frames())
    assert scene.occupied(beside, 4) > 0.8
    assert not scene.hands.any()


def test_an_arm_that_was_there_from_the_start_leaves_no_ghost_beside_the_board():
    table = table_with()
    table.cover((200, 200), 1)
    table.wait(1.5)
    *_, scene = scenes(table.frames(lambda t: t > 0.7))
    assert not scene.arms.any()
    assert scene.differs.mean() / 255 < 0.01


@pytest.mark.parametrize("white", [(215, 255, 255), (255, 255, 255)], ids=["in part", "wholly burnt out"])
def test_a_white_piece_shows_on_sunlit_wood_of_which_only_the_red_is_burnt_out(white):
    table = table_with()
    table.wait(0.1)
    frame = next(table.frames())
    view = learnt()[0].locate(frame.pixels)
    grid = Grid(view)
    rectifier, light = Rectifier(grid, view), learnt()[1].meter.measure(frame.pixels, view)
    wood = np.full((*grid.shape, 3), (50, 80, 110), np.uint8)
    evener = Evener(grid, rectifier, by_block(wood), light)
    evener._shading.start_from(np.full(by_block(wood).shape, np.log(2.5), np.float32))
    sunlit = np.full_like(wood, (125, 200, 255))
    sunlit[grid.around(CENTRE, 7)] = white
    evener.follow(by_block(sunlit))
    picture = evener.evened(sunlit, grid.all, wood)
    assert picture[grid.around(CENTRE, 4)][..., 0].min() > 70
    assert np.abs(picture[grid.around((300, 150), 10)] - np.float32((50, 80, 110))).max() < 8


def test_a_frame_that_comes_twice_is_no_rest():
    table = table_with("repeat", fps=30)
    table.wait(0.3)
    table.cover(CENTRE, 0.1)
    marks = [(scene.moving.any(), scene.repeated) for scene in scenes(table.frames())]
    after_motion = [repeated for (moved, _), (_, repeated) in pairwise(marks) if moved]
    assert len(after_motion) > 3
    assert all(after_motion)


def observed(frames):
    """The distinct scenes of an Observer, and whether the pitch was bare in the last."""
    match, seen = Match.on(BOARD), []
    with Observer(BOARD) as observer:
        for frame in frames:
            observer.observe(frame, match)
            seen += [observer._scene] if observer._scene and observer._scene not in seen else []
    return len(seen), stray_share(seen[-1], seen[-1].differs | seen[-1].hands) < 0.01


def half_hidden(frames, from_t, to_t, width_px):
    for frame in frames:
        if from_t <= frame.t < to_t:
            cv2.rectangle(frame.pixels, (0, 0), (width_px, 450), (30, 50, 90), cv2.FILLED)
        yield frame


def test_a_board_that_is_hidden_for_a_while_keeps_its_scene():
    table = table_with()
    table.wait(2.5)
    assert observed(half_hidden(table.frames(), 0.5, 1.5, 520)) == (1, True)


def test_a_board_that_was_half_hidden_at_first_gets_a_new_scene_once_it_shows():
    table = table_with()
    table.wait(2.5)
    assert observed(half_hidden(table.frames(), 0, 0.5, 350)) == (2, True)


def test_chores_are_done_one_in_each_spare_frame_or_else_within_half_a_second():
    table, done = table_with(), []
    table.wait(0.7)
    frames = scenes(table.frames())
    scene = next(frames)
    first_t = scene.t
    for _ in range(2):
        scene.put_off(lambda scene: done.append(scene.t))
    scene.keep_up()
    assert done == [first_t]
    list(frames)
    assert len(done) == 2
    assert first_t < done[1] < first_t + 0.5
