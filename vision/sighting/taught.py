"""Finding pieces that have samples: by their pattern if they have one, else by colour and outline."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import hypot

import numpy as np

from referee.geometry import Box
from vision.sighting import outlines
from vision.sighting.candidates import LEAST_EDGED, OUTLINED, WHOLE, Candidate
from vision.sighting.edges import WORTH_TRACING, Edges, peaks
from vision.sighting.search import CoarseSearch
from vision.sighting.shapes import WindowPose
from vision.sighting.templates import NOISE, Gallery, Likeness, Template, unexplained_by_board
from vision.sighting.windows import LitPicture, Window

PATTERNED = 9.0
BOLD = 18.0
"""Contrasts, in grey levels, from which a face can be known by its pattern, and must be."""
SAME_PATTERN = 0.8
"""The correlation that proves a piece without its outline."""
SURE_PATTERN = 0.87
SAME_DETAIL = 0.45
"""Under the first correlation, the colour must be twice as close, and the detail reach the second."""
SIMILAR_PATTERN = 0.55
UNLIKE = 0.45
"""Correlations over which a pattern is worth settling again, and under which it is something else."""
SOME_DETAIL = 0.25
"""A bold pattern shows at least this correlation in its detail. A plain thing of its colour does not."""
DETAIL_ALONE = 0.6
"""And a face without colour this much, since nothing else tells it from the board's own print."""
PATTERN_STRAYS = 6.0
PLAIN_STRAYS = 4.5
"""Standard deviations by which the mean colour may differ, with and without a pattern to go by."""
PLAIN_MARKS = 17.0
"""Grey levels of shine and shading that a plain face may have beyond its sample's."""
USUAL_STRAYS, DOUBT_A_STRAY = 1.5, 0.06
"""Each standard deviation of colour beyond the usual must be made up for by this much more of the outline."""
UNPROVEN_BOLD, MOST_EDGED = 0.25, 0.75
"""So must a bold pattern that shows poorly; but a neighbour may always hide a quarter of the outline."""
PLAIN_COST, PATTERN_COST = 0.7, 0.25
"""How far a misfit lowers the confidence in a piece that is known by its outline, and by its pattern."""
SAME_PLACE_PX, ON_FACE = 2.5, 1.4
"""No place is examined this near an outline's middle, or within so many half widths of a pattern's."""
BETTER_THAN_EMPTY = 0.75
"""A piece should leave at most this share of what the empty board leaves unexplained."""
CHANGED = 9.0
"""Grey levels of difference from the empty board that are not the light's doing."""
FLAT_FINENESS, FLAT_PLACES = 1.3, 3
"""A flattened face has only its finer marks left, so the search is this much finer and tries more places."""
MOST_PLACES = 300
"""Bounds the time for a picture that is full of things."""


