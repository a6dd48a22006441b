"""Places in relation to the lines round the pitch."""

from referee.geometry import Box, Point

ON_THE_SPOT_MM = 22.0
"""A puck put back within this of its place is there: the referee's own position stands."""
REACH_MM = 30.0
"""A finger this near the middle of the puck can flick it before the next frame."""
OUT_MM = 5.0
"""A sliding puck seen this far beyond the line is out, whatever the measuring error."""


def beyond_mm(at_mm: Point, pitch_mm: Box) -> float:
    """How far outside the pitch a place is; negative inside it."""
    left, top, right, bottom = pitch_mm
    return max(left - at_mm[0], at_mm[0] - right, top - at_mm[1], at_mm[1] - bottom)


def onto(at_mm: Point, pitch_mm: Box) -> Point:
    left, top, right, bottom = pitch_mm
    return min(max(at_mm[0], left), right), min(max(at_mm[1], top), bottom)


def crossing(from_mm: Point, towards_mm: Point, pitch_mm: Box) -> Point:
    """Where the line from one place through another leaves the pitch."""
    start = onto(from_mm, pitch_mm)
    heading = towards_mm[0] - start[0], towards_mm[1] - start[1]
    shares = [
        (pitch_mm[axis + (2 if heading[axis] > 0 else 0)] - start[axis]) / heading[axis]
        for axis in (0, 1)
        if heading[axis]
    ]
    share = min(shares, default=0)
    return onto((start[0] + share * heading[0], start[1] + share * heading[1]), pitch_mm)
