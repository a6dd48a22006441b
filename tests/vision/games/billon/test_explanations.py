"""Trails made up from the laws of motion, on a board of one colour."""

from dataclasses import replace
from math import cos, dist, sin, sqrt, tau

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vision.games.billon.explanations import CLEAR_LEAD, Explanation, How, contenders
from vision.games.billon.paths import Friction, pushes_to
from vision.games.billon.pitch import beyond_mm, crossing
from vision.games.billon.surroundings import surrounding_signs
from vision.games.billon.trail import MOST_OBSERVATIONS, Fix, Observation, Trail
from vision.games.billon.weighing import explain
from vision.locating import View
from vision.scene.grid import Grid

PITCH = (30, 20, 570, 390)
START = (300, 205)
GRID = Grid(View.from_corners([(40, 40), (640, 40), (640, 450), (40, 450)], (600, 410), (680, 490)))
IN_PICTURE = np.ones(GRID.shape, bool)
BOARD, PUCK, SKIN = (170, 210, 170), (160, 60, 40), (120, 150, 200)
EMPTY = np.full((*GRID.shape, 3), BOARD, np.uint8)

headings = st.floats(0, tau)
frame_rates = st.sampled_from([15, 30, 60])
few = settings(max_examples=30, deadline=None, derandomize=True)


def from_above(at_mm):
    return at_mm


def along(heading, way_mm):
    return START[0] + way_mm * cos(heading), START[1] + way_mm * sin(heading)


def sliding(way_mm, braking):
    lasts_s = sqrt(2 * way_mm / braking)
    return lasts_s, lambda t: way_mm * (1 - (1 - min(t / lasts_s, 1)) ** 2)


def pushing(way_mm, lasts_s):
    """Another curve than the one that vision assumes."""
    return lambda t: way_mm * (1 - cos(min(t / lasts_s, 1) * tau / 2)) / 2


def frame(t, puck_mm=None, finger_mm=None, stray_mm=None, glimpsed_mm=None, arm_mm=None):
    """The search finds a puck at `puck_mm`, not at `glimpsed_mm`. An arm covers the box `arm_mm`."""
    hands = np.zeros(GRID.shape, np.uint8)
    if finger_mm:
        cv2.circle(hands, [round(cell) for cell in GRID.to_cell(finger_mm)], 3, 255, cv2.FILLED)
    if arm_mm:
        hands[GRID.within(arm_mm)] = 255
    touched = bool(puck_mm and finger_mm and dist(puck_mm, finger_mm) < 22)
    fixes = [Fix(t, puck_mm, 0.9, 5.5, True, touched)] if puck_mm else []
    fixes += [Fix(t, stray_mm, 2.4, 5)] if stray_mm else []
    picture, differs = EMPTY.copy(), hands.copy()
    for whole, colour in ((picture, PUCK), (differs, 255)) if puck_mm or glimpsed_mm else ():
        middle = [round(16 * cell) for cell in GRID.to_cell(puck_mm or glimpsed_mm)]
        cv2.circle(whole, middle, round(16 * 11 / GRID.cell_mm), colour, cv2.FILLED, shift=4)
    picture[hands > 0] = SKIN
    return Observation(t, tuple(fixes), hands, hands, IN_PICTURE, GRID, 11, picture, differs, EMPTY)


def trail_of(frames, blind_s=0):
    trail = Trail(Fix(0, START, 0.9, 5.5, True), blind_s=blind_s)
    for one in frames:
        trail.add(one)
        if not (trail.start_is_bare or one.hands[GRID.around(START, 3)].any()):
            trail.bare_t, trail.is_plainly_gone = one.t, True
    return trail


def verdicts(frames, at_rest=True, blind_s=0):
    rest = frames[-1].fixes[0] if at_rest else None
    return contenders(explain(trail_of(frames, blind_s), rest, PITCH, Friction(), from_above))


def hows(*args, **kwargs):
    return {one.how for one in verdicts(*args, **kwargs)}


def times(lasts_s, fps):
    return [n / fps for n in range(1, int(lasts_s * fps) + 2)]


@few
@given(headings, st.floats(30, 180), st.floats(1200, 5000), frame_rates)
def test_a_slide_that_leaves_the_finger_behind_is_a_flick(heading, way_mm, braking, fps):
    lasts_s, way = sliding(way_mm, braking)
    frames = [frame(t, along(heading, way(t)), along(heading, -3)) for t in times(lasts_s, fps)]
    assert hows(frames) == {How.FLICKED}