class TemplateDetector:
    """Finds the pieces of one shape."""

    def __init__(self, templates: Sequence[Template]) -> None:
        self.kinds = {template.kind for template in templates}
        in_mono = [_in_mono(template) for template in templates]
        self._gallery = Gallery([*templates, *(template for template in in_mono if template.is_greyed)])
        self._searches = {False: CoarseSearch(templates), True: CoarseSearch(in_mono)}
        flat = [template.flattened() for template in templates if template.greyed().contrast >= PATTERNED]
        self._flattened = (CoarseSearch(flat, FLAT_FINENESS), Gallery(flat)) if flat else None
        self._has_plain = any(template.contrast < PATTERNED for template in templates)

    def candidates(
        self, picture: LitPicture, centres_mm: Box, most: int = MOST_PLACES
    ) -> Iterator[Candidate]:
        shape = self._gallery.shape
        window = picture.window(shape, centres_mm)
        room = np.prod(np.subtract(centres_mm[2:], centres_mm[:2]) / min(shape.size_mm) + 1)
        found: list[Candidate] = []
        for pose, template in self._places(window, centres_mm, min(int(room) + 1, most), picture.is_mono):
            if not any(_accounts_for(candidate, pose) for candidate in found):
                found += filter(None, [self._examine(window, pose, template)])
        if not found and (most == 1 or window.has_uneven_light()):
            found += self._whatever_the_light(window.flattened(), centres_mm) if self._flattened else ()
        return iter(found)

    def _whatever_the_light(self, window: Window, centres_mm: Box) -> Iterator[Candidate]:
        assert self._flattened
        search, gallery = self._flattened
        places = search.places(window, centres_mm, FLAT_PLACES)
        proofs = (_proven(window, _by_pattern(gallery, window, *place)) for place in places)
        return islice(filter(None, proofs), 1)

    def _places(
        self, window: Window, centres_mm: Box, most: int, is_mono: bool
    ) -> Iterator[tuple[WindowPose, Template | None]]:
        yield from self._searches[is_mono].places(window, centres_mm, most)
        if window.shape.is_disc and self._has_plain:
            edges = Edges(window, centres_mm)
            yield from ((edges.pose(*peak), None) for peak in peaks(edges.scores(), WORTH_TRACING, most))

    def _examine(self, window: Window, pose: WindowPose, template: Template | None) -> Candidate | None:
        if template and template.contrast >= PATTERNED:
            like = _by_pattern(self._gallery, window, pose, template)
            if proven := _proven(window, like):
                return proven
            is_unlike = like.correlation < UNLIKE or like.detail < SOME_DETAIL
            if is_unlike and template.contrast >= BOLD and not self._has_plain:
                return None
        return self._by_outline(window, pose)

    def _by_outline(self, window: Window, start: WindowPose) -> Candidate | None:
        pose, size, _ = outlines.fit(window, start)
        like = self._gallery.compare(window, pose)
        template = like.template
        if template.contrast >= PATTERNED and like.correlation >= SIMILAR_PATTERN:
            if proven := _proven(window, _by_pattern(self._gallery, window, like.pose, template)):
                return proven
        elif template.contrast >= BOLD:
            return None
        if template.contrast >= BOLD and like.detail < SOME_DETAIL:
            return None
        if (
            template.is_greyed
            or like.colour_strays > PLAIN_STRAYS
            or like.marks > PLAIN_MARKS + template.spread
        ):
            return None
        unexplained = unexplained_by_board(window, pose)
        explains = like.misfit < BETTER_THAN_EMPTY * unexplained
        if not explains and (template.contrast >= BOLD or like.misfit > unexplained + 2 * CHANGED):
            return None
        outline = outlines.trace(window, pose, size)
        if not explains and unexplained < CHANGED and (outline.edged & ~outline.printed).mean() < LEAST_EDGED:
            return None
        doubt = DOUBT_A_STRAY * (max(like.colour_strays - USUAL_STRAYS, 0) + 2 * (not explains))
        confidence = (float(outline.edged.mean()) + outline.sharpness) / 2 / (1 + PLAIN_COST * like.cost)
        least_edged = LEAST_EDGED + 2 * doubt + UNPROVEN_BOLD * (template.contrast >= BOLD)
        demands = (min(OUTLINED + doubt, WHOLE), min(least_edged, MOST_EDGED))
        return Candidate(template.kind, window, like.pose, confidence, like, outline, *demands)


def _by_pattern(gallery: Gallery, window: Window, pose: WindowPose, template: Template) -> Likeness:
    settled = template.settle(window, pose)
    like = gallery.compare(window, settled)
    if like.correlation >= SIMILAR_PATTERN and (like.template is not template or like.pose != settled):
        like = gallery.compare(window, like.template.settle(window, like.pose))
    return like


def _in_mono(template: Template) -> Template:
    """A printed face as a black-and-white kit has it. A plain piece is not printed, and keeps its colour."""
    greyed = template.greyed()
    is_coloured = np.abs(greyed.face - template.face).mean() > NOISE
    return greyed if is_coloured and greyed.contrast >= PATTERNED else template


def _accounts_for(candidate: Candidate, pose: WindowPose) -> bool:
    reach_px = SAME_PLACE_PX if candidate.outline else ON_FACE * float(candidate.window.shape.half_px.min())
    return hypot(pose.x - candidate.pose.x, pose.y - candidate.pose.y) < reach_px


def _proven(window: Window, like: Likeness) -> Candidate | None:
    """A piece whose pattern leaves no doubt."""
    if (
        like.correlation < (SIMILAR_PATTERN if like.detail >= DETAIL_ALONE else SAME_PATTERN)
        or like.template.contrast < PATTERNED
        or like.colour_strays > PATTERN_STRAYS
    ):
        return None
    if like.correlation < SURE_PATTERN and (
        like.colour_strays > PATTERN_STRAYS / 2 or like.detail < SAME_DETAIL
    ):
        return None
    if like.template.is_greyed and like.detail < DETAIL_ALONE:
        return None
    if like.misfit > BETTER_THAN_EMPTY * unexplained_by_board(window, like.pose):
        return None
    confidence = like.correlation * (1 - PATTERN_COST * min(like.cost, 1))
    return Candidate(like.template.kind, window, like.pose, confidence, like)
