"""Finds cards wherever they land: looks closely where a card-sized patch of new print has come to rest."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from math import dist, inf

import cv2
import numpy as np

from referee.geometry import Point, box_round
from vision.games.striker.artwork import (
    DETAIL_CELLS,
    REFRESH_S,
    DetailView,
    FamiliarPrint,
    Imprint,
    detail_of,
    fine_lines,
    inked,
    paint,
    share_a_place,
    spread_over,
    unlike,
)
from vision.games.striker.laid_card import DOUBTFUL_MARGIN
from vision.games.striker.timing import HELD_STILL_S, TOGETHER_S
from vision.locating.view import Array
from vision.scene import Scene, masks
from vision.scene.grid import BLOCK_CELLS, Grid, blocks_of, by_block
from vision.sighting import Sighter, Sighting

FULL_BLOCK = 0.35
"""A block with this share of its cells new counts in full: a card's size matters, not how much ink it has."""
WORTH_A_LOOK = 0.45
"""The share of a card-sized patch that must be new print at rest. Most cards fill more, a chip about 0.4.

What is attached to an arm counts once less, so a fan that is held away from those places costs no look."""
WHERE_EXPECTED = 3
"""Print counts this many times where cards are usually laid: a pale card in dim light may fill only 0.2."""
NEAR_MM = 100.0
"""Children lay cards up to 7 cm from the frame. A card farther off than this may not be in play."""
CARD_LIKE = 0.8
"""From this share, a patch that cannot be read is taken for a card. Under it, for chips that lie together."""
NOISE_SHARE = 0.05
"""A patch is at rest though noise unsettles this share of it."""
LEEWAY = 0.55
"""How far a card's middle may be from that of its print, in card widths. Much of a card may be plain."""
RETRY_S = 0.15
"""A patch that held no card is tried again after this long, and after twice as long each further time."""
LONGEST_RETRY_S = 1.0
"""Unless it has changed. All the patches that have failed often, as fans do, share one look in this time."""
MOST_PATCHES = 12
"""Bounds the patches that are remembered, and the failures that are counted against each."""
LEAST_CONFIDENCE = 0.5
"""Below this, little more than an outline was found, which all cards share."""
PATIENT_TRIES = 2
"""A hand can pass for the mark that tells two cards apart, so only half of a touched card's margin counts.
If that leaves a doubt, the hand gets this many tries to go."""


@dataclass(eq=False)
class UnreadPatch:
    """New print in which no card was found."""

    at_mm: Point
    imprint: Imprint
    is_card_like: bool
    since_t: float
    tried_t: float
    failures: int
    likeliest: str | None
    """The face that it was most like, if any."""
    readings: int
    """How many of the failures were readings too doubtful to accept."""
    unchanged: bool = True

    def waits(self, t: float) -> bool:
        wait_s = RETRY_S * 2**self.failures
        return t - self.tried_t < (wait_s if self.unchanged else min(wait_s / 2, LONGEST_RETRY_S))


