"""The printed Card Striker."""

from functools import partial

from referee.board import Board
from referee.geometry import SIDES
from referee.striker.layout import StrikerLayout
from web.kit.design import Cuttings, Design, Drawing, SetUp
from web.kit.pen import Pen
from web.kit.striker import cards, chips
from web.kit.striker.board import draw_pitch
from web.kit.striker.cuttings import cuttings
from web.kit.striker.rule_sheet import ASSEMBLY, RULE_SHEET, SET_UP
from web.kit.striker.set_up import draw_set_up
from web.kit.striker.surround import draw_surround


class StrikerDesign(Design):
    assembly = ASSEMBLY
    rule_sheet = RULE_SHEET
    seams_mm = (196,)

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        assert isinstance(board.layout, StrikerLayout)
        self.layout = board.layout

    def set_up(self) -> SetUp:
        return SetUp(partial(draw_set_up, design=self, layout=self.layout), SET_UP)

    def draw_artwork(self, pen: Pen) -> None:
        draw_pitch(pen, self.layout)
        draw_surround(pen, self.layout)

    def faces(self) -> dict[str, list[Drawing]]:
        faces = dict(chips.FACES)
        faces["card:super_shot"] = [cards.super_shot]
        faces["card:back"] = [cards.back]
        for card in self.layout.deck:
            steps = self.layout.steps.get(card)
            faces[f"card:{card}"] = [
                partial(cards.play_card, card=card, side=side, steps=steps) for side in SIDES
            ]
        for zone in self.layout.goals_mm.home.zones(long=False):
            faces[f"card:{zone}"] = [partial(cards.shot_card, zone=zone)]
        return faces

    def cuttings(self) -> list[Cuttings]:
        return cuttings(self.layout)