@few
@given(headings, st.floats(20, 180), st.floats(0.3, 1), frame_rates)
def test_a_puck_that_gathers_speed_before_a_finger_was_not_flicked(heading, way_mm, lasts_s, fps):
    way = pushing(way_mm, lasts_s)
    frames = [frame(t, along(heading, way(t)), along(heading, way(t) - 15)) for t in times(lasts_s, fps)]
    assert not verdicts(frames)[0].how.is_a_flick


@few
@given(headings, st.floats(60, 180), st.floats(0.5, 1))
def test_what_gathers_speed_is_no_flick_even_where_the_hand_is_not_seen(heading, way_mm, lasts_s):
    way = pushing(way_mm, lasts_s)
    assert not verdicts([frame(t, along(heading, way(t))) for t in times(lasts_s, 30)])[0].how.is_a_flick


@few
@given(headings, st.floats(500, 900), st.floats(1500, 4500), st.sampled_from([30, 60]))
def test_a_slide_off_the_pitch_is_out_on_its_line_despite_a_stray_fix(heading, way_mm, braking, fps):
    lasts_s, way = sliding(way_mm, braking)
    places = [(t, along(heading, way(t))) for t in times(lasts_s, fps)]
    frames = [frame(t, at if beyond_mm(at, PITCH) < 20 else None) for t, at in places]
    frames[0] = frame(*places[0], finger_mm=along(heading, -12))
    frames[1] = frame(*places[1], stray_mm=along(heading + 2, 90))
    found = verdicts(frames[:MOST_OBSERVATIONS], at_rest=False)
    assert {one.how for one in found} == {How.FLICKED_OUT}
    assert dist(crossing(START, found[0].path_mm[-1], PITCH), crossing(START, places[0][1], PITCH)) < 3


def test_a_puck_that_bounces_off_something_was_still_flicked():
    lasts_s, way = sliding(170, 2500)
    places = [(t, (300 + min(way(t), 100), 205 + max(way(t) - 100, 0))) for t in times(lasts_s, 30)]
    assert hows([frame(t, at, along(0, -3)) for t, at in places]) == {How.FLICKED}


def test_a_puck_that_turns_up_where_a_hand_went_was_carried():
    way = pushing(120, 0.6)
    frames = [frame(t, None, along(0, way(t))) for t in times(0.6, 30)]
    assert hows([*frames, frame(0.7, along(0, 120), along(0, 105))]) <= {How.CARRIED, How.PUSHED}


def test_a_puck_that_turns_up_at_once_where_no_hand_went_was_flicked():
    _, way = sliding(120, 2500)
    frames = [frame(t, None, along(0, -8), glimpsed_mm=along(0, way(t))) for t in times(0.2, 15)]
    assert hows([*frames, frame(0.33, along(0, 120), along(0, -40))]) == {How.FLICKED}


def across(left_mm, right_mm):
    return left_mm, -99, right_mm, 999


def under_an_arm(way, arm_mm, hidden_s=0.6, lasts_s=1.2):
    """An arm lies over the line, and is lifted at the end. Only then does the search find the puck."""
    frames = [
        frame(t, glimpsed_mm=along(0, way(max(t - hidden_s, 0))), arm_mm=arm_mm) for t in times(lasts_s, 30)
    ]
    return [*frames, frame(lasts_s + 0.1, along(0, way(9)))]


def test_a_puck_that_is_never_more_than_half_in_view_shows_how_it_moved():
    lengthwise = (-99, START[1], 999, START[1] + 70)
    assert hows(under_an_arm(sliding(90, 2600)[1], lengthwise)) == {How.FLICKED}
    assert hows(under_an_arm(pushing(90, 0.5), lengthwise)) == {How.PUSHED}


def test_a_flick_that_comes_out_from_under_an_arm_is_a_flick():
    assert hows(under_an_arm(sliding(130, 2600)[1], across(270, 345))) == {How.FLICKED}


@pytest.mark.parametrize("way", [sliding(40, 2600)[1], pushing(40, 0.5)], ids=["flick", "push"])
def test_a_move_that_an_arm_wholly_hides_is_in_doubt(way):
    assert {one.is_a_flick for one in hows(under_an_arm(way, across(260, 380)))} == {True, False}


