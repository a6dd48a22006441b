"""Finds cards wherever they land: looks closely where new print has come to rest."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from math import dist, inf

import cv2
import numpy as np

from referee.geometry import Point
from vision.games.striker.artwork import (
    PLAIN,
    REFRESH_S,
    DetailView,
    Imprint,
    detail_of,
    outline_mm,
    spread_over,
    to_cells,
    unlike,
)
from vision.locating.view import Array
from vision.scene import Scene
from vision.sighting import Sighter, Sighting

WORTH_A_LOOK = 0.2
"""The share of a card-sized patch that must be new print. A card has 0.4 to 0.7, a chip or a hand about 0.1."""
UNSETTLED_WEIGHT = 2.0
"""A cell that still moves counts this much against a patch, so that a swaying fan is not worth a look."""
LEEWAY = 0.4
"""How far from the middle of the new print a card's own middle may be, in card widths."""
RETRY_S = 0.3
"""A patch that held no card is tried again after this long, and after twice as long each further time."""
CHANGED_RETRY_S = 0.6
"""The longest that such a patch waits once it has changed."""
LEAST_CONFIDENCE, LEAST_MARGIN = 0.5, 0.3
"""Below both, only an outline was found, which all cards share."""
RIM_MM = 4.0
"""How far beyond a card its edge and shadow show as detail."""


@dataclass(eq=False)
class UnreadPatch:
    """New print in which no card was found."""

    at_mm: Point
    imprint: Imprint
    print_share: float
    since_t: float
    tried_t: float
    wait_s: float
    unchanged: bool = True

    def waits(self, t: float) -> bool:
        return t - self.tried_t < (self.wait_s if self.unchanged else min(self.wait_s / 2, CHANGED_RETRY_S))


class CardSearch:
    def __init__(self, sighter: Sighter, kinds: Collection[str], size_mm: Point) -> None:
        sighter.prepare(kinds)
        self._sighter, self._kinds = sighter, kinds
        self._width_mm = min(size_mm)
        self.unread: list[UnreadPatch] = []
        self.new_print: Array = np.zeros((1, 1), np.uint8)
        """A mask of the print that the empty table does not have."""
        self.unexplained = self.new_print
        """The part of it that lies on no card which is known."""
        self._empty, self._empty_t = self.new_print, -inf

    def survey(self, scene: Scene, view: DetailView, known: Iterable[Sighting]) -> None:
        if view.t - self._empty_t > REFRESH_S or scene.interrupted:
            self._empty, self._empty_t = detail_of(scene.empty), view.t
        self.new_print = unlike(view.detail, self._empty) & unlike(
            view.detail, np.full_like(view.detail, PLAIN)
        )
        self.unexplained = self.new_print.copy()
        for card in known:
            self.explain(view, card)
        for patch in self.unread:
            patch.unchanged = patch.unchanged and patch.imprint.shows_in(view)
        self.unread = [p for p in self.unread if p.unchanged or view.t - p.tried_t < 2 * CHANGED_RETRY_S]

    def explain(self, view: DetailView, card: Sighting) -> None:
        corners = np.rint(to_cells(view.grid, outline_mm(card, RIM_MM))).astype(np.int32)
        cv2.fillConvexPoly(self.unexplained, corners, (0,))

    def look(self, scene: Scene, view: DetailView) -> list[Sighting] | None:
        """The cards at the most promising place. None if no place is worth a close look."""
        at_mm, print_share = self._most_promising(view)
        if print_share < WORTH_A_LOOK:
            return None
        (x, y), reach_mm = at_mm, LEEWAY * self._width_mm
        box_mm = (x - reach_mm, y - reach_mm, x + reach_mm, y + reach_mm)
        sightings = self._sighter.within(scene.frame.pixels, scene.view, box_mm, self._kinds, scene.lighting)
        cards = [one for one in sightings if one.confidence >= LEAST_CONFIDENCE or one.margin >= LEAST_MARGIN]
        earlier = [patch for patch in self.unread if dist(patch.at_mm, at_mm) < self._width_mm]
        self.unread = [p for p in self.unread if p not in earlier or (p.waits(view.t) and not cards)]
        for card in cards:
            self.explain(view, card)
        imprint = Imprint(view, spread_over(at_mm, (self._width_mm, self._width_mm)))
        if imprint.share_of(view, self.unexplained) >= WORTH_A_LOOK:
            earlier = [patch for patch in earlier if patch not in self.unread]
            since_t = min((patch.since_t for patch in earlier if patch.unchanged), default=view.t)
            wait_s = max((2 * patch.wait_s for patch in earlier), default=RETRY_S)
            self.unread.append(UnreadPatch(at_mm, imprint, print_share, since_t, view.t, wait_s))
        return cards

    def _most_promising(self, view: DetailView) -> tuple[Point, float]:
        """The card-sized patch with the most unexplained print at rest, and that print's share of it."""
        shrink = 4  # Cells to a step of the search, which is still a fifth of a card.
        height, width = (side // shrink for side in view.detail.shape)
        print_, unsettled = (
            cv2.resize(
                mask[: height * shrink, : width * shrink], (width, height), interpolation=cv2.INTER_AREA
            )
            for mask in (self.unexplained, view.unsettled)
        )
        step_mm = shrink * view.grid.cell_mm
        side = round(self._width_mm / step_mm) | 1
        shares = cv2.addWeighted(print_, 1 / 255, unsettled, -UNSETTLED_WEIGHT / 255, 0, dtype=cv2.CV_32F)
        shares = cv2.blur(cv2.blur(shares, (side, side), borderType=cv2.BORDER_CONSTANT), (3, 3))
        for patch in self.unread:
            if patch.waits(view.t):
                column, row = (int(cell / shrink) for cell in view.grid.to_cell(patch.at_mm))
                cv2.circle(shares, (column, row), side // 2 + 1, (0,), cv2.FILLED)
        _, most, _, (column, row) = cv2.minMaxLoc(shares)
        return view.grid.to_mm(((column + 0.5) * shrink - 0.5, (row + 0.5) * shrink - 0.5)), most
