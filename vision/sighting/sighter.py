"""Finding one board's pieces in pictures of it."""

from collections.abc import Collection, Iterator, Sequence
from math import dist
from typing import Protocol

import cv2
import numpy as np

from referee.board import Board, Piece
from referee.geometry import Box, Point, box_round, inside
from referee.inputs import InputError
from referee.messages import Message
from vision.lighting.light import Light
from vision.locating import Locator, View
from vision.pictures import read_picture
from vision.reports import Image
from vision.sighting.candidates import Candidate, Sighting, choose
from vision.sighting.learning import learn, without_samples
from vision.sighting.shapes import Shape
from vision.sighting.taught import TemplateDetector
from vision.sighting.templates import Template
from vision.sighting.untaught import DiscDetector
from vision.sighting.windows import Backdrop, LitPicture

LEAN_MM = 15
"""How far past the edge the top of a piece may show that stands on the board."""
TALL = 0.35
"""The height that a disc may have if none is stated, as a share of its diameter: a draughtsman's."""

_LATTICE = np.dstack(np.meshgrid(*[np.linspace(0, 1, 9)] * 2))
"""Rows of places all over a box, as shares of its sides."""


class Detector(Protocol):
    """One way of recognising pieces. A game supplies its own for pieces that have no samples."""

    @property
    def kinds(self) -> Collection[str]:
        """What it may call the things that it finds."""

    @property
    def shape(self) -> Shape:
        """What its windows are cut for."""

    def candidates(self, picture: LitPicture, centres_mm: Box) -> Iterator[Candidate]: ...


