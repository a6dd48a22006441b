from math import dist

import cv2
import numpy as np
import pytest

from tests.touchline.simulator.watched import Watched
from tests.vision.games.billon.games import (
    CENTRE,
    GOAL,
    OPEN_PITCH,
    RED_HOLE,
    TO_FLICK,
    TO_SHOOT,
    assert_called_as_played,
    flick,
    scored,
    watched,
)
from tests.vision.seen import asked, hinted, labels
from touchline.simulator.conditions import Conditions
from touchline.simulator.tracks import ahead, sliding
from vision.games.billon.rim import SAME_COLOUR, colour_distance
from vision.games.billon.tripwire import Tripwire
from vision.reports import Frame


@pytest.mark.parametrize(
    "conditions",
    [
        {"habits": {"coin"}, "fps": 60, "seed": 1},
        {"habits": {"repeat", "mono"}, "fps": 30, "seed": 4},
        {"habits": {"slow"}, "seed": 5},
        {"disc": "button", "tilt_deg": 25, "spin_deg": 100, "seed": 2},
        {"disc": "counter", "flicker_hz": 50, "noise": 5, "brightness": 0.5, "warmth": 1, "seed": 3},
        {"disc": "button", "flicker_hz": 60, "dropped": 0.15, "fps": 25, "glare": 0.35, "seed": 10},
    ],
    ids=[
        "fast camera",
        "repeated frames",
        "long blur",
        "oblique",
        "dim and noisy",
        "dropped frames and glare",
    ],
)
def test_any_disc_is_learnt_on_the_centre_spot_and_followed_into_the_goal(conditions):
    game, table = watched(TO_FLICK, **conditions)
    table.flick(OPEN_PITCH)
    table.flick(GOAL)
    seen = game.run(0.2)
    assert_called_as_played(game, seen)
    assert seen.calls == ["flick_spent", "goal"]
    assert all(
        0 <= called_t - play.t + 0.05 < 0.4 for called_t, play in zip(seen.times, table.plays, strict=True)
    )


def test_before_the_start_the_puck_is_asked_for_on_the_centre_spot():
    game, table = watched(start=None)
    table.carry(RED_HOLE)
    seen = game.run(0.5)
    assert (seen.hint.say.code, seen.hint.to_mm) == ("puck_to_centre", CENTRE)
    table.put_back()
    seen = game.run(0.5)
    assert not seen.hint
    assert not seen.actions


@pytest.mark.parametrize("hide", ["cover", "lean"])
def test_an_arm_or_a_head_over_the_puck_is_no_event(hide):
    game, table = watched(TO_SHOOT)
    getattr(table, hide)(OPEN_PITCH, 1.5)
    seen = game.run(0.5)
    assert not (seen.actions or seen.questions or seen.hints)


def test_a_stop_hidden_at_the_goal_mouth_is_called_once_it_is_seen():
    game, table = watched(TO_SHOOT)
    table.flick(GOAL, hidden_s=1.5)
    seen = game.run(0.5)
    assert_called_as_played(game, seen)
    assert seen.times[0] > table.plays[0].t + 1


def test_a_puck_seen_at_rest_in_the_goal_may_be_snatched():
    game, table = watched(TO_SHOOT)
    table.flick(GOAL, snatch_after_s=0.6)
    assert_called_as_played(game, game.run(0.5))


def test_a_puck_snatched_before_it_is_seen_at_rest_is_a_question():
    game, table = watched(TO_SHOOT)
    table.flick(GOAL, snatch_after_s=-0.1)
    seen = game.run()
    assert asked(seen) == ["where_stopped"]
    assert {"in_goal", "no_flick"} <= set(labels(seen.questions[0]))


@pytest.mark.parametrize("cheat", ["carry", "push", "shove"])
def test_a_puck_moved_by_hand_has_to_go_back(cheat):
    game, table = watched(TO_FLICK)
    getattr(table, cheat)(RED_HOLE)
    seen = game.run(0.5)
    assert not (seen.actions or seen.questions)
    assert (seen.hint.say.code, seen.hint.to_mm) == ("not_a_flick", CENTRE)
    assert dist(seen.hint.from_mm, RED_HOLE) < 3
    table.put_back()
    table.flick(RED_HOLE)
    seen = game.run(0.2)
    assert_called_as_played(game, seen)
    assert not seen.hint


@pytest.mark.parametrize(("seed", "fps"), [(0, 15), (4, 15), (9, 30)])
def test_a_push_as_brisk_as_a_short_flick_is_no_flick(seed, fps):
    game, table = watched(TO_FLICK, seed=seed, fps=fps)
    table.push((222, 116))
    seen = game.run(0.5)
    assert not seen.actions
    assert seen.hint.to_mm == CENTRE


