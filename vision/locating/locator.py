"""Finding the board in a picture."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice, product

import cv2
import numpy as np

from referee.board import Board
from referee.geometry import Box
from referee.inputs import InputError
from referee.messages import Message
from vision.locating.aligning import Aligner, Fit, is_plausible
from vision.locating.features import FeatureFinder
from vision.locating.lens import view_of_photo
from vision.locating.markers import MarkerFinder
from vision.locating.sheets import SheetFinder
from vision.locating.view import Array, View
from vision.pictures import read_picture
from vision.reports import Image

FOUND = 0.3
"""The share of the board's detail that must be seen. The rest may be under hands, pieces or glare."""
ALIGNED = 0.85
"""With this much seen, a view needs only the finest correction."""
CERTAIN = 0.96
"""With this much seen, no other way round can fit better, and the search stops."""
FEATURELESS = 0.04
"""With detail on less than this share of it, a board cannot be located by its looks."""
PLAIN = 0.1
"""With bold detail on less than this share of it, a board that is not found is taken not to have moved."""
DOUBTFUL = 0.6
"""With less seen, a thorough search goes on looking for a better view."""
QUICK_SHEET_VIEWS = 4
JOSTLE = 0.03
"""A share of the board's length."""
MOST_JOSTLED = 8
SURE_MARKERS = 3
"""So many markers locate a board whatever else shows."""
SAME_SHAPE = 0.02
"""Pictures whose proportions differ by less than this share may be from one camera."""
CLEARLY_BETTER = 0.02
"""The likeness by which a view must beat an earlier one, so that ties go to an unmoved camera."""


