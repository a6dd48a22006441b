"""What a past match tells: its plays, shots and goals. It is read from the rulings as they were made."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import Any, ClassVar

from device.storage.journal import Entry
from referee.geometry import Box, Point, Side, other
from referee.inputs import Json
from referee.messages import Message
from web.history.drawing import BallMove, Drawing

MOST_MOVES_TO_A_GOAL = 5


@dataclass(frozen=True)
class StandingPlay:
    """An action that was neither refused nor undone, with the public state on each side of it."""

    number: int
    clock_s: float
    action: Json
    calls: list[Json]
    before: Json
    after: Json

    @property
    def attacker(self) -> Side:
        side: Side = self.before["attacker"]
        return side

    @property
    def scorer(self) -> Side | None:
        return next((call["side"] for call in self.calls if call["call"] == "goal"), None)

    def made(self, call: str, side: Side) -> bool:
        return any((each["call"], each["side"]) == (call, side) for each in self.calls)


def standing(entries: Iterable[Entry]) -> list[Entry]:
    """Without those that were refused, were undone, or are an undo."""
    kept: list[Entry] = []
    for entry in (entry for entry in entries if not entry.refused):
        if entry.ruling["action"].get("do") != "undo":
            kept.append(entry)
        elif kept:
            kept.pop()
    return kept


class Story:
    """Each game's subclass adds its shots, a habit to plot, and how it is drawn."""

    routine_calls: ClassVar[tuple[str, ...]] = ("success", "turnover", "out", "reminder", "refused")
    """A timeline leaves these out unless it shows every play."""
    turnovers_title: ClassVar = Message("balls_won", "Ball won")
    habit_title: ClassVar[Message | None] = None
    habit_labels: ClassVar[Sequence[Message]] = ()
    """One for each bar of the plot."""

    def __init__(self, layout: Any, size_mm: Point, entries: Iterable[Entry]) -> None:
        self.layout, self.size_mm = layout, size_mm
        self.plays = [
            StandingPlay(
                entry.number,
                entry.clock_s,
                entry.ruling["action"],
                entry.ruling["calls"],
                earlier.ruling["state"],
                entry.ruling["state"],
            )
            for earlier, entry in pairwise(standing(entries))
        ]
        self._open_play = [play for play in self.plays if not self.in_tie_break(play)]

    def in_tie_break(self, play: StandingPlay) -> bool:
        return bool(play.before["period"] == "shootout" or play.before.get("kicks"))

    def move(self, play: StandingPlay) -> BallMove | None:
        """How the play moved the ball, if it did."""
        return None

    def is_shot(self, play: StandingPlay) -> bool:
        return False

    def habit(self, play: StandingPlay, side: Side) -> int | None:
        """The index of the bar that this play of the side's adds to."""
        return None

    def view_mm(self) -> Box:
        """The part of the board that a clip shows."""
        return (0, 0, *self.size_mm)

    def draw_board(self, drawing: Drawing) -> None:
        drawing.grass(self.view_mm())

    def read_through(self) -> None:
        """Raises now whatever a damaged play would raise later, in the middle of a page."""
        for play in self.plays:
            self.move(play)
            self.is_shot(play)
            self.habit(play, other(play.attacker))
            self.habit(play, play.attacker)

    def goals(self) -> list[StandingPlay]:
        """Those of a shoot-out too."""
        return [play for play in self.plays if play.scorer]

    def goals_in_play(self) -> list[StandingPlay]:
        return [play for play in self._open_play if play.scorer]

    def shots(self) -> list[Json]:
        """Of open play."""
        return [
            {"from": move.from_mm, "to": move.to_mm, "side": play.attacker, "scored": bool(play.scorer)}
            for play in self._open_play
            if self.is_shot(play) and (move := self.move(play))
        ]

    def turnovers_won(self, side: Side) -> int:
        return sum(play.made("turnover", side) for play in self._open_play)

    def habit_counts(self, side: Side) -> list[int]:
        counts = Counter(self.habit(play, side) for play in self._open_play)
        return [counts[index] for index in range(len(self.habit_labels))]

    def build_up(self, goal: StandingPlay) -> list[BallMove]:
        """The moves that led to the goal since its side got the ball, and then the shot."""

        def leads_on(play: StandingPlay) -> bool:
            same_period = play.before["period"] == goal.before["period"] and not self.in_tie_break(goal)
            return same_period and play.attacker == goal.attacker and not play.scorer

        moves: list[BallMove] = []
        earlier = takewhile(leads_on, reversed(self.plays[: self.plays.index(goal)]))
        for move in filter(None, map(self.move, [goal, *earlier])):
            if moves and move.to_mm != moves[0].from_mm:  # The ball was put back, or corrected.
                break
            moves.insert(0, move)
        return moves[-MOST_MOVES_TO_A_GOAL:]