def test_a_hidden_puck_was_brought_by_a_hand_that_travelled_with_it_and_not_by_one_that_kept_still():
    def signs(hand_way):
        """A fist, with a corner that shows where it has got to, hides the puck all the way."""
        corners = [(t, along(0, hand_way(t) + 20)) for t in times(0.7, 30)]
        frames = [frame(t, arm_mm=(x - 45, y - 15, x, 999)) for t, (x, y) in corners]
        push = Explanation(How.PUSHED, 0, (START, along(0, 60)), 0, 0.5)
        return surrounding_signs(frames, push, *push.path_mm)

    assert signs(pushing(60, 0.5)) > 1.5 * signs(lambda _: 30)


@pytest.mark.parametrize("comes_along", [True, False])
def test_fingers_of_nearly_the_board_s_colour_speak_for_a_hand_only_if_they_come_along(comes_along):
    way = pushing(140, 0.4)
    frames = [frame(t, glimpsed_mm=along(0, way(t))) for t in times(0.5, 15)]
    for one in frames:
        x, y = along(0, way(one.t) if comes_along else 70)
        one.picture[GRID.within((x - 15, y + 10, x + 15, y + 60))] = np.multiply(BOARD, (0.96, 0.94, 1.06))
    push = Explanation(How.PUSHED, 0, (START, along(0, 140)), -0.03, 0.43)
    signs = surrounding_signs(frames, push, *push.path_mm)
    assert signs > 0.25 if comes_along else signs < 0.1


def test_a_push_may_have_begun_while_the_finger_on_the_puck_still_passed_for_it():
    pushes = pushes_to(Fix(0, START, 0.9, 5.5), Fix(0.3, along(0, 120), 0.9, 5.5), [])
    gone_mm = 120 * pushes.at(np.zeros((1, 1))).shares[0]
    assert -2 * CLEAR_LEAD < pushes.prior[gone_mm > 10].max() < -CLEAR_LEAD
    assert pushes.prior[gone_mm > 40].max() < -4 * CLEAR_LEAD


def test_a_disc_that_lay_there_all_along_is_not_the_puck_that_went_under_an_arm():
    frames = [frame(t, along(0, 150), arm_mm=across(200, 270)) for t in times(0.3, 30)]
    found = contenders(explain(trail_of(frames), frames[0].fixes[0], PITCH, Friction(), from_above))
    assert found[0].how is How.STAYED


def test_one_stray_fix_beyond_the_line_is_no_bounce():
    lasts_s, way = sliding(60, 2600)
    frames = [frame(t, None, along(0, -3), glimpsed_mm=along(0, way(t))) for t in times(lasts_s, 15)]
    frames[1] = frame(frames[1].t, None, along(0, -3), (330, 400), along(0, way(frames[1].t)))
    _, corner_mm, _ = verdicts([*frames, frame(0.4, along(0, 60))])[0].path_mm
    assert beyond_mm(corner_mm, PITCH) <= 0


def test_one_faint_fix_is_not_enough_for_an_out_while_an_arm_may_hide_the_puck():
    def blast(arm_mm):
        first = frame(0.04, None, along(1.5, -15), stray_mm=along(1.5, 110), arm_mm=arm_mm)
        first = replace(first, fixes=(replace(first.fixes[0], odds=3),))
        later = (frame(t + 0.04, arm_mm=arm_mm) for t in times(0.8, 15))
        return hows([first, *later], at_rest=False)

    assert blast(None) == {How.FLICKED_OUT}
    assert How.UNSEEN in blast(across(400, 470))


def test_another_disc_is_not_the_puck_while_a_hand_covers_its_place():
    frames = [frame(t, None, START) for t in times(1, 15)]
    assert How.STAYED in hows([*frames, frame(1.1, along(1, 150), START)])


def test_a_thrown_die_is_not_a_blast_of_a_faint_puck_that_no_hand_was_near():
    frames = [frame(0.07, stray_mm=along(2.2, 190)), *(frame(t) for t in (0.13, 0.2, 0.27))]
    assert verdicts(frames, at_rest=False)[0].how is How.UNSEEN


def test_a_move_while_the_camera_was_blind_is_in_doubt():
    found = verdicts([frame(4, along(0, 120))], blind_s=4)
    assert found[0].how is How.UNSEEN
    assert How.FLICKED in {one.how for one in found}


