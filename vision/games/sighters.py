"""A Sighter that also knows the pieces which a game recognises without samples."""

from collections.abc import Callable, Sequence

from referee.board import Board
from vision.games.billon.pips import pip_detectors
from vision.locating import Locator
from vision.sighting import Detector, Sighter

DETECTORS: dict[str, Callable[[Board], Sequence[Detector]]] = {"billon": pip_detectors}


def sighter_for(board: Board, locator: Locator) -> Sighter:
    detectors = DETECTORS.get(str(board.game))
    return Sighter(board, locator, detectors(board) if detectors else ())
