"""The keepers in a goal, as they stood when the shot card was turned."""

from dataclasses import dataclass

from vision.games.striker.laid_card import LaidCard
from vision.games.striker.spaces import Space


@dataclass(frozen=True)
class KeepersInZone:
    count: int
    sure: bool


def standing(goal: dict[str, Space]) -> list[str]:
    """The zone of each keeper that stands there now."""
    return [zone for zone, space in goal.items() for _ in space.reading.found]


def keepers(zones: dict[str, KeepersInZone]) -> list[str]:
    return [name for name, zone in zones.items() for _ in range(zone.count)]


def hidden_since_before(space: Space, card: LaidCard) -> bool:
    return space.hidden_t is not None and space.hidden_t < card.shown_t


def keepers_when_turned(goal: dict[str, Space], card: LaidCard) -> dict[str, KeepersInZone]:
    return {zone: _keepers_in(space, card) for zone, space in goal.items()}


def _keepers_in(space: Space, card: LaidCard) -> KeepersInZone:
    """A change that ended before the card was turned counts, and one that began after that does not.

    A change that went on during the turn counts if it began first, or was over when the card showed. It is
    sure only if it began first and put a keeper down.
    """
    begun = [reading for reading in space.readings if reading.from_t < card.shown_t] or [space.readings[0]]
    last = begun[-1]
    before = next((reading for reading in reversed(begun) if reading.to_t <= card.unshown_t), begun[0])
    began_first = last.from_t <= card.unshown_t
    likelier = last if began_first or last.to_t < card.shown_t else before
    put_down = began_first and bool(last.found) and last.to_t <= card.shown_t
    sure = put_down or bool(before.found) == bool(last.found)
    return KeepersInZone(
        len(likelier.found), sure and not likelier.unknown and not hidden_since_before(space, card)
    )
