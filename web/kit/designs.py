"""The games that can be printed."""

from referee.board import load_board
from web.kit.billon import BillonDesign
from web.kit.design import Design
from web.kit.striker import StrikerDesign

DESIGNS: dict[str, type[Design]] = {"billon": BillonDesign, "striker": StrikerDesign}


def design_of(game: str) -> Design:
    return DESIGNS[game](load_board(game))
