from math import cos, dist, sin, sqrt, tau

from hypothesis import given
from hypothesis import strategies as st

from vision.games.billon.flight import Fix, Flight, beyond_mm, crossing

PITCH = (30, 20, 570, 330)
START = Fix(0, (300, 175), 1)
headings = st.floats(0, tau)


def along(heading, way_mm):
    return START.at_mm[0] + way_mm * cos(heading), START.at_mm[1] + way_mm * sin(heading)


@given(headings, st.floats(150, 500), st.floats(1500, 4500), st.sampled_from([25, 30, 60]))
def test_two_thirds_of_a_slide_tell_where_it_will_stop_despite_a_stray_fix(heading, way_mm, braking, fps):
    lasts_s = sqrt(2 * way_mm / braking)
    times = [n / fps for n in range(1, int(lasts_s * fps * 2 / 3) + 1)]
    fixes = [Fix(t, along(heading, way_mm * (1 - (1 - t / lasts_s) ** 2)), 0.6) for t in times]
    fixes.insert(1, Fix(1.5 / fps, along(heading + 2, 90), 0.9))
    stop_mm, error_mm = Flight.among(START, fixes).stop_mm()
    assert abs(stop_mm - way_mm) < error_mm


@given(headings, st.floats(60, 400), st.floats(0.4, 1))
def test_what_gathers_speed_is_no_slide_even_where_the_hand_is_not_seen(heading, way_mm, lasts_s):
    shares = [n / (30 * lasts_s) for n in range(1, int(30 * lasts_s))]
    fixes = [Fix(s * lasts_s, along(heading, way_mm * s * s * (3 - 2 * s)), 0.6) for s in shares]
    assert Flight.among(START, fixes) is None


@given(headings, st.floats(1, 2000))
def test_a_crossing_lies_on_the_edge_and_on_the_path(heading, way_mm):
    crossed = crossing(START.at_mm, along(heading, way_mm), PITCH)
    assert abs(beyond_mm(crossed, PITCH)) < 1e-6
    assert dist(crossed, along(heading, dist(crossed, START.at_mm))) < 1e-3
