"""Weighs whether a card that was read has been played or is only held, and whose it is."""

from collections import deque
from functools import lru_cache
from math import dist

import cv2
import numpy as np

from referee.geometry import SIDES, Point, Side, Sides
from vision.games.striker.artwork import DETAIL_CELLS, RIM_MM, DetailView, Imprint, spread_over
from vision.games.striker.card_search import NEAR_MM
from vision.games.striker.odds import DECISIVE, FAIR, SLIGHT, STRONG
from vision.locating.view import Array
from vision.sighting import Sighting

SCATTER_MM = 25.0
"""Each such step from where its player lays cards makes a card e times less likely."""
REMEMBERED = 3
"""Each side's last cards show where it lays them, which a taught board's file does not."""
DECK_MARGIN = 0.067
"""A card that is this much more like one side's sample than the other's is a slight sign of that side."""
MOST_FOR_ONE_SIGN = DECISIVE - SLIGHT
"""Decks are swapped, and cards are played among others. Only a card's size is enough by itself."""
HELD = DECISIVE
"""A card whose signs of being held cost this much is not taken for played."""
PRINTED_SCALE, SCALE_STEP = 1.03, 0.012
"""A card held 5 cm up shows a tenth larger. Each step beyond what printing and measuring explain costs 1."""
CROWDING_STEP = 0.04
"""The share of a card's surroundings that costs 1 if it is unexplained print, as the rest of a fan is."""
SURROUND_MM = 8.0
"""The width of those surroundings."""


class CardOdds:
    def __init__(self, frames_mm: Sides[Point]) -> None:
        self._frames_mm = frames_mm
        self._last_mm: dict[str, deque[Point]] = {side: deque(maxlen=REMEMBERED) for side in SIDES}

    def remember(self, side: Side, card: Sighting) -> None:
        self._last_mm[side].append(card.at_mm)

    def usual_mm(self, *sides: Side) -> list[Point]:
        """Where these sides lay their cards."""
        return [at_mm for side in sides for at_mm in (self._frames_mm[side], *self._last_mm[side])]

    def distance_mm(self, at_mm: Point, side: Side | None = None) -> float:
        """From where that side, or either, lays its cards."""
        sides = (side,) if side else SIDES
        return min(dist(at_mm, usual) for usual in self.usual_mm(*sides))

    def side_costs(self, card: Sighting, has_decks: bool) -> dict[Side, float]:
        """With `has_decks`, the card's first sample is home's and its second away's."""
        costs: dict[Side, float] = {}
        for number, side in enumerate(SIDES):
            from_frame_mm = dist(card.at_mm, self._frames_mm[side])
            costs[side] = (from_frame_mm + self.distance_mm(card.at_mm, side)) / 2 / SCATTER_MM
            if has_decks and card.sample != number:
                costs[side] += min(card.sample_margin / DECK_MARGIN, MOST_FOR_ONE_SIGN)
        return costs

    def held_cost(self, card: Sighting, view: DetailView, unexplained: Array) -> float:
        """The signs are other print round it, hands round it, an odd place, and looking too large."""
        surround = Imprint(view, _surround_mm(card))
        printed = cv2.morphologyEx(unexplained, cv2.MORPH_CLOSE, np.ones((DETAIL_CELLS,) * 2, np.uint8))
        signs = (
            surround.share_of(view, printed) / CROWDING_STEP,
            surround.share_of(view, view.hands) * STRONG,
            min(self.distance_mm(card.at_mm) / NEAR_MM, 1) ** 2 * FAIR,
        )
        lifted = max(card.scale - PRINTED_SCALE, 0) / SCALE_STEP
        return lifted + float(np.minimum(signs, MOST_FOR_ONE_SIGN).sum())


@lru_cache(maxsize=8)
def _surround_mm(card: Sighting) -> Array:
    """Points in a band round the card, clear of its own edge."""
    inner_mm = np.multiply(card.size_mm, card.scale) + 2 * RIM_MM
    width, height = (inner_mm + 2 * SURROUND_MM).tolist()
    in_band = (np.abs(spread_over((0, 0), (width, height))) > inner_mm / 2).any(1)
    return np.asarray(spread_over(card.at_mm, (width, height), card.angle_deg)[in_band])