@pytest.mark.parametrize("seed", [509, 510, 524])
def test_a_hand_that_sun_or_pale_print_hides_does_not_make_a_carry_a_flick(seed):
    game = Watched("billon", Conditions.mixed(seed), TO_FLICK)
    game.table.carry((205, 190))
    seen = game.run(0.5)
    assert seen.questions or (seen.hint and not seen.actions)


@pytest.mark.parametrize("habits", [set(), {"tremble"}])
def test_a_glance_passes_over_a_resting_puck_and_catches_its_first_move(habits):
    game, table = watched(TO_FLICK, fps=60, habits=habits)
    game.run(0)
    leaves_t = table.t + 0.5
    table.ball.glide(leaves_t, 0.3, sliding, at_mm=(290, 140))
    table.wait(0.6)
    examined_t = set()
    for frame in table.frames():
        game.observe(frame)
        examined_t.add(game.observer._scene.t)
    assert len([t for t in examined_t if t < leaves_t]) <= 6
    assert min(t for t in examined_t if t > leaves_t) < leaves_t + 0.025


def test_a_glance_tells_a_swaying_stand_from_a_puck_that_has_moved_as_far():
    game, _ = watched(TO_FLICK)
    game.run(0.3)
    scene = game.observer._scene
    (x, y), (far_x, _) = scene.view.to_px([CENTRE, (CENTRE[0] + 3, CENTRE[1])]).round().astype(int)
    swayed, pushed = np.roll(scene.frame.pixels, far_x - x, axis=1), scene.frame.pixels.copy()
    round_the_puck = np.s_[y - 40 : y + 40, x - 40 : x + 40]
    pushed[round_the_puck] = swayed[round_the_puck]
    tripwire = Tripwire(scene, CENTRE, 11)
    assert not tripwire.is_tripped_by(Frame(swayed, scene.t + 0.03))
    assert tripwire.is_tripped_by(Frame(pushed, scene.t + 0.06))


def test_a_dull_coin_is_still_the_puck_under_a_lamp_of_another_colour():
    game = Watched("billon", Conditions.random(831, {"mono"}), TO_FLICK)
    game.run(0)
    before = game.observer._watcher._tracker.puck.colour
    game.table.lamp(0.55, 1)
    game.table.flick(OPEN_PITCH)
    assert_called_as_played(game, game.run(0.8))
    assert colour_distance(game.observer._watcher._tracker.puck.colour, before) < SAME_COLOUR


@pytest.mark.parametrize("seed", range(3))
def test_a_fingertip_on_the_restart_spot_is_not_learnt_as_the_puck(seed):
    game, table = watched([*TO_SHOOT, flick(GOAL)], seed=seed, size_px=(1280, 720))
    table.take(table.ball)
    hand = table.reach(CENTRE, "point")
    table.wait(2)
    table.withdraw(hand)
    table.put_back()
    table.roll("red")
    table.flick(RED_HOLE)
    assert dist(game.run(0.4).actions[-1]["rest_mm"], RED_HOLE) < 1


def test_a_puck_lifted_from_beside_the_goal_into_it_has_to_go_back():
    game, table = watched([*TO_FLICK, flick((328, 130))])
    table.carry((331, 112))
    seen = game.run(0.5)
    assert not seen.actions
    assert seen.hint.to_mm == (328, 130)


def test_a_puck_put_back_a_little_off_the_touchline_is_no_flick_and_no_out():
    game, table = watched(TO_FLICK)
    table.flick_out((230, 9))
    table.put_back((6, -7))
    table.roll("blue")
    table.flick(OPEN_PITCH)
    seen = game.run(0.2)
    assert_called_as_played(game, seen)
    assert seen.rulings[1].match.state.ball == seen.rulings[0].match.state.ball


def test_two_quick_flicks_are_two():
    game, table = watched(TO_FLICK)
    table.double_flick(OPEN_PITCH, GOAL)
    assert_called_as_played(game, game.run(0.3))


@pytest.mark.parametrize("seed", [0, 2])
def test_a_second_flick_that_an_arm_hides_is_not_lost(seed):
    game, table = watched(TO_FLICK, "away", seed=seed, fps=20)
    table.double_flick((137, 82), (142, 108))
    with table.meanwhile(table.plays[0].t - 0.2 - table.t):
        table.cover((142, 100), 0.2)
    seen = game.run(1.5)
    offered = [label for question in seen.questions for label in labels(question)]
    assert seen.calls == ["flick_spent", "turnover"] or "was_a_flick" in offered


def test_a_flick_too_short_to_leave_the_finger_counts():
    game, table = watched(TO_FLICK, fps=30)
    table.flick((208, 116))
    assert_called_as_played(game, game.run(0.3))


def test_a_flick_before_the_roll_has_to_go_back():
    game, table = watched()
    table.flick(RED_HOLE)
    seen = game.run(0.3)
    assert not seen.actions
    assert hinted(seen) == ["roll_first"]