def test_a_long_trail_keeps_the_frames_that_show_the_slide():
    lasts_s, way = sliding(150, 2500)
    slide = [frame(t, along(0, way(t))) for t in times(lasts_s / 2, 30)]
    hidden = [frame(lasts_s / 2 + 0.05 + t, None, along(0, 150)) for t in times(6, 30)]
    trail = trail_of([*slide, *hidden])
    assert len(trail.observations) == MOST_OBSERVATIONS
    assert len(trail.fixes) == len(slide)


@given(headings, st.floats(1, 2000))
def test_a_crossing_lies_on_the_edge_and_on_the_path(heading, way_mm):
    crossed = crossing(START, along(heading, way_mm), PITCH)
    assert abs(beyond_mm(crossed, PITCH)) < 1e-6
    assert dist(crossed, along(heading, dist(crossed, START))) < 1e-3


def test_a_coin_that_rolls_round_on_its_edge_was_flicked():
    lasts_s, way = sliding(400, 300)
    places = [(t, (300 + 80 * sin(way(t) / 80), 285 - 80 * cos(way(t) / 80))) for t in times(lasts_s, 20)]
    assert hows([frame(t, at, along(0, -3)) for t, at in places]) == {How.FLICKED}


def test_a_half_hidden_push_needs_no_hand_on_its_way_if_none_showed_at_its_start_either():
    def score(finger_mm):
        way = pushing(120, 0.5)
        frames = [frame(t, None, finger_mm, glimpsed_mm=along(0, way(t))) for t in times(0.5, 30)]
        frames.append(frame(0.6, along(0, 120), finger_mm))
        found = explain(trail_of(frames), frames[-1].fixes[0], PITCH, Friction(), from_above)
        return next(one.score for one in found if one.how is How.PUSHED)

    assert score(None) > score(along(0, -15)) + CLEAR_LEAD


@pytest.mark.parametrize(("unseen_s", "may_be_two"), [(0, False), (0.6, True)])
def test_a_slide_that_began_long_after_the_puck_had_left_its_place_may_be_a_second_one(unseen_s, may_be_two):
    lasts_s, way = sliding(150, 2500)
    frames = [
        frame(t, along(0, way(t - unseen_s)) if t > unseen_s + 0.1 else None, along(0, -15))
        for t in times(unseen_s + lasts_s, 30)
    ]
    best = verdicts(frames)[0]
    assert (best.how, bool(best.stopover_mm)) == (How.FLICKED, may_be_two)


def test_a_puck_that_was_seen_at_a_hand_well_off_its_way_may_have_stopped_there():
    (lasts_s, way), stopover_mm = sliding(100, 2500), along(1.2, 35)
    frames = [frame(t, stopover_mm, along(1.2, 20)) for t in (0.03, 0.05)]
    for t in times(lasts_s, 60):
        frames.append(frame(0.05 + t, (stopover_mm[0] + way(t), stopover_mm[1]), along(1.2, 20)))
    best = verdicts(frames)[0]
    assert best.how is How.FLICKED and dist(best.stopover_mm, stopover_mm) < 4


@pytest.mark.parametrize("goes_on_from_there", [True, False])
def test_one_rim_at_a_hand_is_a_stop_on_the_way_only_if_the_puck_goes_on_from_there(goes_on_from_there):
    end_mm, aside_mm = along(0, 190), along(0.17, 140)
    from_mm = aside_mm if goes_on_from_there else along(0, 140)
    frames = [frame(t, None, along(0, -15), arm_mm=(290, 150, 420, 260)) for t in (0.07, 0.13, 0.2)]
    frames.append(frame(0.27, aside_mm, (aside_mm[0] - 15, aside_mm[1])))
    for t, share in ((0.33, 0.8), (0.4, 1), (0.47, 1)):
        frames.append(frame(t, tuple(np.add(from_mm, share * np.subtract(end_mm, from_mm)))))
    flick = next(one for one in verdicts(frames) if one.how is How.FLICKED)
    assert bool(flick.stopover_mm) is goes_on_from_there


