"""The picture of Card Striker's table before kick-off. Its numbers are the steps of `SET_UP`."""

from referee.geometry import SIDES, Point
from referee.striker.layout import StrikerLayout
from web.kit import players, stadium
from web.kit.design import Design
from web.kit.palette import GREY, TEAM, WHITE
from web.kit.pen import Pen
from web.kit.sheets import draw_number
from web.kit.striker.surround import BENCH_MM, STAR_REST_MM

SCALE = 0.3
SEAT_MM = 62
"""From the board's end to its player."""
SHARED_CARDS = ("left", "centre", "right", "super_shot")


def draw_set_up(pen: Pen, design: Design, layout: StrikerLayout) -> None:
    (width, height), faces = design.board.size_mm, design.faces()

    def put(kind: str, face: int, at: Point, turn: float = 0) -> None:
        with pen.at(at, turn=turn):
            faces[kind][face](pen)

    with pen.at((-SCALE * width / 2, -SCALE * (height + 72) / 2), SCALE):
        pen.box((0, 0, width, height), WHITE, GREY, 1)
        design.draw_artwork(pen)
        for n, side in enumerate(SIDES):
            x = (-SEAT_MM, width + SEAT_MM)[n]
            stadium.badge(pen, (x, 20), 15, side)
            players.footballer(pen, (x, 85), 80, players.CHEER, TEAM[side], n + 1, mirror=bool(n))
            for k, card in enumerate(layout.full_hand()):
                put(f"card:{card}", n, (x + 7 * (k - 3.5), 175 + abs(k - 3.5) * 2), 7 * (k - 3.5))
            draw_number(pen, (x, 232), 1, 18)
            for at in BENCH_MM[side]:
                put("keeper", 2 * n, at)
            draw_number(pen, (BENCH_MM[side][0][0] + 12, height + 14), 2, 18)
            if layout.score_track_mm:
                put(f"score:{side}", 0, layout.score_track_mm[side][0])
        put("time", 0, layout.time_track_mm[0])
        draw_number(pen, (-14, layout.time_track_mm[0][1]), 3, 18)
        put("star", 0, STAR_REST_MM)
        for k, card_name in enumerate(SHARED_CARDS):
            put(f"card:{card_name}", 0, (width / 2 + 48 * (k - 1.5), height + 38))
        draw_number(pen, (width / 2 + 110, height + 48), 4, 18)
        put("ball", 0, layout.square(layout.centre("home")).at_mm)
