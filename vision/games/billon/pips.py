"""Reading an ordinary die of any colour, without samples: pips that make a face, on a square to suit them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import pi
from typing import NamedTuple

import cv2
import numpy as np

from referee.board import Board
from referee.geometry import Box, box_round
from vision.games.billon.pip_faces import SIZES, SPREADS, PipFace, faces_in, is_plain_between
from vision.games.billon.sides import BROAD_SIDE
from vision.locating.view import Array
from vision.sighting import outlines
from vision.sighting.candidates import LEAST_CLEAR, Candidate
from vision.sighting.edges import Edges, outline_kernel
from vision.sighting.shapes import HALF_WIDTH_PX, Shape, WindowPose
from vision.sighting.windows import BLACK_LEVEL, LitPicture, Window, soften

DIE = Shape(False, (15.0, 15.0), 16.0)
DISC_SIZES = (0.68, *SIZES, 1.6, 1.75, 1.9, 2.1)
OFF_CENTRE_MM = 4.5
"""The sizes of coins and buttons, and how far from their middle a hole may be."""
LEAST_SQUARE = (0.36, 0.3, 0.15, 0.2, 0.1, 0.1)
"""For each number, the share of a square outline that must show. Coins and buttons have holes."""
ROUNDER, ROUND = 1.35, 0.6
"""Pips lie on a disc, not a die, if a circle shows this much better than a square, and at least this well."""
FACES_APART = 4.8
"""In pip spacings: the middles of a cube's top and of its side show nearer together than this."""
WIDEST_PIP_PX = 13
"""The large one of a Japanese die."""
LIKE_A_FACE, LIKE_A_FACE_BY_MARKS = 0.76, 0.92
"""The least correlation in even light, and among small marks alone, where print has reached 0.91."""
CONFIDENCE = 0.65
"""For each unit of merit. It leaves pips less sure than a face that matches a sample."""
PROOF = 1.02
"""A face of this merit stands whatever is round it. Beside the board, the table may look like a hand."""


class _Reading(NamedTuple):
    face: PipFace
    window: Window
    colours: Sequence[Array]
    """Pictures of that window. In one of them, the face has to be plain between its pips."""


def pip_detectors(board: Board) -> list["PipDetector"]:
    colours = getattr(board.layout, "pips", None)
    return [PipDetector([f"die:{colour}" for colour in colours])] if colours else []


