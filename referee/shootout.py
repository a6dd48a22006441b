"""The arithmetic of a shoot-out, in which the sides kick in turn."""

from typing import NamedTuple

from referee.geometry import SIDES, Side, Sides, other

KICKS_EACH = 5


class Kick(NamedTuple):
    side: Side
    scored: bool


Kicks = tuple[Kick, ...]


def tally_of(kicks: Kicks) -> Sides[int]:
    return Sides[int](home=kicks.count(Kick("home", True)), away=kicks.count(Kick("away", True)))


def _taken(kicks: Kicks, side: Side) -> int:
    return sum(kick.side == side for kick in kicks)


def round_is_complete(kicks: Kicks) -> bool:
    return _taken(kicks, "home") == _taken(kicks, "away")


def is_decided(kicks: Kicks) -> bool:
    """Whether a side cannot be caught within five kicks each or, after those, within the round."""
    tally = tally_of(kicks)
    due = max(KICKS_EACH, *(_taken(kicks, side) for side in SIDES))
    return any(tally[side] + due - _taken(kicks, side) < tally[other(side)] for side in SIDES)


def remarked(kicks: Kicks, next_up: Side, tally: Sides[int]) -> Kicks:
    """The kicks, changed as little as will make them add up to `tally`.

    A side's latest kicks change first. If it has taken too few, the sides take more in turn from `next_up`.
    """
    while any(_taken(kicks, side) < tally[side] for side in SIDES):
        kicks, next_up = (*kicks, Kick(next_up, False)), other(next_up)
    marks = list(kicks)
    for index, (side, _) in reversed(list(enumerate(kicks))):
        if short := tally[side] - marks.count(Kick(side, True)):
            marks[index] = Kick(side, short > 0)
    return tuple(marks)
