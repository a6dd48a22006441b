"""Finding one board's pieces in pictures of it."""

from collections.abc import Collection, Iterator
from math import dist
from typing import Protocol

import numpy as np

from referee.board import Board, Piece
from referee.geometry import Box, Point, inside
from referee.inputs import InputError
from referee.messages import Message
from vision.locating import Locator, View
from vision.pictures import read_picture
from vision.reports import Image
from vision.sighting.learning import learn, without_samples
from vision.sighting.looks import Look
from vision.sighting.pips import PipFinder
from vision.sighting.shapes import Shape
from vision.sighting.suspects import Sighting, Suspect, choose
from vision.sighting.taught import TaughtFinder
from vision.sighting.untaught import DiscFinder
from vision.sighting.windows import Backdrop, Picture

OFF_BOARD_MM = 40
"""How far beyond the board's edge a piece is still looked for."""
LEAN_MM = 15
"""How far past the edge the top of a piece may show that stands on the board."""
TALL = 0.35
"""A draughtsman's height as a share of its diameter."""


class Finder(Protocol):
    def suspects(self, picture: Picture, centres_mm: Box) -> Iterator[Suspect]: ...


class Sighter:
    """Learns the pieces from their samples. Each call then stands alone."""

    def __init__(self, board: Board, locator: Locator | None = None) -> None:
        self._board = board
        self._locator = locator or Locator(board)
        self._backdrop = Backdrop(without_samples(board, self._locator), self._locator.reference_view)
        self._taught = self._learn_samples()
        self._pip_kinds = [f"die:{colour}" for colour in getattr(board.layout, "pips", None) or ()]
        self._learnt: dict[str, Look] = {}
        self._finders: dict[frozenset[str] | None, list[Finder]] = {}

    def see(self, pixels: Image, view: View, kinds: Collection[str] | None = None) -> list[Sighting]:
        """Every piece whose centre is on the board, surest first."""
        width, height = self._board.size_mm
        found = self.within(pixels, view, (-LEAN_MM, -LEAN_MM, width + LEAN_MM, height + LEAN_MM), None)
        return [
            piece
            for piece in found
            if self._stands_on_board(piece, view) and piece.kind in (kinds or [piece.kind])
        ]

    def within(self, pixels: Image, view: View, box_mm: Box, kinds: Collection[str] | None) -> list[Sighting]:
        """The pieces of these kinds whose centres are in the box, surest first."""
        limits = np.add(self._board.size_mm, OFF_BOARD_MM)
        left, top, right, bottom = np.clip(np.reshape(box_mm, (2, 2)), -OFF_BOARD_MM, limits).ravel().tolist()
        picture = self._backdrop.picture(pixels, view)
        finders = self._finders_of(None if kinds is None else frozenset(kinds))
        suspects: list[Suspect] = []
        for finder in finders:
            if not (kinds and isinstance(finder, PipFinder) and self._shows_taught_die(suspects)):
                suspects += finder.suspects(picture, (left, top, right, bottom))
        found = choose(suspects)
        return [piece for piece in found if inside(piece.at_mm, box_mm) and view.shows(np.array(piece.at_px))]

    def near(
        self, pixels: Image, view: View, at_mm: Point, reach_mm: float, kinds: Collection[str]
    ) -> Sighting | None:
        """The surest piece of these kinds whose centre is within reach of a spot."""
        x, y = at_mm
        found = self.within(pixels, view, (x - reach_mm, y - reach_mm, x + reach_mm, y + reach_mm), kinds)
        return next((piece for piece in found if dist(piece.at_mm, at_mm) <= reach_mm), None)

    def learn(
        self, kind: str, pixels: Image, view: View, at_mm: Point, reach_mm: float = 15
    ) -> Sighting | None:
        """Takes the disc near this spot, if there is one, as the look of a kind without samples."""
        before = self._learnt.get(kind)
        self.forget(kind)
        found = self.near(pixels, view, at_mm, reach_mm, [kind])
        piece = next((piece for piece in self._untaught() if piece.kind == kind), None)
        if found and piece:
            shape = Shape(True, found.size_mm, piece.height_mm or 0)
            window = self._backdrop.picture(pixels, view).window(shape, (*found.at_mm, *found.at_mm))
            before = Look.cut(kind, window, window.pose_at(found.at_mm))
        if before:
            self._learnt[kind] = before
            self._drop_finders(kind)
        return found

    def forget(self, kind: str) -> None:
        """Goes back to taking any disc for this kind."""
        if self._learnt.pop(kind, None):
            self._drop_finders(kind)

    def _shows_taught_die(self, suspects: list[Suspect]) -> bool:
        return any(one.kind in self._pip_kinds and not one.outline for one in suspects)

    def _stands_on_board(self, piece: Sighting, view: View) -> bool:
        """A disc of unstated height may be tall, and so lean over the board's far edge."""
        heights = [p.height_mm for p in self._board.pieces if p.kind == piece.kind]
        tall_mm = TALL * piece.size_mm[0] if piece.is_disc and None in heights else 0
        places = [piece.at_mm, *([view.to_mm(piece.at_px, tall_mm).tolist()] if tall_mm else [])]
        return any(inside((x, y), (0, 0, *self._board.size_mm)) for x, y in places)

    def _drop_finders(self, kind: str) -> None:
        self._finders = {kinds: all_ for kinds, all_ in self._finders.items() if kinds and kind not in kinds}

    def _untaught(self) -> list[Piece]:
        return [
            p for p in self._board.pieces if p.diameter_mm and not p.samples and p.kind not in self._learnt
        ]

    def _finders_of(self, kinds: frozenset[str] | None) -> list[Finder]:
        if kinds not in self._finders:
            by_shape: dict[Shape, list[Look]] = {}
            for look in (*self._taught, *self._learnt.values()):
                if kinds is None or look.kind in kinds:
                    by_shape.setdefault(look.shape, []).append(look)
            finders: list[Finder] = [TaughtFinder(looks) for looks in by_shape.values()]
            finders += [
                DiscFinder(p.kind, Shape.of(p)) for p in self._untaught() if kinds is None or p.kind in kinds
            ]
            if self._pip_kinds and (kinds is None or kinds.issuperset(self._pip_kinds)):
                finders.append(PipFinder(self._pip_kinds))
            self._finders[kinds] = finders
        return self._finders[kinds]

    def _learn_samples(self) -> list[Look]:
        samples = [(piece, sample) for piece in self._board.pieces for sample in piece.samples]
        looks = []
        for file in dict.fromkeys(sample.file for _, sample in samples):
            picture = self._sample_picture(file)
            for piece, sample in (pair for pair in samples if pair[1].file == file):
                looks.append(self._learn_sample(piece, sample.at_px, picture))
        return looks

    def _sample_picture(self, file: str) -> Picture:
        path = self._board.path.parent / file
        pixels = read_picture(path)
        view = self._locator.locate(pixels, thorough=True) or self._locator.unmoved(pixels)
        if not view:
            raise InputError(Message("sample_without_board", "does not show the board"), path)
        return self._backdrop.picture(pixels, view)

    def _learn_sample(self, piece: Piece, at_px: Point, picture: Picture) -> Look:
        if not picture.view.shows(np.array(at_px)):
            cause = Message("sample_off_picture", "has a sample outside its picture")
            raise InputError(cause, self._board.path, piece.kind)
        shape = Shape.of(piece)
        x, y = picture.view.to_mm(at_px, shape.height_mm).tolist()
        return learn(piece.kind, shape, picture, (x, y))
