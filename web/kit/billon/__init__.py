"""The printed Billon."""

from functools import partial

from referee.billon.layout import BillonLayout
from referee.board import Board
from web.kit.billon import pieces
from web.kit.billon.board import draw_board, draw_face
from web.kit.billon.rule_sheet import ASSEMBLY, RULE_SHEET
from web.kit.design import Cuttings, Design, Drawing
from web.kit.pen import Pen


class BillonDesign(Design):
    rule_sheet = RULE_SHEET
    assembly = ASSEMBLY
    seams_mm = (103, 289)
    """Between each end's two spots. The middle sheet lies on top, so a shot drops off its edge."""

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        assert isinstance(board.layout, BillonLayout)
        self.layout = board.layout

    def draw_artwork(self, pen: Pen) -> None:
        draw_board(pen, self.layout)

    def faces(self) -> dict[str, list[Drawing]]:
        faces: dict[str, list[Drawing]] = {
            f"die:{name}": [partial(draw_face, at=(0, 0), side_mm=pieces.DIE_MM, colour_name=name)]
            for name in self.layout.die
        }
        faces["puck"] = [partial(pieces.draw_puck, colour=colour) for colour in pieces.PUCK_COLOURS]
        return faces

    def cuttings(self) -> list[Cuttings]:
        return [pieces.cuttings(self.layout.die)]
