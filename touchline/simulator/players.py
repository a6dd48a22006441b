"""Seeded players, who play whole matches at a simulated table."""

from abc import ABC, abstractmethod
from math import dist
from random import Random
from typing import Any, Generic, TypeVar

from referee.geometry import Point
from touchline.simulator.stage import Thing
from touchline.simulator.tabletop import SimulatedTable

T = TypeVar("T", bound=SimulatedTable[Any])

PAUSE_S = (0.2, 0.7)
"""Between one play and the next: a brisk game."""
REACTION_S = (0.8, 1.5)
"""From a mishap until the players have seen what the referee says and carry on."""
STRAY_CLEARANCE_MM = 35
STRAY_TAKEN = 0.2


class Players(ABC, Generic[T]):
    """Each play follows from the table's match alone, so that match may be replaced between plays."""

    def __init__(self, table: T, rough: bool = False) -> None:
        self.table = table
        self.rough = rough
        self.draw = table.draw
        self.mishaps: list[tuple[float, str]] = []
        """When each began, and its name."""
        self.strays: list[Thing] = []

    @abstractmethod
    def _play(self) -> None:
        """Puts the pieces in order and makes the play that the match awaits."""

    @abstractmethod
    def _keep_clear(self) -> list[Point]:
        """Where nobody leaves an eraser."""

    def play_next(self) -> None:
        if self.table.match.depth:
            self._disturb_the_table()
            self._disturb_the_camera()
        self._play()
        self.table.wait(self.draw.uniform(*PAUSE_S))

    def happens(self, mishap: str, rate: float, draw: Random | None = None) -> bool:
        """Only in rough play. With a `draw` of its own, a seed's match is the same until it does happen."""
        happened = self.rough and (draw or self.draw).random() < rate
        if happened:
            self.mishaps.append((self.table.t, mishap))
        return happened

    def react(self) -> None:
        self.table.wait(self.draw.uniform(*REACTION_S))

    def _disturb_the_table(self) -> None:
        table, draw = self.table, self.draw
        if self.strays and draw.random() < STRAY_TAKEN:
            table.take(self.strays.pop(0))
        if self.happens("arm", 0.04):
            table.cover(table.ball_place(), draw.uniform(0.5, 2))
        elif self.happens("head", 0.015):
            table.lean(table.ball_place(), draw.uniform(0.5, 1.5))
        elif self.happens("stray", 0.03):
            self._leave(draw.choice(("eraser", "sweet")))
        elif self.happens("second ball", 0.005):
            self._leave(next(kind for kind, thing in table.pieces.items() if thing is table.ball))

    def _leave(self, kind: str) -> None:
        width, height = self.table.stage.board.size_mm
        taken = [*self._keep_clear(), *(thing.last.at_mm for thing in self.table.stage.things)]
        for _ in range(50):
            at_mm = self.draw.uniform(0, width), self.draw.uniform(0, height)
            if all(dist(at_mm, place) > STRAY_CLEARANCE_MM for place in taken):
                self.strays.append(self.table.drop(at_mm, kind))
                return

    def _disturb_the_camera(self) -> None:
        table, draw = self.table, self.draw
        if self.happens("lamp", 0.03):
            with table.meanwhile(draw.uniform(0, 1.5)):
                table.lamp(draw.uniform(0.5, 1.1), draw.uniform(-0.7, 1), draw.choice((0.05, 0.05, 0.6)))
        lens = table.stage.lens.last
        if self.happens("knock", 0.02):
            table.knock(draw.uniform(0.3, 1.5))
        elif self.happens("bump", 0.02):
            (x, y), (was_x, was_y) = table.near((0, 0), 12), lens.board_shift_mm
            table.bump((x - was_x, y - was_y), draw.uniform(-3, 3) - (lens.board_turn_deg + 90) % 180 + 90)
        elif self.happens("board turned", 0.003):
            table.turn_board()
        elif self.happens("lens covered", 0.005):
            table.cover_lens(draw.uniform(0.5, 3))
        elif self.happens("drop-out", 0.005):
            table.drop_out(draw.uniform(1, 10))
        else:
            return
        self.react()
