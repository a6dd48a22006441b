"""Rough views from ArUco markers."""

from collections.abc import Iterator

import cv2
import numpy as np

from referee.board import Board
from referee.inputs import InputError
from referee.messages import Message
from vision.locating.lens import view_of_points
from vision.locating.view import Array, View, corners_of

COMMON_DICTIONARIES = ("DICT_4X4_250", "DICT_5X5_250", "DICT_6X6_250", "DICT_APRILTAG_36h11")
"""Looked for in the photo of a taught board that lists no markers."""
LEAST_UNLISTED = 3
"""Fewer than this in a photo are taken to be chance patterns."""
WORKING_PX = 1280


def find_markers(grey: Array, dictionary: str, thorough: bool = False) -> dict[int, Array]:
    """The four corners of each marker, by id. A thorough search adds other scales and evened contrast."""
    settings = cv2.aruco.DetectorParameters()
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    detector = cv2.aruco.ArucoDetector(
        cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, dictionary)), settings
    )
    usual = min(1, WORKING_PX / max(grey.shape))
    found: dict[int, Array] = {}
    for scale in (usual, usual / 2, usual * 1.5) if thorough else (usual,):
        method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
        scaled = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=method)
        if scale > usual:
            scaled = cv2.createCLAHE(3.0).apply(scaled)
        corners, ids, _ = detector.detectMarkers(scaled)
        for quad, number in zip(corners, np.ravel(ids) if len(corners) else (), strict=True):
            found.setdefault(int(number), (quad.reshape(4, 2) + 0.5) / scale - 0.5)
    return found


class MarkerFinder:
    """Knows the markers that a board lists, or else any that its photo shows."""

    def __init__(self, board: Board, grey: Array, view: View) -> None:
        self._size_mm = board.size_mm
        self.listed = bool(board.markers)
        self._dictionary = _dictionary_of(board)
        square = corners_of((-0.5, -0.5, 0.5, 0.5))
        self._corners_mm = {marker.id: square * marker.size_mm + marker.at_mm for marker in board.markers}
        for dictionary in () if board.markers else COMMON_DICTIONARIES:
            found = find_markers(grey, dictionary, thorough=dictionary == COMMON_DICTIONARIES[0])
            if len(found) >= LEAST_UNLISTED:
                self._dictionary = dictionary
                self._corners_mm = {number: view.to_mm(quad) for number, quad in found.items()}
                break

    def views(self, grey: Array, thorough: bool) -> Iterator[tuple[View, int]]:
        """A view, if there is one, with the number of markers that agree on it."""
        if not self._corners_mm:
            return
        found = find_markers(grey, self._dictionary, thorough)
        if not (known := [number for number in found if number in self._corners_mm]):
            return
        on_board = np.vstack([self._corners_mm[number] for number in known])
        in_picture = np.vstack([found[number] for number in known])
        if fit := view_of_points(on_board, in_picture, self._size_mm, (grey.shape[1], grey.shape[0])):
            view, agreed = fit
            yield view, int(agreed.reshape(-1, 4).all(1).sum())


def _dictionary_of(board: Board) -> str:
    names = {name.upper(): name for name in dir(cv2.aruco) if name.startswith("DICT_")}
    if name := names.get(board.marker_dictionary.strip().upper()):
        return name
    cause = Message("unknown_dictionary", "is not an ArUco dictionary, such as DICT_4X4_50")
    raise InputError(cause, board.path, "marker_dictionary")
