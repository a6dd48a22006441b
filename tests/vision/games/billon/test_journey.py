"""Moves that are hard to tell apart, as the tracker measured them in simulated matches."""

from types import SimpleNamespace

import pytest

from vision.games.billon.flight import Fix
from vision.games.billon.journey import How, Journey

PITCH_MM = (31, 9, 361, 199)
HELD, FREE = True, False


def moved(frame_s, start, *steps):
    """How the puck moved. A step is a frame's place, score and touch, and the last one lasts."""
    journey = Journey(Fix(0, *start), PITCH_MM)
    for n, step in enumerate([*steps, *[steps[-1]] * 6], 1):
        journey.add(step and Fix(n * frame_s, *step), under_arm=True)
    return journey.outcome(SimpleNamespace(t=n * frame_s), 11).how


@pytest.mark.parametrize("touch", [FREE, HELD])
def test_a_short_flick_that_slows_only_in_its_last_frame_is_a_flick(touch):
    steps = [((345.5, 25), 0.5, HELD), ((343.6, 29.8), 0.82, HELD), ((342, 34), 0.83, HELD)]
    assert moved(1 / 30, ((348, 17.7), 0.82), *steps, ((341, 37), 0.82, touch)) is How.FLICKED


@pytest.mark.parametrize("last_score", [0.42, 0.74], ids=["pressed to the end", "the finger lifts"])
def test_a_brisk_move_under_a_finger_is_no_flick(last_score):
    steps = [((290, 75), 0.31, HELD), None, ((269, 60), 0.3, HELD), ((258, 52), 0.34, HELD)]
    steps += [((249, 47), 0.39, HELD), ((246, 44), last_score, HELD)]
    assert moved(1 / 20, ((294.6, 80), 0.69), *steps) is How.JABBED


def test_blurs_beyond_the_line_are_no_out_until_the_puck_is_seen_to_have_left():
    journey = Journey(Fix(0, (196, 107), 0.83), PITCH_MM)
    for t, at_mm in ((0.04, (309, -9)), (0.08, (318, -11))):
        journey.add(Fix(t, at_mm, 0.14, blurred=True), under_arm=False)
    journey.add(None, under_arm=False)
    assert journey.outcome(SimpleNamespace(t=1, occupied=lambda *_: 1), 11) is None
    assert journey.outcome(SimpleNamespace(t=1, occupied=lambda *_: 0), 11).how is How.FLICKED
