"""What every explanation of a move has to account for."""

from math import dist, inf

from referee.geometry import Box, Point
from vision.games.billon.explanations import Explanation, How
from vision.games.billon.fitting import PathFitter
from vision.games.billon.paths import Paths, anchors_among
from vision.games.billon.trail import AT_HAND, CLEAR, NEWS_MM, Fix, Trail
from vision.locating.view import Array

WRONG_HAND = 6.0
"""What an explanation pays for no hand where it needs one, or for a hand where it rules one out."""
NO_TRACE = 8.0
"""What it pays for a move that a working camera missed altogether."""
SECOND_DISC = 3.0
"""And for taking a disc for something other than the puck. If a hand touches the disc while the puck's place
is hidden, it is by as much likelier a knuckle."""


class Facts:
    def __init__(self, trail: Trail, rest: Fix | None, pitch_mm: Box) -> None:
        """`rest.t` is when the puck was first seen there."""
        self.trail, self.start, self.rest, self.pitch_mm = trail, trail.start, rest, pitch_mm
        self.radius_mm = trail.observations[0].radius_mm
        self._until_t = rest.t if rest else inf
        self.fitter = PathFitter(trail.observations, self._until_t)
        ends_mm = [end.at_mm for end in (trail.start, rest) if end]
        self.on_the_way = [
            fix
            for fix in trail.fixes
            if fix.t < self._until_t and all(dist(fix.at_mm, end) > NEWS_MM for end in ends_mm)
        ]
        self.hand_shows = any(frame.state_at(trail.start.at_mm) == AT_HAND for frame in trail.observations)
        """Every move begins at a hand. One that was not seen there may be anywhere, in the board's colour."""
        self.anchors = anchors_among(self.on_the_way) if rest else []

    def had_a_hand(self, at_mm: Point) -> bool:
        """Whether a hand may have been there before the puck came to rest."""
        earlier = (frame for frame in self.trail.observations[::-1] if frame.t <= self._until_t)
        return bool(self.trail.blind_s) or any(frame.state_at(at_mm) != CLEAR for frame in earlier)

    def without_path(self, how: How, score: float) -> Explanation:
        path_mm = tuple(end.at_mm for end in (self.start, self.rest) if end)
        stop_t = min(self._until_t, self.trail.observations[-1].t)
        return Explanation(how, score, path_mm, self.start.t, stop_t)


def best_of(how: How, tried: Paths, scores: Array) -> Explanation:
    n = int(scores.argmax())
    return Explanation(how, float(scores[n]), tried.corners_mm(n), tried.left_t[n], tried.stop_t[n])
