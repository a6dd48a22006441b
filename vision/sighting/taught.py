"""Finding pieces that have samples: by their pattern if they have one, else by colour and outline."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import hypot

import numpy as np

from referee.geometry import Box
from vision.sighting import outlines
from vision.sighting.candidates import LEAST_EDGED, OUTLINED, WHOLE, Candidate
from vision.sighting.colours import ColourSearch
from vision.sighting.edges import Edges, outline_peaks
from vision.sighting.patterns import CLOSE, RIVALS, PatternFit, PatternFitter, PatternSearch
from vision.sighting.shapes import WindowPose
from vision.sighting.templates import NUDGES_PX, Gallery, Likeness, Template, unexplained_by_board
from vision.sighting.windows import LitPicture, Window, levels_of

PATTERNED, BOLD = 9.0, 18.0
"""Contrasts, in grey levels, from which a face can be known by its pattern, and a round one must be."""
PROOF, CHANCE_PROBES = 0.55, 42
"""The confidence that proves a pattern is the first, plus the second's share of the face's probes.

That makes 0.61 for a card and 0.74 for a die. Other print and hands reached 0.5 and 0.7 by chance."""
COLOUR_SAY = 0.25
"""What a face of quite another colour loses in correlation, against its rivals and in confidence."""
MOST_STRAYS = 4.5
"""Standard deviations by which the mean colour may differ, with no pattern to go by."""
PLAIN_MARKS = 17.0
"""Grey levels of shine and shading that a plain face may have beyond its sample's."""
USUAL_STRAYS, DOUBT_A_STRAY = 1.5, 0.06
"""Each standard deviation of colour beyond the usual must be made up for by this much more of the outline."""
PLAIN_COST = 0.7
"""How far a misfit lowers the confidence in a piece that is known by its outline."""
SAME_PLACE_PX, ON_FACE = 2.5, 1.4
"""No place is examined this near an outline's middle, or within so many half widths of a pattern's."""
BETTER_THAN_EMPTY = 0.75
"""A piece should leave at most this share of what the empty board leaves unexplained."""
MOST_PLACES = 300
"""Bounds the time for a picture that is full of things."""


