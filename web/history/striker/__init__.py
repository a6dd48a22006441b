"""Card Striker's figures, and its board in a clip."""

from math import dist
from typing import ClassVar

from referee.geometry import SIDES, Box, Point, Side, other
from referee.messages import Message
from referee.striker.layout import StrikerLayout
from web.history.drawing import BallMove, Drawing, PaintedDisc, grown
from web.history.story import StandingPlay, Story
from web.kit import palette

CARDS = {
    "dribble": Message("dribble", "Dribble"),
    "super_dribble": Message("super_dribble", "Super dribble"),
    "pass": Message("pass", "Pass"),
    "super_pass": Message("super_pass", "Super pass"),
    "feint": Message("feint", "Feint"),
}
SHOT = Message("shot", "Shoot!")
LONG_SHOT = Message("long_shot", "Long shot")


class StrikerStory(Story):
    routine_calls: ClassVar = (*Story.routine_calls, "feint", "refill")
    habit_title: ClassVar = Message("favourite_cards", "Favourite cards")
    habit_labels: ClassVar = tuple(CARDS.values())
    layout: StrikerLayout

    def move(self, play: StandingPlay) -> BallMove | None:
        if self.is_shot(play):
            return self._shot(play)
        if play.action["do"] != "ball" or play.action["to"] == play.before["ball"]:
            return None
        from_mm, to_mm = (self.layout.square(each).at_mm for each in (play.before["ball"], play.action["to"]))
        return BallMove(from_mm, to_mm, 0.7 * self._radius_mm, CARDS.get(play.before["card"]))

    def is_shot(self, play: StandingPlay) -> bool:
        return bool(play.action["do"] == "shoot")

    def habit(self, play: StandingPlay, side: Side) -> int | None:
        return list(CARDS).index(play.action[side]) if play.action["do"] == "cards" else None

    def view_mm(self) -> Box:
        return grown(self._field_mm(), self._radius_mm / 2)

    def draw_board(self, drawing: Drawing) -> None:
        layout, radius_mm = self.layout, self._radius_mm
        drawing.grass(self._field_mm())
        for side in SIDES:
            for long in (True, False):
                for at_mm in layout.goals_mm[side].zones(long).values():
                    drawing.disc(at_mm, 0.8 * radius_mm, palette.tint(palette.GREEN, 0.6), palette.TEAM[side])
        for lines, colour in ((layout.dribble_lines, palette.ORANGE), (layout.pass_lines, palette.PURPLE)):
            for start, end in lines:
                drawing.line(layout.square(start).at_mm, layout.square(end).at_mm, colour, 3)
        for square in layout.squares:
            paint = next((palette.TEAM[side] for side in SIDES if square.role(side)), palette.GREEN)
            drawing.disc(square.at_mm, radius_mm, palette.tint(paint, 0.45))

    def _shot(self, play: StandingPlay) -> BallMove:
        long, defender = play.before["awaiting"] == "long_shot", other(play.attacker)
        zones = self.layout.goals_mm[defender].zones(long)
        penalty = self.in_tie_break(play)
        from_mm = (
            self._penalty_mm(play.attacker) if penalty else self.layout.square(play.before["ball"]).at_mm
        )
        colour = palette.TEAM[defender]
        keepers = [PaintedDisc(zones[zone], 0.9 * self._radius_mm, colour) for zone in play.action["keepers"]]
        caption = LONG_SHOT if long else SHOT
        return BallMove(from_mm, zones[play.action["aim"]], 0.7 * self._radius_mm, caption, keepers)

    def _penalty_mm(self, attacker: Side) -> Point:
        """The game has no penalty spot, so a penalty is drawn from the square nearest to the goal."""
        goal_mm = self.layout.goals_mm[other(attacker)].centre
        return min((square.at_mm for square in self.layout.squares), key=lambda at_mm: dist(at_mm, goal_mm))

    def _field_mm(self) -> Box:
        places = [square.at_mm for square in self.layout.squares]
        places += [at_mm for side in SIDES for _, at_mm in self.layout.goals_mm[side] if at_mm]
        xs, ys = zip(*places, strict=True)
        return grown((min(xs), min(ys), max(xs), max(ys)), 1.3 * self._radius_mm)

    @property
    def _radius_mm(self) -> float:
        return self.layout.square_diameter_mm / 2
