"""Players of Billon: they aim at a hole, and miss as people do."""

from math import dist
from random import Random

from referee.billon.rules import Billon
from referee.geometry import SIDES, Point, inside, other
from touchline.simulator.billon.tabletop import BillonTable
from touchline.simulator.handling import heading
from touchline.simulator.players import Players
from touchline.simulator.tracks import ahead, between

SHORTEST_FLICK_MM = 10
LEAVES_THE_DIE_ON_THE_PITCH = 0.3
SHOOTS_WHEN_ABLE = 0.7
MISS_MM = 14
MISS_ALONG, MISS_ACROSS = 0.12, 0.07
"""A flick's standard deviation is MISS_MM, plus these shares of its length."""
OBSTACLE_MM = 28
"""Pieces do not collide, so a flick that would pass this close to another is drawn again."""
TRIES = 200


class BillonPlayers(Players[BillonTable]):
    def __init__(self, table: BillonTable, rough: bool = False) -> None:
        super().__init__(table, rough)
        self._shoves = Random(f"shoving {table.stage.conditions.seed}")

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
        if self.happens("die thrown out of the picture", 0.015):
            table.lose_die()
            self.react()
        table.roll(self.draw.choice(table.colours))
        if self.happens("die fiddled with", 0.05):
            table.wait(self.draw.uniform(0.5, 1))
            table.fiddle(self.draw.choice(table.colours))
        on_the_pitch = table.die and inside(table.die.last.at_mm, table.layout.pitch_mm)
        if on_the_pitch and self.draw.random() > LEAVES_THE_DIE_ON_THE_PITCH:
            table.wait(self.draw.uniform(0.4, 1))
            table.clear_die()

    def _put_back(self) -> None:
        self.react()
        self.table.tidy()

    def _flick(self) -> None:
        table, draw = self.table, self.draw
        for cheat, chance in ((table.carry, draw), (table.push, draw), (table.shove, self._shoves)):
            if self.happens(cheat.__name__, 0.015, chance):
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
        rules = self.table.match.rules
        assert isinstance(rules, Billon)
        holes = [hole.at_mm for hole in rules.holes_that_count(state) if not hole.holds(from_mm)]
        may_shoot = rules.may_shoot(state)
        if state.period != "play" or (may_shoot and (not holes or self.draw.random() < SHOOTS_WHEN_ABLE)):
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
            if self._is_possible(from_mm, to_mm):
                break
        return to_mm

    def _is_possible(self, from_mm: Point, to_mm: Point) -> bool:
        others = [thing.last.at_mm for thing in (*self.strays, self.table.die) if thing]
        path = [between(from_mm, to_mm, n / 20) for n in range(2, 21)]
        clear = all(dist(at, obstacle) > OBSTACLE_MM for at in path for obstacle in others)
        return clear and dist(from_mm, to_mm) >= SHORTEST_FLICK_MM
