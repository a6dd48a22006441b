"""Players of Billon: they aim at a hole, and miss as people do."""

from math import dist

from referee.geometry import SIDES, Point, inside, other
from touchline.simulator.billon.tabletop import BillonTabletop
from touchline.simulator.handling import heading
from touchline.simulator.players import Players
from touchline.simulator.tracks import ahead, between

CALM_MARGIN_MM = 3
"""A calm flick stops at least this far from every rim and line, since a closer one is rightly a question."""
SHORTEST_FLICK_MM = 15
SHOOTS_WHEN_ABLE = 0.7
MISS_MM = 14
MISS_ALONG, MISS_ACROSS = 0.12, 0.07
"""A flick's standard deviation is MISS_MM, plus these shares of its length."""
OBSTACLE_MM = 28
"""Pieces do not collide, so a flick that would pass this close to another is drawn again."""
TRIES = 200


class BillonPlayers(Players[BillonTabletop]):
    def __init__(self, table: BillonTabletop, rough: bool = False) -> None:
        super().__init__(table, rough)
        self.margin_mm: float = 0 if rough else CALM_MARGIN_MM

    def _keep_clear(self) -> list[Point]:
        layout = self.table.layout
        spots = [
            at for side in SIDES for at in (layout.ends[side].six_metre_mm, layout.ends[side].penalty_mm)
        ]
        if tray := layout.die_tray_mm:
            spots += [between(tray[:2], tray[2:], share) for share in (0.2, 0.5, 0.8)]
        return [layout.centre_mm, self.table.ball_place(), *spots]

    def _play(self) -> None:
        table = self.table
        table.tidy()
        if table.match.state.awaiting == "start":
            table.wait(1.5)
            table.record({"do": "start", "team": "home"}, table.t, tapped=True)
            table.wait(0.5)
        elif table.match.state.awaiting == "roll":
            self._roll()
        else:
            self._flick()

    def _roll(self) -> None:
        table = self.table
        if self.happens("flick before the roll", 0.02):
            table.flick(self._where_it_stops(table.ball.last.at_mm))
            self._put_back()
        table.roll(self.draw.choice(table.colours))
        if self.happens("die fiddled with", 0.05):
            table.wait(self.draw.uniform(0.5, 1))
            table.fiddle(self.draw.choice(table.colours))

    def _put_back(self) -> None:
        self.react()
        self.table.tidy()

    def _flick(self) -> None:
        table, draw = self.table, self.draw
        for cheat in (table.carry, table.push):
            if self.happens(cheat.__name__, 0.015):
                cheat(table.near(self._target(table.ball.last.at_mm), 10))
                self._put_back()
        to_mm = self._where_it_stops(table.ball.last.at_mm)
        on_pitch = inside(to_mm, table.layout.pitch_mm)
        after = table.match.play({"do": "flick", "rest_mm": list(to_mm)})
        calls = {call.call for call in after.calls}
        if self.happens("blast", 0.02):
            table.blast(to_mm)
        elif "goal" in calls and self.happens("snatch", 0.25):
            table.flick(to_mm, snatch_after_s=draw.uniform(0, 0.6))
        elif "flick_spent" in calls and self.happens("double flick", 0.15):
            table.double_flick(to_mm, self._where_it_stops(to_mm))
        elif on_pitch and self.happens("stop hidden", 0.04):
            table.flick(to_mm, hidden_s=draw.uniform(0.5, 2))
        else:
            table.flick(to_mm)

    def _target(self, from_mm: Point) -> Point:
        layout, state = self.table.layout, self.table.match.state
        end = layout.ends[other(state.attacker)]
        in_their_half = (state.ball[0] - layout.centre_mm[0]) * (end.goal_mm[0] - layout.centre_mm[0]) > 0
        holes = [
            hole.at_mm for hole in layout.holes if hole.colour == state.colour and not hole.holds(from_mm)
        ]
        if state.period != "play" or (in_their_half and (not holes or self.draw.random() < SHOOTS_WHEN_ABLE)):
            return end.goal_mm
        return min(holes, key=lambda at: dist(at, from_mm) + dist(at, end.goal_mm), default=end.penalty_mm)

    def _where_it_stops(self, from_mm: Point) -> Point:
        """An obstacle in the way makes the player aim wider and wider."""
        target = self._target(from_mm)
        way_deg, length_mm = heading(from_mm, target), dist(from_mm, target)
        for attempt in range(TRIES):
            miss_mm = MISS_MM + attempt // 10 * 5
            along = ahead(target, way_deg, self.draw.gauss(0, miss_mm + MISS_ALONG * length_mm))
            to_mm = ahead(along, way_deg + 90, self.draw.gauss(0, miss_mm + MISS_ACROSS * length_mm))
            if self._is_possible(from_mm, to_mm) and self._from_a_line_mm(to_mm) >= self.margin_mm:
                break
        return to_mm

    def _is_possible(self, from_mm: Point, to_mm: Point) -> bool:
        others = [thing.last.at_mm for thing in (*self.strays, self.table.die) if thing]
        path = [between(from_mm, to_mm, n / 20) for n in range(2, 21)]
        clear = all(dist(at, obstacle) > OBSTACLE_MM for at in path for obstacle in others)
        return clear and dist(from_mm, to_mm) >= SHORTEST_FLICK_MM

    def _from_a_line_mm(self, at_mm: Point) -> float:
        """To the nearest rim, edge of the pitch, or the halfway line."""
        layout, (x, y) = self.table.layout, at_mm
        left, top, right, bottom = layout.pitch_mm
        holes = (*layout.holes, *(layout.ends[side].goal for side in SIDES))
        rims = (dist(at_mm, hole.at_mm) - hole.diameter_mm / 2 for hole in holes)
        return min(map(abs, (*rims, x - left, x - right, x - layout.centre_mm[0], y - top, y - bottom)))