class Sighter:
    """Learns the pieces from their samples. Each call then stands alone."""

    def __init__(
        self, board: Board, locator: Locator | None = None, detectors: Sequence[Detector] = ()
    ) -> None:
        self._board = board
        self._locator = locator or Locator(board)
        self._backdrop = Backdrop(without_samples(board, self._locator), self._locator.reference_view)
        self._templates = self._learn_samples()
        discs = (piece for piece in board.pieces if piece.diameter_mm and not piece.samples)
        self._without_samples = [*(DiscDetector(piece.kind, Shape.of(piece)) for piece in discs), *detectors]
        self._with_samples: dict[frozenset[str] | None, list[TemplateDetector]] = {}

    def see(self, pixels: Image, view: View) -> list[Sighting]:
        """Every piece whose centre is on the board, surest first."""
        width, height = self._board.size_mm
        found = self.within(pixels, view, (-LEAN_MM, -LEAN_MM, width + LEAN_MM, height + LEAN_MM), None)
        return [piece for piece in found if self._stands_on_board(piece, view)]

    def within(
        self,
        pixels: Image,
        view: View,
        box_mm: Box,
        kinds: Collection[str] | None,
        light: Light | None = None,
        like: Sighting | None = None,
    ) -> list[Sighting]:
        """The pieces of these kinds whose centres are in the box, surest first.

        The box may lie off the board. The time taken grows with its area. Give the picture's `light` if it is
        known: measuring it costs more than a small search. To search only in the way that found an earlier
        piece, by samples or without, give that as `like`.
        """
        if not (shown_mm := _shown_part(box_mm, view)):
            return []
        picture = LitPicture(pixels, view, self._backdrop, light)
        candidates: list[Candidate] = []
        ways: dict[bool, Sequence[Detector]] = {
            True: self._template_detectors(kinds),
            False: self._without_samples,
        }
        for detector in ways[like.by_samples] if like else (*ways[True], *ways[False]):
            proven = any(one.kind in detector.kinds and not one.outline for one in candidates)
            if kinds is None or not (proven or set(kinds).isdisjoint(detector.kinds)):
                candidates += detector.candidates(picture, shown_mm)
        found = choose(candidates)
        return [piece for piece in found if inside(piece.at_mm, box_mm) and view.shows(np.array(piece.at_px))]

    def surest(
        self, pixels: Image, view: View, box_mm: Box, kinds: Collection[str], light: Light | None = None
    ) -> Sighting | None:
        """Like `within`, but quicker: for a small box in which one piece with samples is expected."""
        picture = LitPicture(pixels, view, self._backdrop, light)
        detectors = self._template_detectors(kinds)
        found = choose(
            one for detector in detectors for one in detector.candidates(picture, box_mm, only_one=True)
        )
        return found[0] if found else None

    def near(
        self, pixels: Image, view: View, at_mm: Point, reach_mm: float, kinds: Collection[str]
    ) -> Sighting | None:
        """The surest piece of these kinds whose centre is within reach of a spot."""
        found = self.within(pixels, view, box_round(at_mm, reach_mm), kinds)
        return next((piece for piece in found if dist(piece.at_mm, at_mm) <= reach_mm), None)

    def prepare(self, kinds: Collection[str]) -> None:
        """Does now what the first search for these kinds would have to, so that no frame waits for it."""
        for detector in (*self._template_detectors(kinds), *self._without_samples):
            if not set(kinds).isdisjoint(detector.kinds):
                self._backdrop.prepare(detector.shape.px_per_mm)

    def _stands_on_board(self, piece: Sighting, view: View) -> bool:
        """A disc of unstated height may be tall, and so lean over the board's far edge."""
        heights = [p.height_mm for p in self._board.pieces if p.kind == piece.kind]
        tall_mm = TALL * piece.size_mm[0] if piece.is_disc and None in heights else 0
        places = [piece.at_mm, *([view.to_mm(piece.at_px, tall_mm).tolist()] if tall_mm else [])]
        return any(inside((x, y), (0, 0, *self._board.size_mm)) for x, y in places)

    def _template_detectors(self, kinds: Collection[str] | None) -> list[TemplateDetector]:
        key = None if kinds is None else frozenset(kinds)
        if key not in self._with_samples:
            by_shape: dict[Shape, list[Template]] = {}
            for template in self._templates:
                if kinds is None or template.kind in kinds:
                    by_shape.setdefault(template.shape, []).append(template)
            self._with_samples[key] = [
                TemplateDetector(templates, bool(self._board.markers)) for templates in by_shape.values()
            ]
        return self._with_samples[key]

    def _learn_samples(self) -> list[Template]:
        samples = [(piece, n) for piece in self._board.pieces for n in range(len(piece.samples))]
        templates = []
        for file in dict.fromkeys(piece.samples[n].file for piece, n in samples):
            picture = self._sample_picture(file)
            templates += [
                self._learn_sample(piece, n, picture) for piece, n in samples if piece.samples[n].file == file
            ]
        return templates

    def _sample_picture(self, file: str) -> LitPicture:
        path = self._board.path.parent / file
        pixels = read_picture(path)
        view = self._locator.locate(pixels, thorough=True) or self._locator.unmoved(pixels)
        if not view:
            raise InputError(Message("sample_without_board", "does not show the board"), path)
        return LitPicture(pixels, view, self._backdrop)

    def _learn_sample(self, piece: Piece, number: int, picture: LitPicture) -> Template:
        at_px = piece.samples[number].at_px
        if not picture.view.shows(np.array(at_px)):
            cause = Message("sample_off_picture", "has a sample outside its picture")
            raise InputError(cause, self._board.path, piece.kind)
        shape = Shape.of(piece)
        x, y = picture.view.to_mm(at_px, shape.height_mm).tolist()
        return Template.cut(piece.kind, number, *learn(shape, picture, (x, y)))


def _shown_part(box_mm: Box, view: View) -> Box | None:
    """The box, cut down to about what the camera sees of it.

    The picture's corners do not bound that: through a wide, slanted lens one may lie beyond the horizon.
    """
    left, top, right, bottom = box_mm
    places = _LATTICE * (right - left, bottom - top) + (left, top)
    is_shown = view.shows(view.to_px(places))
    if is_shown.all() or not is_shown.any():
        return box_mm if is_shown.any() else None
    kept = places[cv2.dilate(is_shown.view(np.uint8), np.ones((3, 3), np.uint8)).view(bool)]
    return (*kept.min(0).tolist(), *kept.max(0).tolist())