@pytest.mark.parametrize(
    ("shows_at", "may_be_two"), [((0, 120), False), ((0.15, 110), True), ((0, 70), True)]
)
def test_a_puck_that_shows_off_the_way_of_a_slide_with_a_hidden_stop_may_have_been_flicked_again(
    shows_at, may_be_two
):
    lasts_s, way = sliding(120, 2500)
    frames = [frame(t, along(0, way(t)), along(0, -15)) for t in times(lasts_s, 30) if way(t) < 105]
    frames += [frame(lasts_s + t, arm_mm=(340, 170, 460, 260)) for t in (0, 0.3, 0.6, 0.9)]
    frames += [frame(lasts_s + t, along(*shows_at)) for t in (1, 1.03, 1.07)]
    found = explain(trail_of(frames), frames[-3].fixes[0], PITCH, Friction(), from_above)
    assert bool(next(one for one in found if one.how is How.FLICKED).stopover_mm) is may_be_two


def test_the_end_of_a_glimpsed_slide_is_remembered_when_a_later_weighing_drops_it():
    def slide(score, way_mm):
        return Explanation(How.FLICKED_OUT_OF_SIGHT, score, (START, START, along(0, way_mm)), 0, 0.2)

    trail = trail_of([])
    for contending in ([slide(2, 15), slide(1, 20)], [], [slide(-1, 90)]):
        trail.note_slides(contending)
    assert trail.possible_ends_mm == [along(0, 15)]


def test_a_push_that_is_quick_until_a_pause_and_slow_after_it_is_not_surely_a_flick():
    first, second = pushing(84, 0.3), pushing(36, 0.3)
    ways_mm = {t: first(t) + second(max(t - 0.7, 0)) for t in times(1, 30)}
    assert How.PUSHED in hows([frame(t, along(1, mm), along(1, mm - 15)) for t, mm in ways_mm.items()])


def test_a_faint_puck_that_fades_as_it_slows_may_lie_unseen_on_the_pitch():
    way, (*seen_t, lost_t) = sliding(120, 3000)[1], times(0.1, 30)
    seen = [frame(t, along(0, way(t)), along(0, -3)) for t in seen_t]
    faded = [frame(lost_t + t) for t in times(1, 30)]
    assert How.FLICKED_OUT_OF_SIGHT in hows(seen + faded, at_rest=False)


@pytest.mark.parametrize(("stops_mm", "is_sure"), [([], True), ([along(2, 60)], False)])
def test_a_slide_is_no_sure_out_once_a_disc_has_lain_elsewhere_on_the_pitch(stops_mm, is_sure):
    glimpse = frame(0.04, None, along(1.5, -15), stray_mm=along(1.5, 110))
    trail = trail_of([glimpse, *(frame(t + 0.04) for t in times(0.8, 15))])
    trail.stops = dict(enumerate(Fix(0.5, at_mm, 1, 5.5) for at_mm in stops_mm))
    found = contenders(explain(trail, None, PITCH, Friction(), from_above))
    assert ({one.how for one in found} == {How.FLICKED_OUT}) == is_sure


def test_a_whole_rim_off_a_slide_s_way_speaks_against_it():
    def score(puck_mm):
        glimpse = frame(0.04, None, along(1.5, -15), stray_mm=along(1.5, 110))
        trail = trail_of([glimpse, frame(0.08, puck_mm), *(frame(t + 0.08) for t in times(0.8, 15))])
        slides = (one for one in explain(trail, None, PITCH, Friction(), from_above) if one.how.is_a_flick)
        return max((one.score for one in slides if one.path_mm[-1][1] > PITCH[3]), default=-np.inf)

    assert score(along(-1.5, 30)) < score(None) - CLEAR_LEAD


@pytest.mark.parametrize(("hidden_s", "may_be_two"), [(0.25, False), (1.2, True)])
def test_a_slide_that_was_hardly_seen_may_be_two_if_an_arm_hid_it_for_long_enough(hidden_s, may_be_two):
    lasts_s, way = sliding(120, 2600)
    arm_mm = (START[0] + 15, 0, 600, 410)
    frames = [frame(0.03, finger_mm=along(0, -3), stray_mm=along(0, way(0.03)), arm_mm=arm_mm)]
    frames += [frame(t, arm_mm=arm_mm) for t in times(hidden_s, 15)]
    best, *_ = verdicts([*frames, frame(frames[-1].t + 0.07, along(0, 120))])
    assert best.how is How.FLICKED and lasts_s < frames[-1].t + 0.07
    assert (best.stopover_mm is not None) is may_be_two
