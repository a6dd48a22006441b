"""Billon's figures, and its board in a clip."""

from math import dist
from typing import ClassVar

from referee.billon.layout import BillonLayout
from referee.billon.rulebook import colour_name
from referee.geometry import SIDES, Box, Side, other
from referee.messages import Message
from web.history.drawing import BallMove, Drawing, grown
from web.history.story import StandingPlay, Story
from web.kit import palette

BAR_CM = 5
BARS = 5
PAINTS = {
    "red": palette.RED,
    "blue": palette.BLUE,
    "yellow": palette.YELLOW,
    "purple": palette.PURPLE,
    "black": palette.INK,
    "green": palette.shade(palette.GREEN, 0.75),
    "white": palette.WHITE,
    "orange": palette.ORANGE,
    "pink": palette.PINK,
    "brown": palette.shade(palette.ORANGE, 0.45),
    "grey": palette.GREY,
}


class BillonStory(Story):
    routine_calls: ClassVar = (*Story.routine_calls, "flick_spent")
    turnovers_title: ClassVar = Message("pucks_won", "Puck won")
    habit_title: ClassVar = Message("flick_lengths", "Flick lengths")
    habit_labels: ClassVar = (
        *(
            Message("cm_range", "%(least)s–%(most)s cm", {"least": n * BAR_CM, "most": (n + 1) * BAR_CM})
            for n in range(BARS - 1)
        ),
        Message("cm_or_more", "%(least)s cm or more", {"least": (BARS - 1) * BAR_CM}),
    )
    layout: BillonLayout

    def in_tie_break(self, play: StandingPlay) -> bool:
        return bool(play.before["period"] in ("shootout", "golden_goal"))

    def move(self, play: StandingPlay) -> BallMove | None:
        if play.action["do"] != "flick":
            return None
        to_mm = play.action.get("rest_mm") or play.action["out_mm"]
        colour = play.before["colour"]
        rolled = Message("die_shows", "Die: %(colour)s", {"colour": colour_name(colour)}) if colour else None
        return BallMove(tuple(play.before["ball"]), tuple(to_mm), 1.2 * self._unit_mm, rolled)

    def is_shot(self, play: StandingPlay) -> bool:
        """Nobody says that a flick is a shot, so one counts if it ends near the goal and in no hole."""
        move, goal = self.move(play), self.layout.ends[other(play.attacker)].goal
        near = move is not None and dist(move.to_mm, goal.at_mm) < goal.diameter_mm
        return near and not play.made("success", play.attacker)

    def habit(self, play: StandingPlay, side: Side) -> int | None:
        """A flick that went out is measured to where it crossed the line."""
        move = self.move(play) if play.attacker == side else None
        return min(int(dist(move.from_mm, move.to_mm) / 10 / BAR_CM), BARS - 1) if move else None

    def view_mm(self) -> Box:
        return grown(self.layout.pitch_mm, 1.5 * self._unit_mm)

    def draw_board(self, drawing: Drawing) -> None:
        left, _, right, _ = self.layout.pitch_mm
        drawing.grass(self.layout.pitch_mm, self.layout.centre_mm)
        for side, line_mm, outwards in zip(SIDES, (left, right), (-1, 1), strict=True):
            end = self.layout.ends[side]
            y, half_mm = end.goal_mm[1], 0.8 * end.goal_diameter_mm
            net_mm = (line_mm, y - half_mm, line_mm + outwards * self._unit_mm, y + half_mm)
            drawing.box(net_mm, palette.TEAM[side])
            drawing.disc(end.penalty_mm, self._unit_mm / 5, palette.WHITE)
        for hole in (*self.layout.holes, *(self.layout.ends[side].goal for side in SIDES)):
            drawing.disc(hole.at_mm, hole.diameter_mm / 2, PAINTS.get(hole.colour, palette.SAND))

    @property
    def _unit_mm(self) -> float:
        """About a puck's radius, on a board of any size."""
        return (self.layout.pitch_mm[2] - self.layout.pitch_mm[0]) / 36
