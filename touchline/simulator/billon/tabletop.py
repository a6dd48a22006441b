"""Scripts a game of Billon."""

from dataclasses import replace
from math import dist, inf, sqrt

from referee.billon.layout import BillonLayout
from referee.billon.rules import BillonState
from referee.board import Board
from referee.geometry import Box, Point, inside
from referee.match import Match
from touchline.simulator.billon.dice import pip_die, with_sides
from touchline.simulator.conditions import Conditions
from touchline.simulator.handling import HOVER_MM, heading, travel_s
from touchline.simulator.picture.pieces import Placement
from touchline.simulator.picture.sprites import Sprite
from touchline.simulator.stage import Hand, Thing
from touchline.simulator.tabletop import SimulatedTable
from touchline.simulator.tracks import ahead, between, sliding

FRICTION_MM_S2 = (1800, 3500)
"""From a smooth counter on varnish to a coin on paper."""
BLAST_MM = 1800
"""A puck that would slide this far leaves at about 3 m/s."""
FOLLOW_THROUGH_MM = 14
PUT_BACK_WITHIN_MM = 3
TUMBLES = 5
DIE_MARGIN_MM = 18
"""A die stops at least this far inside the picture, and a tidy one this far from the pitch."""
DIE_CLEARANCE_MM = 30
"""Pieces do not collide, so a die stops at least this far from any other."""
OFF_THE_BOARD_MM = 90
LOOSE_ON_THE_BOARD = 0.7
TRIES = 300


def crossing(start: Point, end: Point, pitch: Box) -> float:
    """The share of the way to `end`, which is off the pitch, at which the puck leaves it."""
    shares = [
        ((pitch[axis + 2] if end[axis] > start[axis] else pitch[axis]) - start[axis])
        / (end[axis] - start[axis])
        if end[axis] != start[axis]
        else inf
        for axis in (0, 1)
    ]
    return max(min(*shares, 1), 0)


def _grown(box: Box, by_mm: float) -> Box:
    return box[0] - by_mm, box[1] - by_mm, box[2] + by_mm, box[3] + by_mm


