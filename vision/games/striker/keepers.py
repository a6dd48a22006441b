"""The keepers in a goal, as they stood when the shot card was turned."""

from dataclasses import dataclass

from vision.games.striker.places import Look, Place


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
    """A change that ended before the turn counts, and one that began after it does not.

    One that went on meanwhile counts if it began first. It is sure only for a keeper being put down.
    """
    begun = [look for look in place.looks if look.from_t < turn.to_t] or [place.looks[0]]
    last = begun[-1]
    before = next((look for look in reversed(begun) if look.to_t <= turn.from_t), begun[0])
    began_first = last.from_t <= turn.from_t
    likelier = last if began_first else before
    put_down = began_first and bool(last.found) and last.to_t <= turn.to_t
    sure = put_down or bool(before.found) == bool(last.found)
    return Guard(len(likelier.found), sure and not likelier.unknown and not hidden_since_before(place, turn))
