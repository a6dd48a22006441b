"""Scripts Card Striker's chips: ball, time, score, star and keepers."""

from functools import partial

from referee.board import Board
from referee.geometry import SIDES, Point, Side
from referee.match import Match
from referee.striker.layout import StrikerLayout, Zone
from referee.striker.state import StrikerState
from touchline.simulator.conditions import Conditions
from touchline.simulator.picture.pieces import Placement
from touchline.simulator.picture.sprites import Sprite
from touchline.simulator.stage import Thing
from touchline.simulator.tabletop import SimulatedTable
from web.kit.striker.surround import BENCH_MM, STAR_REST_MM

CHIP_WITHIN_MM = 3
"""How far from the middle of its place a chip is put down."""


class Chips(SimulatedTable[StrikerState]):
    """On the kit, idle keepers and the star have printed places; on other boards they are taken off."""

    def __init__(self, board: Board, conditions: Conditions, match: Match[StrikerState]) -> None:
        super().__init__(board, conditions, match)
        self.layout: StrikerLayout = match.rules.layout
        self._on_kit = bool(board.markers)
        self.keepers: dict[Zone, Thing] = {}
        """Those in the goal."""
        self._goal: dict[Zone, Point] = {}
        self._chips = {
            name: self.lying(
                Placement(
                    face, self._loosely(at_mm or (0, 0)), self.draw.uniform(0, 360), present=bool(at_mm)
                )
            )
            for name, (face, at_mm) in self._in_order().items()
        }
        self.pieces = {kind: chip for kind, chip in self._chips.items() if self.has(kind)}
        self.ball = self.pieces["ball"]

    def has(self, kind: str) -> bool:
        return self.stage.artwork.piece(kind) is not None

    def ball_place(self) -> Point:
        return self.layout.square(self.match.state.ball).at_mm

    def _loosely(self, at_mm: Point) -> Point:
        return self.near(at_mm, CHIP_WITHIN_MM)

    def _in_order(self) -> dict[str, tuple[Sprite, Point | None]]:
        """Each chip's upper face and place between plays. The kit has two keeper faces for each side."""
        state, layout, sprite = self.match.state, self.layout, self.stage.sprite
        chips: dict[str, tuple[Sprite, Point | None]] = {}
        for nth, side in enumerate(SIDES):
            keepers = state.keepers[side]
            for n in range(2):
                face = sprite("keeper", 2 * nth + (n == 0 and keepers.flipped) if self._on_kit else nth)
                chips[f"{side} {n}"] = face, BENCH_MM[side][n] if self._on_kit and n < keepers.count else None
            if layout.score_track_mm and self.has(kind := f"score:{side}"):
                track = layout.score_track_mm[side]
                chips[kind] = sprite(kind), track[min(state.score[side], len(track) - 1)]
        if self.has("star"):
            chips["star"] = sprite("star"), STAR_REST_MM if self._on_kit else None
        chips["ball"] = sprite("ball", SIDES.index(state.attacker)), self.ball_place()
        chips["time"] = sprite("time"), layout.time_track_mm[state.time_chip]
        return chips

    def tidy_chips(self) -> None:
        """The shoot-out needs no ball, so it is left where it lies."""
        self.clear_keepers()
        for name, (face, at_mm) in self._in_order().items():
            if name != "ball" or self.match.state.period != "shootout":
                self._put_right(self._chips[name], face, at_mm)

    def _put_right(self, chip: Thing, face: Sprite, at_mm: Point | None) -> None:
        if at_mm is None:
            if chip.last.present:
                self.take(chip)
        elif not self.is_at(chip, at_mm, 2 * CHIP_WITHIN_MM):
            self.move(chip, self._loosely(at_mm), face=face)
        elif chip.last.sprite is not face:
            self.turn_over(chip, face)

    def toss(self, side: Side) -> None:
        """The winner puts the star on that side's place, or taps where the board has none."""
        places = self.layout.toss_mm
        self._choose({"do": "start", "team": side}, places[side] if places else None, side)

    def bonus(self, pick: str) -> None:
        at_mm = getattr(self.layout.bonus_mm, pick, None)
        self._choose({"do": "bonus", "pick": pick}, at_mm, self.match.state.attacker)

    def _choose(self, action: dict[str, str], at_mm: Point | None, side: Side) -> None:
        if at_mm is None or not self.has("star"):
            self.wait(1)
            self.record(action, self.t, tapped=True)
            self.wait(0.5)
        else:
            self.record(action, self.move(self._chips["star"], self._loosely(at_mm), side=side))

    def move_time(self, to: int | None = None) -> None:
        """By default, to the space of the turn in play. Going on declines a long shot."""
        self.play_on()
        space = self.match.public_state()["turn"] if to is None else to
        at_mm = self._loosely(self.layout.time_track_mm[space])
        let_go_t = self.move(self.pieces["time"], at_mm, slide=self.draw.random() < 0.5)
        self.record({"do": "time", "to": space}, let_go_t)

    def move_score(self, side: Side, to: int | None = None) -> None:
        assert self.layout.score_track_mm
        at_mm = self.layout.score_track_mm[side][self.match.state.score[side] if to is None else to]
        self.move(self.pieces[f"score:{side}"], self._loosely(at_mm), side=side)

    def move_ball(self, square: str, via: str | None = None) -> None:
        """`via` is tried first, without letting go. To its own square, the ball is only tapped."""
        action = {"do": "ball", "to": square}
        stays = square == self.match.state.ball
        if stays and not via:
            hand = self.reach(self.ball.last.at_mm, "point", lift_mm=self.ball.last.top_mm)
            self.wait(0.15)
            self.record(action, self.t, implied=True)
            self.withdraw(hand)
            return
        stops = [self._loosely(self.layout.square(name).at_mm) for name in (via, square) if name]
        self.record(action, self.move(self.ball, *stops, slide=self.draw.random() < 0.5), implied=stays)

    def play_on(self) -> None:
        """Declines a long shot, if one is on offer. There is nothing to see."""
        if self.match.state.awaiting == "long_shot":
            self.record({"do": "play_on"}, self.t, implied=True)

    def place_keepers(self, *zones: Zone) -> None:
        state = self.match.state
        self._goal = self.layout.goals_mm[state.defender].zones(long=state.awaiting == "long_shot")
        for zone in zones:
            squad = (self._chips[f"{state.defender} {n}"] for n in range(2))
            keeper = self.keepers[zone] = next(chip for chip in squad if chip not in self.keepers.values())
            self.move(keeper, self._loosely(self._goal[zone]), side=state.defender)

    def slide_keeper(self, from_zone: Zone, to_zone: Zone) -> None:
        self.keepers[to_zone] = self.keepers.pop(from_zone)
        self.move(self.keepers[to_zone], self._loosely(self._goal[to_zone]), slide=True)

    def clear_keepers(self) -> None:
        placed, self.keepers = self.keepers.values(), {}
        names = [name for name, chip in self._chips.items() if chip in placed]
        in_order = self._in_order()
        self.at_once((partial(self._put_right, self._chips[name], *in_order[name]) for name in names), 0.4)
