"""The keepers in a goal, as they stood when the shot card was turned."""

from dataclasses import dataclass

from vision.striker.places import Look, Place


@dataclass(frozen=True)
class Guard:
    """The keepers in one zone."""

    count: int
    sure: bool


def standing(goal: dict[str, Place]) -> list[str]:
    """The zone of each keeper that stands there now."""
    return [zone for zone, place in goal.items() for _ in place.look.found]


def keepers(guards: dict[str, Guard]) -> list[str]:
    return [zone for zone, guard in guards.items() for _ in range(guard.count)]


def hidden_since_before(place: Place, turn: Look) -> bool:
    return place.hidden_t is not None and place.hidden_t < turn.to_t


def guards_at(goal: dict[str, Place], turn: Look) -> dict[str, Guard]:
    """`turn` is the look that found the card face up: it was turned between its `from_t` and `to_t`."""
    return {zone: _guard(place, turn) for zone, place in goal.items()}


def _guard(place: Place, turn: Look) -> Guard:
    """A change that began after the turn does not count, and one that ended before it does.

    One that went on while the card was being turned counts if it began first, but is not sure.
    """
    begun = [look for look in place.looks if look.from_t < turn.to_t] or [place.looks[0]]
    last = begun[-1]
    if last.to_t <= turn.to_t or len(begun) == 1:
        likelier, sure = last, not hidden_since_before(place, turn)
    else:
        before = begun[-2]
        likelier = last if last.from_t < turn.from_t else before
        sure = bool(before.found) == bool(last.found)
    return Guard(len(likelier.found), sure and not likelier.unknown)
