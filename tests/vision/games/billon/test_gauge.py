from dataclasses import replace
from math import dist

import numpy as np
import pytest

from tests.touchline.simulator.watched import Watched
from tests.vision.games.billon.games import CENTRE, OPEN_PITCH, TO_FLICK, flick, scored, watched
from touchline.simulator.conditions import Conditions
from vision.games.billon.drawing import Gauging
from vision.games.billon.gauge import Gauge
from vision.games.billon.puck import Puck
from vision.games.billon.trail import CIRCLE, Fix


def lying_at(at_mm, **conditions):
    """The scene, with the puck exactly there; and the puck's radius and height."""
    game, table = watched([*TO_FLICK, flick(at_mm)], size_px=(1280, 720), **conditions)
    game.run(0)
    sprite = table.ball.last.sprite
    return game, sprite.size_mm[0] / 2, sprite.height_mm


@pytest.mark.parametrize(
    "conditions",
    [{"disc": "counter"}, {"disc": "button", "tilt_deg": 30}, {"habits": {"coin", "mono"}, "seed": 2}],
    ids=["counter", "button at a slant", "coin on grey print"],
)
def test_a_puck_across_a_printed_ring_is_placed_to_about_half_a_millimetre_at_first_sight(conditions):
    game, radius_mm, height_mm = lying_at((258, 50), **conditions)
    true_mm = game.table.ball.last.at_mm
    found = Gauge(height_mm).measure(game.observer._scene, tuple(np.add(true_mm, (0.8, -0.6))), radius_mm)
    assert dist(found.at_mm, true_mm) < 0.55
    assert found.error_mm < 0.5


def test_other_rests_help_to_place_a_grey_coin_whose_shadow_looks_like_its_wall():
    game = Watched("billon", Conditions.random(71188), TO_FLICK)
    table, to_flick, gauge = game.table, game.match, Gauge(2)
    radius_mm, errors_mm = table.ball.last.sprite.size_mm[0] / 2, []
    for at_mm in ((270, 135), (120, 130), (258, 50), (150, 80), (235, 150), (300, 70)):
        game.match = table.match = to_flick.after([{"do": "correct", "ball": list(table.ball.last.at_mm)}])
        table.flick(at_mm)
        game.run(0.1)
        alone, helped = (each.measure(game.observer._scene, at_mm, radius_mm) for each in (Gauge(2), gauge))
        errors_mm.append((dist(alone.at_mm, at_mm), dist(helped.at_mm, at_mm)))
    alone_mm, helped_mm = np.max(errors_mm[2:], axis=0)
    assert helped_mm < 0.4 < alone_mm


def test_a_coin_whose_wall_does_not_show_at_a_slant_scores_no_goal_from_the_rim():
    counts = scored(3018136, until_t=13.5).counts
    assert (counts["false goals and fouls"], counts["wrong"], counts["asked"] > 0) == (0, 0, True)


def test_a_thick_puck_at_a_slant_is_not_taken_for_a_wider_one():
    game, radius_mm, height_mm = lying_at((270, 135), disc="button", tilt_deg=42)
    learnt = game.observer._watcher._tracker.puck
    assert learnt.radius_mm == pytest.approx(radius_mm, abs=0.5)
    assert learnt.height_mm == pytest.approx(height_mm, abs=1.2)


def test_a_puck_gives_way_to_a_plain_disc_of_another_size_but_not_to_a_printed_ring():
    game, radius_mm, height_mm = lying_at(OPEN_PITCH)
    scene, true, too_large = game.observer._scene, Puck(radius_mm, height_mm), Puck(15, height_mm)
    assert too_large.may_give_way_to(scene, true, OPEN_PITCH)
    assert not true.may_give_way_to(scene, too_large, CENTRE)


def test_a_puck_that_hangs_over_the_edge_of_the_board_is_placed_as_finely_as_any():
    found = []
    for seed in range(4):
        conditions = replace(Conditions.random(seed), edition="")
        game = Watched("billon", conditions, [*TO_FLICK, flick((250, 9.5))])
        game.run(0)
        ball, scene = game.table.ball.last, game.observer._scene
        gauging = Gauge(ball.sprite.height_mm).measure(scene, ball.at_mm, ball.sprite.size_mm[0] / 2)
        found.append((dist(gauging.at_mm, ball.at_mm), gauging.error_mm))
    miss_mm, claimed_mm = np.mean(found, axis=0)
    assert miss_mm < claimed_mm < 0.3


def test_a_tall_puck_whose_foot_passes_for_its_top_at_a_steep_slant_is_not_ruled_out_of_its_hole():
    counts = scored(60005, until_t=9.5).counts
    assert (counts["right"] + counts["asked"], counts["wrong"]) == (3, 0)


@pytest.mark.parametrize("leans", [-1.2, 1.2, 1.6])
def test_a_tall_puck_at_a_steep_slant_is_found_from_a_glimpse_of_its_foot_or_its_top(leans):
    game, table = watched([*TO_FLICK, flick((258, 50))], size_px=(1280, 720), disc="counter", tilt_deg=45)
    ball = table.ball.last
    table.ball.set(0, replace(ball, sprite=replace(ball.sprite, height_mm=9)))
    game.run(0)
    scene, puck = game.observer._scene, Puck(ball.sprite.size_mm[0] / 2, 9)
    lean_mm = np.subtract(puck.shown_at(scene, ball.at_mm), ball.at_mm)
    found = puck.fix_of(scene, puck.disc_near(scene, tuple(ball.at_mm + leans * lean_mm)))
    assert found.round and dist(found.at_mm, ball.at_mm) < 2


def test_a_grey_coin_is_not_taken_for_its_own_shadow():
    game = Watched(
        "billon", replace(Conditions.mixed(81029), habits=frozenset()), [*TO_FLICK, flick((130, 151))]
    )
    game.run(0)
    ball, scene = game.table.ball.last, game.observer._scene
    nearby_mm = (tuple(np.add(ball.at_mm, off_mm)) for off_mm in ((0, 0), (-0.3, 0.2), (0.3, 0.3), (0.5, 0)))
    found = [Gauge(2).measure(scene, near_mm, 12.1) for near_mm in nearby_mm]
    assert max(dist(one.at_mm, ball.at_mm) for one in found) < 0.6


@pytest.mark.parametrize(("has_a_finger", "moved_mm"), [(False, 3), (True, 0)])
def test_a_measure_that_a_finger_may_have_drawn_off_the_rim_is_not_believed(
    has_a_finger, moved_mm, monkeypatch
):
    game, radius_mm, height_mm = lying_at(OPEN_PITCH)
    x, y = game.table.ball.last.at_mm
    if has_a_finger:
        game.table.reach((x - radius_mm, y), "point", from_deg=180, lift_mm=5)
    game.run(0.3)
    drawn_off = Gauging((x + 3, y), 0.2, CIRCLE, radius_mm, height_mm)
    monkeypatch.setattr(Gauge, "measure", lambda *_: drawn_off)
    gauged = Puck(radius_mm, height_mm).gauged(game.observer._scene, Fix(0, (x, y), 0.8, 5.5))
    assert dist(gauged.at_mm, (x, y)) == pytest.approx(moved_mm)