class PipDetector:
    shape = DIE

    def __init__(self, kinds: Sequence[str]) -> None:
        """`kinds` are what to call the faces 1 to 6."""
        self.kinds = kinds
        self._squares = {(s, n): outline_kernel(DIE, s, n * pi / 24) for s in SIZES for n in range(12)}

    def candidates(self, picture: LitPicture, centres_mm: Box) -> Iterator[Candidate]:
        window = picture.window(DIE, centres_mm, slack=1.2)
        readings = _in_even_light(window)
        if relit := window.across_a_sunbeam():
            readings += _by_marks_alone(relit)
        taken: dict[PipFace, Candidate] = {}
        for reading in sorted(readings, key=lambda reading: -reading.face.merit):
            if any(other.has_a_pip_of(reading.face) for other in taken):
                continue
            is_on_a_cube = any(_may_be_on_top(window, reading.face, side) for side in taken)
            if die := self._outlined(reading, is_on_a_cube):
                taken[reading.face] = die
        return (
            die for face, die in taken.items() if not any(_may_be_on_top(window, top, face) for top in taken)
        )

    def _outlined(self, reading: _Reading, is_on_a_cube: bool) -> Candidate | None:
        """The die, if the pips lie on a square to suit them or on a cube. A one shows no size or angle."""
        face, window, colours = reading
        spread = abs(face.spacing) / HALF_WIDTH_PX
        sizes = [size for size in SIZES if face.number == 1 or SPREADS[0] <= spread / size <= SPREADS[1]]
        if not sizes:
            return None
        steps = range(0, 12, 2) if face.number == 1 else [round(np.angle(face.spacing) / (pi / 24)) % 12]
        x, y = window.to_mm(np.array([face.middle.real, face.middle.imag])).tolist()
        edges = Edges(window, (x, y, x, y), max(SIZES))
        square, size, angle = max(
            (float(edges.scores_of(self._squares[s, n]).item()), s, n * pi / 24) for s in sizes for n in steps
        )
        if square < LEAST_SQUARE[face.number - 1] and not is_on_a_cube:
            return None
        pose = WindowPose(face.middle.real, face.middle.imag, angle)
        if not any(is_plain_between(picture, face, size) for picture in colours):
            return None
        if face.number in (1, 2, 4) and not is_on_a_cube:
            nearby_mm = box_round((x, y), OFF_CENTRE_MM)
            discs = Edges(replace(window, shape=replace(DIE, is_disc=True)), nearby_mm, max(DISC_SIZES))
            # The top of a rounded die is a disc too, but one that hugs its pips.
            wide = (s for s in DISC_SIZES if face.number == 1 or s > min(spread / SPREADS[0], max(SIZES)))
            if max(float(discs.scores(size).max()) for size in wide) > max(ROUNDER * square, ROUND):
                return None
        outline, kind = outlines.trace(window, pose, size), self.kinds[face.number - 1]
        confidence, least_clear = CONFIDENCE * face.merit, 0 if face.merit > PROOF else LEAST_CLEAR
        return Candidate(
            kind,
            window,
            pose,
            confidence,
            outline=outline,
            outlined=0,
            least_edged=0,
            least_clear=least_clear,
        )


def _in_even_light(window: Window) -> list[_Reading]:
    """The light is known on the table and not on a die's top, which may be plainer in the raw picture."""
    faces = faces_in(_grey(window.seen), _grey(window.empty), (1, -1), LIKE_A_FACE)
    return [_Reading(face, window, (window.seen, window.raw)) for face in faces]


def _by_marks_alone(window: Window) -> list[_Reading]:
    """This needs no light, whose edge may hide half a six and leave a three.

    It is no way to read every die, as the edge between a cube's top and its side is lost too.
    """
    readings, pictures = [], (soften(window.raw), window.empty)
    for sign in (1, -1):
        seen, printed = (_marks(each, sign) for each in pictures)
        faces = faces_in(_grey(seen), _grey(printed), (sign,), LIKE_A_FACE_BY_MARKS)
        readings += [_Reading(face, window, (seen,)) for face in faces]
    return readings


def _marks(picture: Array, sign: int) -> Array:
    """By how many percent each pixel is lighter (+1) or darker (-1) than the ground that it lies on."""
    levels = cv2.convertScaleAbs(picture)
    way = cv2.MORPH_OPEN if sign > 0 else cv2.MORPH_CLOSE
    ground = cv2.morphologyEx(levels, way, np.ones((WIDEST_PIP_PX,) * 2, np.uint8))
    return 100 * cv2.log((levels + np.float32(BLACK_LEVEL)) / (ground + np.float32(BLACK_LEVEL)))


def _grey(picture: Array) -> Array:
    return cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)


def _may_be_on_top(window: Window, face: PipFace, side: PipFace) -> bool:
    """Whether `face` lies where the top would, if the other were a side that a slanting camera sees."""
    at_mm = window.to_mm(np.array([side.middle.real, side.middle.imag]))
    lean = complex(*(window.view.behind(at_mm, DIE.height_mm) - at_mm)) / DIE.height_mm
    apart = (face.middle - side.middle) / max(abs(side.spacing), abs(face.spacing))
    # A row of pips is a three on a narrower side than would pass for a whole face.
    is_beyond = (apart * lean.conjugate()).real > BROAD_SIDE / 2 * abs(apart)
    return bool(is_beyond and abs(apart) < FACES_APART and face.correlation > side.correlation)