class CardSearch:
    def __init__(
        self, sighter: Sighter, kinds: Collection[str], size_mm: Point, usual_mm: list[Point]
    ) -> None:
        sighter.prepare(kinds)
        self._sighter, self._kinds, self._size_mm = sighter, kinds, size_mm
        self.unread: list[UnreadPatch] = []
        self._grid: Grid | None = None
        self.unexplained: Array = np.zeros(0, np.uint8)
        """A mask of the print that is on no known card, and has not lain there for long."""
        self.added = self.unexplained
        """A mask of all the print that the empty table does not have."""
        blank: Array = np.zeros((1, 1))
        self._empty = self._in_picture = blank
        self._familiar = FamiliarPrint(np.zeros((1, 1), np.uint8))
        self._stirred_t = self._busy_t = self._unrest = self._expected = self._in_an_arm = blank
        self._usual_mm = usual_mm
        self._known: Collection[Sighting] = ()
        self._held: Collection[Sighting] = ()
        self._is_sifted = False
        self._began_t = self._refreshed_t = self._failed_t = -inf

    def expect_at(self, usual_mm: list[Point]) -> None:
        self._usual_mm = usual_mm
        if grid := self._grid:
            elsewhere = np.ones(self._busy_t.shape, np.uint8)
            for at_mm in usual_mm:
                elsewhere[blocks_of(grid.around(at_mm, 0))] = 0
            nearest_mm = cv2.distanceTransform(elsewhere, cv2.DIST_L2, 5) * (BLOCK_CELLS * grid.cell_mm)
            self._expected = np.clip(1 + WHERE_EXPECTED * (1 - nearest_mm / NEAR_MM), 1, WHERE_EXPECTED)

    def survey(
        self, scene: Scene, view: DetailView, lying: Iterable[Sighting], held: Collection[Sighting]
    ) -> None:
        """Takes in a view in which these pieces show. What is round a `held` card never becomes familiar."""
        if view.grid is not self._grid or view.t - self._refreshed_t > REFRESH_S:
            self._refresh(scene, view)
        self.added = inked(view.detail) & unlike(view.detail, self._empty) & self._in_picture
        self.unexplained = self.added & self._familiar.unlike(view.detail)
        self._is_sifted = not cv2.countNonZero(view.hands)
        self._known, self._held = (*lying, *held), held
        for card in self._known:
            self._explain(view, card)
        self._in_an_arm = cv2.dilate(_fullness(scene.arms), masks.SQUARE)
        unsettled = _fullness(view.unsettled)
        in_hand = _fullness(view.hands) >= 1
        self._stirred_t[unsettled >= 1] = view.t
        self._busy_t[in_hand | (unsettled >= 1)] = view.t
        for card in held:
            self._busy_t[blocks_of(view.grid.around(card.at_mm, 0))] = view.t
        restless = in_hand & (view.t - self._stirred_t < HELD_STILL_S)
        self._unrest = np.maximum(unsettled, restless)
        for patch in self.unread:
            patch.unchanged = patch.unchanged and patch.imprint.shows_in(view)
        self.unread = [
            patch
            for patch in self.unread
            if patch.unchanged or patch.imprint.share_of(view, self.unexplained) > NOISE_SHARE
        ][-MOST_PATCHES:]

    @property
    def has_prospects(self) -> bool:
        """Whether the last survey left enough new print for a card, at rest or not."""
        return (
            self._grid is None
            or cv2.countNonZero(self.unexplained) * self._grid.cell_mm**2
            > FULL_BLOCK * WORTH_A_LOOK / self._expected.max() * min(self._size_mm) ** 2
        )

    def forget(self, view: DetailView, card: Sighting) -> None:
        """Whatever lies where this card did is new, however like the card it is."""
        if view.grid is self._grid:
            self._familiar.learn(self._empty, paint(np.zeros_like(self._empty), view.grid, card, 255))

    def expect_another(self) -> None:
        """Cards come in pairs. So where anything has changed, earlier failures are forgotten."""
        self.unread = [patch for patch in self.unread if patch.unchanged]

    def is_familiar(self, view: DetailView, imprint: Imprint) -> bool:
        """Whether it has lain there for long, or has been taken for a part of the table."""
        return any(
            imprint.shows_in(replace(view, detail=old)) for old in (self._familiar.detail, self._empty)
        )

    def look(self, scene: Scene, view: DetailView) -> list[Sighting] | None:
        """The cards at the most promising place. None if no place is worth a close look."""
        at_mm, share = self._most_promising(view)
        if share and not self._is_sifted:
            self.ignore_hand_outlines(scene, view)
            at_mm, share = self._most_promising(view)
        width_mm = min(self._size_mm)
        earlier = [patch for patch in self.unread if dist(patch.at_mm, at_mm) < width_mm]
        failures = sum(patch.failures for patch in earlier)
        pause_s = min(RETRY_S * failures, LONGEST_RETRY_S)
        if not share or view.t - self._failed_t < pause_s:
            return None
        box_mm = box_round(at_mm, LEEWAY * width_mm)
        card = self._sighter.surest(scene.frame.pixels, scene.view, box_mm, self._kinds, scene.lighting)
        if card and any(old.kind == card.kind and share_a_place(old, card) for old in self._known):
            card = None
        is_doubtful = card and card.margin / 2 < DOUBTFUL_MARGIN and _is_touched(view, card)
        may_wait = is_doubtful and sum(patch.readings for patch in earlier) < PATIENT_TRIES
        if card and card.confidence >= LEAST_CONFIDENCE and not may_wait:
            self._explain(view, card)
            self.unread = [patch for patch in self.unread if patch not in earlier]
            return [replace(card, margin=card.margin / 2) if is_doubtful else card]
        self._note_failure(view, at_mm, share, card, [patch for patch in earlier if not patch.waits(view.t)])
        return []

    def _note_failure(
        self, view: DetailView, at_mm: Point, share: float, card: Sighting | None, retried: list[UnreadPatch]
    ) -> None:
        width_mm, self._failed_t = min(self._size_mm), view.t
        since_t = min((patch.since_t for patch in retried if patch.unchanged), default=view.t)
        failures = min(1 + max((patch.failures for patch in retried), default=0), MOST_PATCHES)
        imprint = Imprint(view, spread_over(at_mm, (width_mm, width_mm)))
        cells = view.grid.around(at_mm, width_mm / 2)
        in_a_fan = any(dist(at_mm, held.at_mm) < 2 * width_mm for held in self._held)
        is_alone = not (in_a_fan or self._in_an_arm[blocks_of(cells)].any())
        if since_t < view.t and is_alone and share < WORTH_A_LOOK and not card:
            # Scraps are written off. More print may be half a card, whose other half a hand has yet to show.
            scraps = np.zeros_like(view.detail)
            scraps[cells] = 255
            self._familiar.learn(view.detail, scraps)
        is_card_like = share >= CARD_LIKE and since_t - self._began_t > TOGETHER_S
        self.unread = [patch for patch in self.unread if patch not in retried]
        likeliest = card.kind.removeprefix("card:") if card else None
        readings = bool(card) + max((patch.readings for patch in retried), default=0)
        self.unread.append(
            UnreadPatch(at_mm, imprint, is_card_like, since_t, view.t, failures, likeliest, readings)
        )

    def _refresh(self, scene: Scene, view: DetailView) -> None:
        """Print that has lain for a while with no hand near has had its close look, and becomes familiar."""
        self._empty, self._refreshed_t = detail_of(scene.empty), view.t
        if view.grid is not self._grid:
            self._grid, self._familiar, self._began_t = view.grid, FamiliarPrint(self._empty), view.t
            self._busy_t = np.full(by_block(view.detail).shape, view.t)
            self._stirred_t = self._busy_t.copy()
            self.expect_at(self._usual_mm)
            self._in_picture = (scene.in_picture > 0).view(np.uint8) * np.uint8(255)
        busy = (view.t - self._busy_t < TOGETHER_S) | (_fullness(view.unsettled) >= 1)
        near_busy = cv2.dilate(busy.view(np.uint8), np.ones((self._blocks(view, max(self._size_mm)),) * 2))
        calm = cv2.resize(1 - near_busy, view.detail.shape[::-1], interpolation=cv2.INTER_NEAREST)
        self._familiar.learn(view.detail, calm)

    def ignore_hand_outlines(self, scene: Scene, view: DetailView) -> None:
        """Where there may be a hand, only fine lines count as print: a card that it touches has those."""
        if self._is_sifted:
            return
        self._is_sifted = True
        near_hand = cv2.dilate(view.hands, np.ones((DETAIL_CELLS, DETAIL_CELLS), np.uint8))
        cells = masks.bounds(near_hand)
        self.unexplained[cells] &= fine_lines(scene.picture[cells]) | cv2.bitwise_not(near_hand[cells])

    def _explain(self, view: DetailView, card: Sighting) -> None:
        paint(self.unexplained, view.grid, card, 0)

    def _most_promising(self, view: DetailView) -> tuple[Point, float]:
        """The middle of the least tried new print at rest, and the share of a card that it fills, or 0."""
        side, length = (self._blocks(view, mm) for mm in sorted(self._size_mm))
        promise = _fullness(self.unexplained) - self._unrest
        shares = cv2.blur(promise, (side, side), borderType=cv2.BORDER_CONSTANT)
        worth = shares * (expected := self._expected - self._in_an_arm)
        if worth.max() < WORTH_A_LOOK:
            return (0, 0), 0
        tried = np.ones_like(shares)
        for patch in sorted(self.unread, key=lambda patch: patch.failures):
            column, row = (int(cell / BLOCK_CELLS) for cell in view.grid.to_cell(patch.at_mm))
            cv2.circle(tried, (column, row), side, (1 + patch.failures,), cv2.FILLED)
            if patch.waits(view.t):
                cv2.circle(worth, (column, row), side // 2, (0,), cv2.FILLED)
        centred = cv2.blur(promise, (length, length), borderType=cv2.BORDER_CONSTANT) + shares
        _, best, _, (column, row) = cv2.minMaxLoc(
            (centred * expected - tried + 2 * MOST_PATCHES) * (worth >= WORTH_A_LOOK)
        )
        cell = ((column + 0.5) * BLOCK_CELLS - 0.5, (row + 0.5) * BLOCK_CELLS - 0.5)
        return view.grid.to_mm(cell), float(shares[row, column]) if best > 0 else 0

    @staticmethod
    def _blocks(view: DetailView, length_mm: float) -> int:
        """The nearest odd number of blocks."""
        return int(length_mm / (BLOCK_CELLS * view.grid.cell_mm)) | 1


def _is_touched(view: DetailView, card: Sighting) -> bool:
    face = Imprint(view, spread_over(card.at_mm, card.size_mm, card.angle_deg))
    return face.share_of(view, view.hands | view.unsettled) > NOISE_SHARE


def _fullness(mask: Array) -> Array:
    return np.minimum(by_block(mask) * np.float32(1 / (255 * FULL_BLOCK)), 1)