class Locator:
    """Locates one board. It keeps nothing from one picture to the next, so threads may share it."""

    def __init__(self, board: Board) -> None:
        if not board.photo:
            raise InputError(Message("no_photo", "has no photo, so the camera cannot find it"), board.path)
        self.reference = read_picture(board.path.parent / board.photo.file)
        _require_outline(board, self.reference)
        self.reference_view = view_of_photo(self.reference, board.photo.corners_px, board.size_mm)
        grey = _grey(self.reference)
        self._aligner = Aligner(grey, self.reference_view)
        self._markers = MarkerFinder(board, grey, self.reference_view)
        self._features = FeatureFinder(grey, self.reference_view)
        self._sheets = SheetFinder(self.reference, self.reference_view)
        self.featureless = self._aligner.levels[-1].detailed_share < FEATURELESS

    def empty(self, px_per_mm: float, box_mm: Box | None = None) -> Image:
        """The empty board from straight above, on the grid of `View.rectify`."""
        return self.reference_view.rectify(self.reference, px_per_mm, box_mm)

    def locate(self, pixels: Image, thorough: bool = False) -> View | None:
        """The board, wherever it lies and even in a mirror. A thorough search tries much harder."""
        grey = _grey(pixels)
        if self.featureless:
            return self._by_markers(grey, thorough) or self._sheets.moved(pixels) or self.unmoved(grey)
        if view := self._by_markers(grey, False) or self._in_mirror(self._by_markers, grey, False):
            # A board's own markers tell which way round it is, however badly the rest of it fits.
            is_settled = view.agreement >= ALIGNED or (self._markers.listed and view.agreement < FOUND)
            return view if is_settled else self._right_way_round(grey, view)
        view = self._by_looks(pixels, thorough)
        if not view or view.agreement < DOUBTFUL:
            mirrored = self._in_mirror(self._by_looks, pixels, thorough)
            view = self._best(grey, filter(None, [view, mirrored])) if mirrored else view
        return self._right_way_round(grey, view) if view else self._probably_unmoved(grey)

    def _by_looks(self, pixels: Image, thorough: bool) -> View | None:
        grey = _grey(pixels)
        view = self._best(grey, self._guesses(grey))
        if thorough and not view:
            view = self._by_markers(grey, True)
        if thorough and (not view or view.agreement < DOUBTFUL):
            more = chain(self._features.views(grey, True), self._sheets.views(pixels))
            view = self._best(grey, chain(filter(None, [view]), more)) or view
        if not view and not thorough and not self._markers.listed:
            view = self._best(grey, islice(self._sheets.views(pixels), QUICK_SHEET_VIEWS))
        return view

    @staticmethod
    def _in_mirror(find: Callable[[Array, bool], View | None], picture: Array, thorough: bool) -> View | None:
        view = find(cv2.flip(picture, 1), thorough)
        return view and view.in_mirror()

    def _right_way_round(self, grey: Array, view: View) -> View:
        """A pitch is nearly its own mirror image, so a view that fits well may yet be the wrong way round."""
        aligner, best = self._aligner, self._aligner.measure(grey, view)
        to_beat = aligner.measure(grey, view, 1).likeness - CLEARLY_BETTER
        for across, down in (-1, 1), (1, -1), (-1, -1):
            rough = aligner.shift(grey, aligner.shift(grey, view.turned(across, down), 0).view, 1, steps=3)
            fit = self._align(grey, rough.view) if rough.likeness > to_beat else None
            if fit and fit.likeness > best.likeness + CLEARLY_BETTER:
                best = fit
        return best.view

    def refine(self, pixels: Image, view: View) -> View | None:
        """The board after a knock of a few millimetres, or None if it is no longer about there."""
        if (pixels.shape[1], pixels.shape[0]) != view.size_px:
            return None
        return view if self.featureless else self._best(_grey(pixels), [view])

    def unmoved(self, pixels: Array) -> View | None:
        """The view if the camera has not moved since the reference. None for a picture of another shape."""
        view, size_px = self.reference_view, (pixels.shape[1], pixels.shape[0])
        across, down = np.divide(size_px, view.size_px)
        if abs(across / down - 1) > SAME_SHAPE:
            return None
        scaling = np.array([[across, 0, (across - 1) / 2], [0, down, (down - 1) / 2], [0, 0, 1]])
        return replace(view, homography=scaling @ view.homography, size_px=size_px)

    def _by_markers(self, grey: Array, thorough: bool) -> View | None:
        for view, count in self._markers.views(grey, thorough):
            if refined := self._best(grey, [view]):
                return refined
            if thorough and is_plausible(view) and (refined := self._best(grey, self._jostled(grey, view))):
                return refined
            if count >= SURE_MARKERS and (self._markers.listed or self.featureless) and is_plausible(view):
                return self._aligner.measure(grey, view).view
        return None

    def _jostled(self, grey: Array, view: View) -> list[View]:
        """The likeliest views near one that is well out, as when markers lie loose beside the board."""
        size = np.array(view.size_mm)
        fits = []
        for zoom, across, down in product((-1, 0, 1), repeat=3):
            scale = 1 + 2 * JOSTLE * zoom
            shift = size * ((1 - scale) / 2 + JOSTLE * np.array([across, down]))
            moved = view.homography @ np.array([[scale, 0, shift[0]], [0, scale, shift[1]], [0, 0, 1]])
            fits.append(self._aligner.shift(grey, replace(view, homography=moved), 0))
        return [fit.view for fit in sorted(fits, key=lambda fit: -fit.likeness)[:MOST_JOSTLED]]

    def _guesses(self, grey: Array) -> Iterator[View]:
        yield from filter(None, [self.unmoved(grey)])
        for n, view in enumerate(self._features.views(grey, thorough=False)):
            yield view
            if not n:
                yield view.turned(-1, -1)

    def _probably_unmoved(self, grey: Array) -> View | None:
        """For a board with little to know it by, or a picture that is blurred or shows little of it."""
        view = self.unmoved(grey)
        if not view or self._aligner.levels[-1].bold_share < PLAIN:
            return view
        coarse, fine = (self._aligner.measure(grey, view, level).view for level in (1, 2))
        return fine if fine.agreement >= FOUND / 2 or coarse.agreement >= 1.5 * FOUND else None

    def _best(self, grey: Array, guesses: Iterable[View]) -> View | None:
        best: Fit | None = None
        for guess in filter(is_plausible, guesses):
            fit = self._align(grey, guess)
            if fit and (not best or fit.likeness > best.likeness + CLEARLY_BETTER):
                best = fit
                if fit.view.agreement >= CERTAIN:
                    break
        return best.view if best else None

    def _align(self, grey: Array, guess: View) -> Fit | None:
        aligner = self._aligner
        fit = aligner.measure(grey, guess, 1)
        if fit.view.agreement < ALIGNED:
            # The coarsest level reaches farthest, but a fine grid is lost on it and may be led astray.
            starts = (guess, aligner.shift(grey, guess, 0, steps=8).view)
            fit = max((aligner.shift(grey, start, 1) for start in starts), key=lambda fit: fit.likeness)
        if fit.view.agreement < FOUND / 2 and aligner.measure(grey, guess).view.agreement < FOUND / 2:
            return None
        is_flat = fit.view.agreement >= ALIGNED
        start, fit = fit.view, aligner.bend(grey, fit.view)
        if not is_flat and fit.view.agreement >= FOUND / 2:
            bowed = aligner.bend(grey, aligner.bow(grey, start).view)
            fit = bowed if bowed.likeness > fit.likeness + CLEARLY_BETTER else fit
        return fit if fit.view.agreement >= FOUND else None


def _grey(pixels: Image) -> Array:
    return cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)


def _require_outline(board: Board, photo: Image) -> None:
    assert board.photo
    view = View.from_corners(board.photo.corners_px, board.size_mm, (photo.shape[1], photo.shape[0]))
    if view.mirrored or not is_plausible(view) or not view.shows(view.to_px(np.divide(board.size_mm, 2))):
        cause = Message("bad_corners", "must go clockwise round the board in its photo")
        raise InputError(cause, board.path, "photo.corners_px")