class TemplateDetector:
    """Finds the pieces of one shape. If they are `printed` at home, that may be without colour."""

    def __init__(self, templates: Sequence[Template], printed: bool) -> None:
        self.kinds = {template.kind for template in templates}
        self.shape = templates[0].shape
        self._gallery = Gallery(templates)
        if patterned := [template for template in templates if template.contrast >= PATTERNED]:
            in_grey = [template.greyed() for template in patterned if printed]
            self._by_relief = PatternSearch(patterned), PatternFitter(patterned), Gallery(patterned + in_grey)
        self._has_pattern = bool(patterned)
        faint = [template for template in templates if not _is_bold(template)]
        self._colour_search = ColourSearch(faint) if faint else None
        self._has_plain = len(patterned) < len(templates)
        self._proof = PROOF + CHANCE_PROBES / len(self.shape.probes)

    def candidates(self, picture: LitPicture, centres_mm: Box, only_one: bool = False) -> Iterator[Candidate]:
        window = picture.window(self.shape, centres_mm)
        found = self._search(window, centres_mm, only_one)
        if all(one.confidence < CLOSE for one in found) and (relit := window.across_a_sunbeam()):
            found += self._search(relit, centres_mm, only_one)
        return iter(found)

    def _search(self, window: Window, centres_mm: Box, only_one: bool) -> list[Candidate]:
        room = np.prod(np.subtract(centres_mm[2:], centres_mm[:2]) / min(self.shape.size_mm) + 1)
        most, found = RIVALS if only_one else min(int(room) + 1, MOST_PLACES), list[Candidate]()

        def is_open(pose: WindowPose) -> bool:
            return not any(_accounts_for(one, pose) or (only_one and not one.outline) for one in found)

        if self._has_pattern:
            search, fitter, _ = self._by_relief
            least = CLOSE * self._proof
            for poses, number in search.places(window, centres_mm, CLOSE * least, most):
                if is_open(poses[0]) and (fit := fitter.fit(window, poses, number, least)):
                    found += filter(None, [self._by_pattern(window, fit)])
        for pose in self._plain_places(window, centres_mm, most):
            found += filter(None, [self._by_outline(window, pose)]) if is_open(pose) else ()
        return found

    def _plain_places(self, window: Window, centres_mm: Box, most: int) -> Iterator[WindowPose]:
        if self._colour_search:
            yield from self._colour_search.places(window, centres_mm, BETTER_THAN_EMPTY, most)
        if self.shape.is_disc and self._has_plain:
            edges = Edges(window, centres_mm)
            yield from (edges.pose(*peak) for peak in outline_peaks(edges.scores(), most))

    def _by_pattern(self, window: Window, fit: PatternFit) -> Candidate | None:
        """The pattern decides the kind, and colour does between patterns that are alike."""
        _, fitter, gallery = self._by_relief
        count = len(fit.poses)
        looks = gallery.look_at(window, fit.poses[int(fit.correlations.argmax())])
        in_best_ink = np.minimum(looks.costs[:count], looks.costs[-count:])
        colour_costs = COLOUR_SAY * np.minimum(in_best_ink, 1)
        costs = (
            1
            - fit.correlations
            + colour_costs
            - colour_costs[fit.correlations > CLOSE * fit.correlations.max()].min()
        )
        best = int(costs.argmin())
        ink = best if looks.costs[best] == in_best_ink[best] else best + count
        like = replace(looks.likeness(ink, np.resize(costs, len(looks.costs))), pose=fit.poses[best])
        correlation = float(fit.correlations[best])
        # The board may have the same picture printed on it. In hard light, colours prove nothing.
        differs = like.misfit < BETTER_THAN_EMPTY * unexplained_by_board(window, like.pose)
        if (limit := correlation * (1 if differs else CLOSE**2)) < CLOSE:
            seen, board = fitter.sharp.at(window.levels, like.pose), levels_of(window.empty)
            nudged = (like.pose.moved(*nudge) for nudge in NUDGES_PX.tolist())
            if any(seen @ fitter.sharp.at(board, pose) > limit for pose in nudged):
                return None
        confidence = correlation * (1 - float(colour_costs[best]) / 2)
        if confidence >= self._proof:
            return Candidate(like.template.kind, window, like.pose, confidence, like)
        return self._by_outline(window, like.pose.scaled_to(1), like) if _is_bold(like.template) else None

    def _by_outline(
        self, window: Window, start: WindowPose, by_pattern: Likeness | None = None
    ) -> Candidate | None:
        """A bold face counts only where its pattern has shown, though too poorly for proof."""
        pose, size, _ = outlines.fit(window, start)
        looks = self._gallery.look_at(window, pose)
        like = looks.likeness(int(looks.costs.argmin()), looks.costs)
        template, is_bold = like.template, _is_bold(like.template)
        if is_bold and not (by_pattern and by_pattern.template.kind == template.kind):
            return None
        if like.colour_strays > MOST_STRAYS or like.marks > PLAIN_MARKS + template.spread:
            return None
        unexplained = unexplained_by_board(window, pose)
        explains = like.misfit < BETTER_THAN_EMPTY * unexplained
        if not explains and (is_bold or like.misfit > unexplained + BOLD):
            return None
        outline = outlines.trace(window, pose, size)
        new_share = (outline.edged & ~outline.printed).mean()
        if not explains and unexplained < PATTERNED and new_share < LEAST_EDGED:
            return None
        doubt = DOUBT_A_STRAY * (max(like.colour_strays - USUAL_STRAYS, 0) + 2 * (is_bold or not explains))
        confidence = (float(outline.edged.mean()) + outline.sharpness) / 2 / (1 + PLAIN_COST * like.cost)
        demands = (min(OUTLINED + doubt, WHOLE), min(LEAST_EDGED + 2 * doubt, OUTLINED))
        return Candidate(template.kind, window, like.pose, confidence, like, outline, *demands)


def _is_bold(template: Template) -> bool:
    """Whether its pattern must show. On a stone or a ball, a faint one may be only the lamp's reflection."""
    return template.contrast >= (BOLD if template.shape.is_disc else PATTERNED)


def _accounts_for(candidate: Candidate, pose: WindowPose) -> bool:
    reach_px = SAME_PLACE_PX if candidate.outline else ON_FACE * float(candidate.window.shape.half_px.min())
    return hypot(pose.x - candidate.pose.x, pose.y - candidate.pose.y) < reach_px
