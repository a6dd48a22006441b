"""Faint coins, and things that resemble a puck, painted onto a picture of the kit."""

from functools import cache

import cv2
import numpy as np
import pytest

from tests.vision.games.billon.games import OPEN_PITCH, scored
from tests.vision.scene.test_scene import PITCH, scenes, table_with
from vision.games.billon.patches import Patch
from vision.games.billon.puck import Puck, rim_among
from vision.games.billon.rim import Disc
from vision.games.billon.tracker import Tracker
from vision.games.billon.watcher import ANY_COIN
from vision.reports import Frame
from vision.scene import Scene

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


def lay_still(frames, with_tripwire=False):
    """For each frame, whether a tracker sees the puck at rest."""
    tracker, verdicts = Tracker(PITCH, ANY_COIN), []
    for scene in scenes(frames):
        tracker.look(scene, None)
        tracker.ended_move(scene, OPEN_PITCH)
        tracker.set_tripwire(scene, with_tripwire)
        verdicts.append(tracker.lies_still)
    return verdicts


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


@pytest.mark.parametrize("times_seen", [1, 4])
def test_a_half_round_thing_where_the_puck_lay_is_not_the_puck_while_its_slide_is_followed(times_seen):
    x, y = OPEN_PITCH
    knuckle, fingertip = disc(radius_mm=7), disc(share=0.6)
    fingers = [knuckle] * times_seen + [fingertip] * 2
    sliding = [painted(DARK, disc((x - 14 * n, y)), finger) for n, finger in enumerate(fingers, 2)]
    frames = [Frame(pixels, n / 60) for n, pixels in enumerate([painted(DARK, disc())] * 3 + sliding)]
    assert lay_still(frames) == [True] * 3 + [False] * len(sliding)


def test_a_puck_that_creeps_away_is_not_put_back_by_the_finger_that_takes_its_place():
    x, y = OPEN_PITCH
    fingertip = np.roll(disc()[:-1], 15, axis=0)[:30]
    creeping = [painted(DARK, disc((x - 4.5, y)))]
    creeping += [painted(DARK, disc((x - way_mm, y)), fingertip) for way_mm in (12, 20)]
    pictures = [painted(DARK, disc())] * 3 + creeping
    assert lay_still([Frame(pixels, n / 40) for n, pixels in enumerate(pictures)]) == [True] * 3 + [False] * 3


@pytest.mark.parametrize("in_sun", [False, True])
def test_a_ring_in_the_puck_s_bare_place_is_not_the_puck_unless_sun_may_have_burnt_it_out(
    in_sun, monkeypatch
):
    ring = np.r_[disc(share=0.65), disc(radius_mm=RADIUS_MM - 1, share=0.65)[::-1]]
    pictures = [painted(DARK, disc())] * 3 + [painted(DARK, ring)] * 3
    monkeypatch.setattr(Scene, "is_unclear", lambda *_: in_sun)
    assert (
        lay_still([Frame(pixels, n / 30) for n, pixels in enumerate(pictures)]) == [True] * 3 + [in_sun] * 3
    )


def test_a_dim_puck_that_leaves_with_less_change_than_counts_as_motion_is_seen_to_go_at_once():
    faint, bare = (pixels // 4 for pixels in (painted((0.88,) * 3, disc()), kit()[0]))
    frames = [*(Frame(faint, t) for t in (0, 1, 2, 3, 3.03)), Frame(bare, 3.06)]
    assert lay_still(frames, with_tripwire=True) == [True] * 5 + [False]


def test_a_faint_coin_that_lies_on_the_centre_spot_from_the_start_is_found():
    card = scored(55466, plays=3)
    assert (card.counts["right"], card.notes) == (card.plays, [])


def test_a_coin_of_nearly_the_paper_s_colour_is_not_learnt_as_the_board_where_a_piece_is_expected():
    with_it, without = (next(scenes([Frame(one, 0)])) for one in (painted((0.96,) * 3, disc()), kit()[0]))

    def darkening():
        cells = with_it.grid.around(OPEN_PITCH, RADIUS_MM / 2)
        return 1 - with_it.empty[cells].mean() / without.picture[cells].mean()

    assert darkening() > 0.03
    with_it.unlearn(OPEN_PITCH, 2 * RADIUS_MM)
    assert darkening() < 0.02
