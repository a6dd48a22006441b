"""The games that can be printed."""

from referee.board import load_board
from vision.kit.billon import BillonDesign
from vision.kit.design import Design
from vision.kit.striker import StrikerDesign

DESIGNS: dict[str, type[Design]] = {"billon": BillonDesign, "striker": StrikerDesign}


def design_of(game: str) -> Design:
    return DESIGNS[game](load_board(game))
