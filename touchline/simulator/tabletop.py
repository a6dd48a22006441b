"""Scripts life at a table: the true match, and the mishaps that both games share.

Nothing is drawn until `frames` is read.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from random import Random
from typing import Any, Generic

from referee.board import Board
from referee.game import S
from referee.geometry import SIDES, Point, Side
from referee.inputs import Json
from referee.match import Match
from touchline.simulator import bystanders
from touchline.simulator.conditions import Conditions
from touchline.simulator.habits import HABITS
from touchline.simulator.handling import HOVER_MM, Handling, heading
from touchline.simulator.picture.pieces import Placement
from touchline.simulator.stage import Hand, Stage, Thing
from touchline.simulator.tracks import Track, ahead
from touchline.simulator.truth import TruePlay
from vision.reports import Frame, Image

HEAD_MM = 150

AtTime = Callable[[float], bool]


class SimulatedTable(Handling, Generic[S]):
    ball: Thing

    def __init__(self, board: Board, conditions: Conditions, match: Match[S]) -> None:
        super().__init__(Stage(board, conditions))
        self.match = match
        """The truth, as far as the script has got."""
        self.plays: list[TruePlay] = []
        self.refusals: list[TruePlay] = []
        """Tries that the rules did not allow."""
        self.pieces: dict[str, Thing] = {}
        """Those of which there is one, by kind."""
        self._frame_number = 0
        self._losses = Random(f"dropped {conditions.seed}")
        self._connected = Track(True)
        self._routines: dict[bystanders.Routine, float] | None = None
        self._drawn: Image | None = None
        self._is_stale = True

    @classmethod
    def habits_on(cls, board: Board) -> frozenset[str]:
        """Those that can show on this board. Only a kit comes from a printer."""
        return frozenset(HABITS) - (set() if board.markers else {"mono"})

    @property
    def mover(self) -> Side:
        return self.match.state.attacker

    @abstractmethod
    def ball_place(self) -> Point:
        """Where the match has the ball."""

    @abstractmethod
    def tidy(self) -> None:
        """Puts whatever is out of place where the match has it."""

    def frames(self, wanted: AtTime = lambda _: True, looked_at: AtTime = lambda _: True) -> Iterator[Frame]:
        """The frames not yet taken, as far as the script has got.

        One whose time is not `wanted` is lost. One that will not be `looked_at` is not drawn, and has the
        pixels of an earlier one.
        """
        conditions = self.stage.conditions
        while (t := self._frame_number / conditions.fps) < self.t:
            is_repeat = "repeat" in self.habits and self._frame_number % 2
            self._frame_number += 1
            self._is_stale |= not is_repeat
            if self._losses.random() >= conditions.dropped and self._connected.at(t) and wanted(t):
                if self._drawn is None or (self._is_stale and looked_at(t)):
                    self._script_bystanders(t + 1 / conditions.fps)
                    self._drawn = self.stage.picture(t - 1 / conditions.fps if is_repeat else t)
                    self._is_stale = False
                yield Frame(self._drawn.copy() if is_repeat else self._drawn, t)

    def _bystanders(self, draw: Callable[[], Random]) -> dict[str, list[bystanders.Routine]]:
        """The routines of each habit that goes on beside the play. `draw` gives each its own dice."""
        stage, people = self.stage, self.people
        return {
            "sun": [bystanders.clouds(stage, draw())],
            "lean": [bystanders.leaning(stage, draw()) for _ in SIDES],
            "webcam": [bystanders.focus_hunting(stage, draw())],
            "hover": [bystanders.pointing(stage, people[side], side, draw()) for side in SIDES],
            "steady": [bystanders.steadying(stage, people["home"], draw())],
        }

    def _script_bystanders(self, until_t: float) -> None:
        if self._routines is None:
            seeds = Random(f"bystanders {self.stage.conditions.seed}")
            by_habit = self._bystanders(lambda: Random(seeds.random()))
            self._routines = {
                each: 0 for habit in by_habit if habit in self.habits for each in by_habit[habit]
            }
        for routine in self._routines:
            while self._routines[routine] <= until_t:
                self._routines[routine] = next(routine)

    def in_view(self, at_mm: Point, margin_mm: float) -> bool:
        """Whether all within `margin_mm` of the place is in the picture, a finger's breadth above it too."""
        lens, around = self.stage.lens.last, [ahead(at_mm, deg, margin_mm) for deg in range(0, 360, 45)]
        return bool(lens.sees(around).all() and lens.sees(around, height_mm=20).all())

    def record(
        self, action: Json, t: float, hidden_s: float = 0, tapped: bool = False, implied: bool = False
    ) -> None:
        """Enters a play in the true match."""
        ruling = self.match.play(action)
        self.match = ruling.match
        (self.refusals if ruling.refused else self.plays).append(
            TruePlay(t, ruling, hidden_s, tapped, implied)
        )

    def put_back(self, off_mm: Point = (0, 0)) -> None:
        """Carries the ball to where the match has it."""
        x, y = self.ball_place()
        self.move(self.ball, (x + off_mm[0], y + off_mm[1]))

    def cover(self, at_mm: Point, seconds: float) -> None:
        """A wrist hides the place."""
        from_deg = self.seat_deg(at_mm)
        person = self.people[self.mover]
        wrist = self.stage.lens.at(self.t).above(at_mm, HOVER_MM + 25)
        aside = ahead(wrist, from_deg + (90 if person.left_handed else -90), 17 * person.size)
        hand = self.reach(ahead(aside, from_deg, -120 * person.size), "flat", None, from_deg, HOVER_MM)
        self._linger(hand, seconds)

    def lean(self, at_mm: Point, seconds: float) -> None:
        """A head hides the place."""
        crown = self.stage.lens.at(self.t).above(at_mm, HEAD_MM)
        self._linger(self.reach(crown, "head", lift_mm=HEAD_MM), seconds)

    def _linger(self, hand: Hand, seconds: float) -> None:
        self.move_hand(hand, self.near(hand.last.at_mm, 4), hand.last.lift_mm, seconds)
        self.withdraw(hand)

    def drop(self, at_mm: Point, kind: str = "eraser") -> Thing:
        """Leaves an `eraser`, a `sweet` or a second piece of some kind on the board."""
        return self.bring(Placement(self.stage.sprite(kind), at_mm, self.draw.uniform(0, 360)))[0]

    def knock(self, degrees: float = 1.5) -> None:
        """The camera swings, and settles looking this far to one side."""
        lens = self.stage.lens.at(self.t)
        way = heading(lens.nod_deg, self.near((0, 0), degrees))
        for swing, seconds in ((1.6, 0.07), (0.7, 0.1), (1, 0.1)):
            self.stage.lens.glide(self.t, seconds, nod_deg=ahead(lens.nod_deg, way, swing * degrees))
            self.wait(seconds)

    def bump(self, by_mm: Point = (15, 8), turn_deg: float = 3, seconds: float = 0.2) -> None:
        """The board slides on the table, with all that lies on it."""
        lens = self.stage.lens.at(self.t)
        shift = lens.board_shift_mm[0] + by_mm[0], lens.board_shift_mm[1] + by_mm[1]
        self.slide_board(shift, lens.board_turn_deg + turn_deg, seconds)
        self.wait(seconds)

    def turn_board(self) -> None:
        self.bump((0, 0), 180, 1.2)

    def lamp(
        self, brightness: float | None = None, warmth: float | None = None, seconds: float = 0.1
    ) -> None:
        """A switch, or with more `seconds` a cloud."""
        changes: dict[str, Any] = {"brightness": brightness, "warmth": warmth}
        self.stage.light.glide(self.t, seconds, **{k: v for k, v in changes.items() if v is not None})
        self.wait(seconds)

    def cover_lens(self, seconds: float) -> None:
        for closed, held_s in ((1, seconds), (0, 0)):
            self.stage.lid.glide(self.t, 0.1, share=closed)
            self.wait(0.1 + held_s)

    def drop_out(self, seconds: float) -> None:
        """No frames arrive."""
        self._connected.set(self.t, False)
        self.wait(seconds)
        self._connected.set(self.t, True)
