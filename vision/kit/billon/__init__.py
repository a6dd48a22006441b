"""The printed Billon."""

from functools import partial

from referee.billon.layout import BillonLayout
from referee.board import Board
from referee.messages import Message
from vision.kit.billon.board import draw_board, draw_face
from vision.kit.design import Design, Drawing
from vision.kit.pen import Pen


class BillonDesign(Design):
    def __init__(self, board: Board) -> None:
        super().__init__(board)
        assert isinstance(board.layout, BillonLayout)
        self.layout = board.layout

    def draw_board(self, pen: Pen) -> None:
        draw_board(pen, self.layout)

    def faces(self) -> dict[str, list[Drawing]]:
        return {
            f"die:{c}": [partial(draw_face, at=(0, 0), side_mm=20, colour_name=c)] for c in self.layout.die
        }