def test_a_blast_is_out_where_its_blur_crossed_the_line():
    game, table = watched(TO_FLICK, fps=30)
    table.blast((300, 199))
    seen = game.run(0.3)
    assert seen.calls == ["out", "turnover"]
    assert dist(seen.actions[0]["out_mm"], (300, 199)) < 12


@pytest.mark.parametrize(("fps", "exposure_s"), [(20, 0.03), (30, 0.03), (40, 0.024)])
def test_a_blast_that_a_slow_shutter_leaves_as_a_faint_smear_is_out(fps, exposure_s):
    game, table = watched(TO_FLICK, fps=fps, exposure_s=exposure_s)
    table.blast((361, 150))
    assert_called_as_played(game, game.run(0.6))


def test_a_repeated_frame_does_not_show_that_the_puck_lay_still_for_longer():
    game, _ = watched(TO_FLICK)
    game.run(0.3)
    scene = game.observer._scene
    tripwire, noisier = Tripwire(scene, CENTRE, 11), cv2.GaussianBlur(scene.frame.pixels, (3, 3), 0)
    assert not any(tripwire.is_tripped_by(Frame(noisier, scene.t + later_s)) for later_s in (0.03, 0.06))
    assert tripwire.undisturbed_t == scene.t + 0.03


def test_a_push_that_pauses_on_the_way_is_no_flick_with_an_unseen_end():
    assert not scored(3015090, until_t=28).counts["invented"]


def test_a_blast_through_the_corner_asks_which_line():
    game, table = watched(TO_FLICK, fps=30)
    table.blast((361, 199))
    seen = game.run(0.3)
    assert asked(seen) == ["which_line"]
    assert set(labels(seen.questions[0])) == {"over_touchline", "over_goal_line"}


def test_a_puck_on_a_rim_is_a_question_with_its_evidence():
    game, table = watched(TO_FLICK)
    on_the_rim = (RED_HOLE[0] - 21, RED_HOLE[1])
    table.flick(on_the_rim)
    (question,) = game.run(0.3).questions
    assert set(labels(question)) == {"in_hole", "on_pitch"}
    evidence = question.evidence
    assert dist(evidence.at_mm, on_the_rim) < evidence.error_mm
    assert dist(evidence.path_mm[0], CENTRE) < 2
    assert evidence.from_t < table.plays[0].t - 0.3 < evidence.to_t


def test_a_rim_that_makes_no_difference_is_no_question():
    game, table = watched(TO_SHOOT)
    table.flick((314 - 21, 168))  # In the black hole or short of it, the last flick is a turnover.
    seen = game.run(0.3)
    assert (seen.calls, seen.questions) == (["turnover"], [])


@pytest.mark.parametrize("stray", ["eraser", "sweet", "puck"])
def test_strays_are_ignored(stray):
    game, table = watched(TO_FLICK)
    table.drop((150, 135), stray)
    table.cover(CENTRE, 0.5)
    table.flick(RED_HOLE)
    seen = game.run(0.3)
    assert_called_as_played(game, seen)
    assert not seen.hints


def test_a_puck_that_still_slides_in_burnt_out_sun_is_not_taken_to_rest():
    card = scored(42080, until_t=14)
    assert (card.counts["right"], card.notes) == (card.plays, [])


def test_a_coin_that_mirrors_the_papers_own_colour_is_found_on_the_spot_by_its_rim():
    game = Watched("billon", Conditions.random(48004, frozenset({"coin", "mono", "pips", "slow", "tremble"})))
    assert game.run(0).in_order


@pytest.mark.parametrize("seed", [0, 6])
def test_a_second_puck_that_is_carried_over_the_first_and_put_down_beyond_it_is_no_flick(seed):
    game, table = watched(TO_FLICK, fps=30, seed=seed)
    game.run(0.3)
    table.drop(ahead(CENTRE, table.seat_deg(CENTRE), -60), "puck")
    seen = game.run(3)
    assert (seen.actions, seen.questions) == ([], [])


def test_a_push_into_the_goal_from_under_other_arms_is_no_goal():
    assert scored(72105, until_t=20).counts["false goals and fouls"] == 0


def test_a_puck_under_a_still_arm_of_the_papers_colour_has_not_been_blasted_out():
    assert scored(75015, until_t=30).counts["invented"] == 0


def test_a_short_flick_whose_stop_at_first_passes_for_a_knuckle_keeps_the_time_of_that_stop():
    counts = scored(3052035, until_t=11.5).counts
    assert (counts["asked"], counts["missed"], counts["wrong"]) == (0, 0, 0) and counts["right"] >= 3


def test_a_second_ball_that_an_arm_leaves_off_the_pitch_while_it_hides_the_puck_is_not_out():
    assert not scored(90000, until_t=7).counts["invented"]
