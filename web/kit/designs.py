"""The games that can be printed."""

from referee.board import load_board
from web.kit.billon import BillonDesign
from web.kit.design import Design
from web.kit.palette import DEFAULT_INK
from web.kit.striker import StrikerDesign

DESIGNS: dict[str, type[Design]] = {"billon": BillonDesign, "striker": StrikerDesign}


def design_of(game: str, ink: str = DEFAULT_INK) -> Design:
    """Each ink has marker ids of its own, by which the camera knows what artwork to expect."""
    board = load_board(game)
    return DESIGNS[game](board if ink == DEFAULT_INK else board.editions()[ink])