class BillonTable(SimulatedTable[BillonState]):
    def __init__(self, board: Board, conditions: Conditions, match: Match[BillonState]) -> None:
        super().__init__(board, conditions, match)
        self.layout: BillonLayout = match.rules.layout
        self._friction = self.draw.uniform(*FRICTION_MM_S2)
        self.ball = self.pieces["puck"] = self.lying(Placement(self.stage.sprite("puck"), self.ball_place()))
        self._faces = self._die_faces()
        self.die: Thing | None = None
        if self._faces:
            self.die = self.lying(self._landed(self.draw.choice(self._faces)[0], self._beside_the_pitch()))

    @classmethod
    def habits_on(cls, board: Board) -> frozenset[str]:
        """A taught puck is what it is, and pips need the board to map them to colours."""
        taught_puck = any(piece.kind == "puck" and piece.samples for piece in board.pieces)
        impossible = {"fan": True, "coin": taught_puck, "pips": not Match.on(board).rules.layout.pips}
        return super().habits_on(board) - {habit for habit in impossible if impossible[habit]}

    def _die_faces(self) -> list[tuple[str, Sprite]]:
        """None on a board where the camera sees no die: there the players roll by button."""
        layout = self.layout
        coloured = all(self.stage.artwork.piece(f"die:{colour}") for colour in layout.die)
        if layout.pips and ("pips" in self.habits or not coloured):
            return list(zip(layout.pips, with_sides(pip_die(self.draw)), strict=True))
        if coloured:
            faces = [self.stage.sprite(f"die:{colour}") for colour in layout.die]
            return list(zip(layout.die, with_sides(faces), strict=True))
        return []

    @property
    def colours(self) -> list[str]:
        """One for each face of the die in use."""
        return [colour for colour, _ in self._faces] or list(self.layout.die)

    def ball_place(self) -> Point:
        return self.match.state.ball

    def tidy(self) -> None:
        if not self.is_at(self.ball, self.ball_place(), PUT_BACK_WITHIN_MM + 1):
            self.put_back(self.near((0, 0), PUT_BACK_WITHIN_MM))

    def roll(self, colour: str, at_mm: Point | None = None) -> None:
        """The die is picked up, shaken in the fist and thrown, to `at_mm` if that is given."""
        action = {"do": "roll", "colour": colour}
        if self.die is None:
            self.record(action, self.t, tapped=True)
            self.wait(0.5)
            return
        at_mm = at_mm or (self._anywhere() if "loose" in self.habits else self._beside_the_pitch())
        self._throw(self._landed(colour, at_mm))
        self.record(action, self.t)

    def lose_die(self) -> None:
        """The die is thrown out of the picture. It is no roll."""
        if self.die:
            away = self.outside(self.layout.centre_mm, self.draw.uniform(0, 360), 120)
            self._throw(self._landed(self.draw.choice(self.colours), away))

    def clear_die(self) -> None:
        """Moves the die off the pitch, with the same face up. It is no roll."""
        if self.die:
            self.move(self.die, self._beside_the_pitch())

    def _throw(self, landed: Placement) -> None:
        assert self.die
        hand = self.reach(self.die.last.at_mm, lift_mm=self.die.last.top_mm)
        self.wait(0.1)
        start, fist = self.t, ahead(landed.at_mm, hand.last.heading_deg, self.draw.uniform(45, 110))
        self.move_hand(hand, fist, HOVER_MM)
        self.die.glide(start, self.t - start, at_mm=ahead(fist, hand.last.heading_deg, 60), lift_mm=15)
        self.die.set(self.t, replace(self.die.last, present=False))
        self.move_hand(hand, self.near(fist, 12), HOVER_MM, self.draw.uniform(0.15, 0.35))
        with self.meanwhile(0.1):
            self.withdraw(hand)
        self.stage.shake.touch(self.t + 0.1)
        self._tumble(fist, landed)

    def _tumble(self, start_mm: Point, landed: Placement) -> None:
        assert self.die
        faces = [self.draw.choice(self._faces)[1] for _ in range(TUMBLES)] + [landed.sprite]
        seconds, spin_deg = self.draw.uniform(0.35, 0.6), self.draw.uniform(-400, 400)

        def tumbling(share: float) -> Placement:
            gone = sliding(share)
            face, roll = divmod(min(gone * 1.1, 1) * TUMBLES, 1)
            at_mm, angle_deg = between(start_mm, landed.at_mm, gone), landed.angle_deg + spin_deg * (1 - gone)
            return Placement(faces[int(face)], at_mm, angle_deg, 25 * (1 - gone) ** 2, 1 - 0.3 * roll)

        self.die.follow(self.t, seconds, tumbling)
        self.wait(seconds)

    def _landed(self, colour: str, at_mm: Point) -> Placement:
        face = self.draw.choice([face for shows, face in self._faces if shows == colour])
        return Placement(face, at_mm, self.draw.uniform(0, 360))

    def _beside_the_pitch(self) -> Point:
        """In the tray of a board that has one."""
        if tray := self.layout.die_tray_mm:
            return self._free_place(_grown(tray, -0.7 * self._faces[0][1].size_mm[0]))
        board = 0, 0, *self.stage.board.size_mm
        return self._free_place(_grown(board, 2 * DIE_MARGIN_MM), _grown(self.layout.pitch_mm, DIE_MARGIN_MM))

    def _anywhere(self) -> Point:
        board = 0, 0, *self.stage.board.size_mm
        if self.draw.random() < LOOSE_ON_THE_BOARD:
            return self._free_place(board)
        return self._free_place(_grown(board, OFF_THE_BOARD_MM), board)

    def _free_place(self, within: Box, outside: Box = (0, 0, 0, 0)) -> Point:
        """In view and clear of other pieces; on the board, if the picture has no room outside `outside`."""
        others = [thing.last.at_mm for thing in self.stage.things if thing is not self.die]
        for attempt in range(2 * TRIES):
            at_mm = self.draw.uniform(within[0], within[2]), self.draw.uniform(within[1], within[3])
            allowed = attempt >= TRIES or not inside(at_mm, outside)
            clear = all(dist(at_mm, other) > DIE_CLEARANCE_MM for other in others)
            if allowed and clear and self.in_view(at_mm, DIE_MARGIN_MM):
                break
        return at_mm

    def fiddle(self, colour: str) -> None:
        """Fingers turn the die to another face where it lies. It is no roll."""
        if self.die:
            hand = self.reach(self.die.last.at_mm, lift_mm=self.die.last.top_mm)
            turned = self._landed(colour, self.die.last.at_mm)
            self.die.glide(self.t, 0.3, angle_deg=self.die.last.angle_deg + 50)
            self.die.set(self.t + 0.3, replace(self.die.last, sprite=turned.sprite))
            self.move_hand(hand, self.near(hand.last.at_mm, 5), hand.last.lift_mm, 0.5)
            self.withdraw(hand)

    def flick(self, to_mm: Point, snatch_after_s: float | None = None, hidden_s: float = 0) -> None:
        """The puck slides to `to_mm`, which may be off the pitch.

        It is snatched away `snatch_after_s` after it stops, or an arm hides its stop for `hidden_s`.
        """
        hand = self._take_aim(to_mm)
        stops_t = self._strike(hand, to_mm, hidden_s)
        if hidden_s or snatch_after_s is not None:
            self._meet(to_mm, stops_t, snatch_after_s, hidden_s)
        self.wait(self.draw.uniform(0.1, 0.35))
        self.withdraw(hand)
        self.t = max(self.t, stops_t, *(other.settles_t for other in self.stage.hands))

    def _meet(self, at_mm: Point, stops_t: float, snatch_after_s: float | None, hidden_s: float) -> None:
        """Another hand sets out so as to arrive with the puck."""
        early_s = 0.45
        with self.meanwhile(max(stops_t - early_s - self.t, 0)):
            if snatch_after_s is None:
                self.cover(at_mm, hidden_s)
                return
            self.wait(snatch_after_s)
            hand = self.reach(at_mm)
            self.t = max(self.t, stops_t + snatch_after_s)
            self.withdraw(hand, self.ball)

    def flick_out(self, crossing_mm: Point, beyond_mm: float = 30) -> None:
        self.flick(ahead(crossing_mm, heading(self.ball.last.at_mm, crossing_mm), beyond_mm))

    def blast(self, crossing_mm: Point) -> None:
        """Off the table, too fast for more than a blurred frame or two."""
        self.flick_out(crossing_mm, BLAST_MM)

    def double_flick(self, first_mm: Point, second_mm: Point) -> None:
        """The hand chases the puck, and flicks it again a quarter of a second after it stops."""
        hand = self._take_aim(first_mm)
        stops_t = self._strike(hand, first_mm)
        way_deg = heading(first_mm, second_mm)
        turn_deg = (way_deg - hand.last.heading_deg) % 360 - 180
        seconds = stops_t + 0.25 - self.t
        behind = self._behind(way_deg)
        hand.glide(self.t, seconds, at_mm=behind, heading_deg=hand.last.heading_deg + turn_deg * 0.7)
        self.wait(seconds)
        stops_t = self._strike(hand, second_mm)
        self.wait(0.15)
        self.withdraw(hand)
        self.t = max(self.t, stops_t)

    def carry(self, to_mm: Point) -> None:
        self.move(self.ball, to_mm)

    def push(self, to_mm: Point) -> None:
        """A finger on top of the puck slides it all the way."""
        self.move(self.ball, to_mm, slide=True)

    def shove(self, to_mm: Point) -> None:
        """A finger takes aim as for a flick, but stays behind the puck and pushes it all the way."""
        hand, start_mm = self._take_aim(to_mm), self.ball.last.at_mm
        way_deg, way_mm = heading(start_mm, to_mm), dist(start_mm, to_mm)
        rim_mm = ahead(start_mm, way_deg, -self.ball.last.sprite.size_mm[0] / 2)
        self.move_hand(hand, rim_mm, hand.last.lift_mm, 0.05)
        seconds = self.draw.uniform(1, 2) * travel_s(way_mm)
        self.ball.glide(self.t, seconds, at_mm=to_mm)
        self.move_hand(hand, ahead(rim_mm, way_deg, way_mm), hand.last.lift_mm, seconds)
        self.wait(self.draw.uniform(0.05, 0.2))
        self.withdraw(hand)

    def _behind(self, way_deg: float) -> Point:
        pose = self.ball.last
        return ahead(pose.at_mm, way_deg, -pose.sprite.size_mm[0] / 2 - self.draw.uniform(1, 8))

    def _take_aim(self, to_mm: Point) -> Hand:
        way_deg = heading(self.ball.last.at_mm, to_mm)
        from_deg = way_deg + 180 + self.draw.uniform(-35, 35)
        hand = self.reach(self._behind(way_deg), "point", from_deg=from_deg, lift_mm=5)
        self.wait(self.draw.uniform(0.15, 0.5))
        return hand

    def _strike(self, hand: Hand, to_mm: Point, hidden_s: float = 0) -> float:
        """Gives the time at which the puck stops."""
        start_mm, start_t = self.ball.last.at_mm, self.t + 0.015
        with self.meanwhile(self.draw.uniform(-0.1, 0.02) if "slip" in self.habits else 0):
            self.touch_table()
        seconds = sqrt(2 * dist(start_mm, to_mm) / self._friction)
        angle_deg = self.ball.last.angle_deg + self.draw.uniform(-120, 120)
        self.ball.glide(start_t, seconds, sliding, at_mm=to_mm, angle_deg=angle_deg)
        follow_mm = min(FOLLOW_THROUGH_MM, dist(start_mm, to_mm))
        self.move_hand(hand, ahead(hand.last.at_mm, heading(start_mm, to_mm), follow_mm), 10, 0.05)
        if inside(to_mm, self.layout.pitch_mm):
            self.record({"do": "flick", "rest_mm": list(to_mm)}, start_t + seconds, hidden_s)
        else:
            share = crossing(start_mm, to_mm, self.layout.pitch_mm)
            action = {"do": "flick", "out_mm": list(between(start_mm, to_mm, share))}
            self.record(action, start_t + seconds * (1 - sqrt(1 - share)), hidden_s)
        return start_t + seconds
