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


def keepers_when_turned(goal: dict[str, Space], card: LaidCard, allowed: int) -> dict[str, KeepersInZone]:
    """If that makes more than are `allowed`, one was slid across and counted twice: the doubtful ones go."""
    zones = {zone: _keepers_in(space, card) for zone, space in goal.items()}
    for name, zone in sorted(zones.items(), key=lambda entry: -goal[entry[0]].changed_t):
        if len(keepers(zones)) > allowed and not zone.sure:
            zones[name] = KeepersInZone(max(zone.count - 1, 0), sure=False)
    return zones


def _keepers_in(space: Space, card: LaidCard) -> KeepersInZone:
    """A change that ended before the card was turned counts, and one that began after that does not.

    A change that went on during the turn counts if it began first, or was over when the card showed. It is
    sure only if it began first and put a keeper down.
    """
    begun = [reading for reading in space.readings if reading.from_t < card.shown_t] or [space.readings[0]]
    before = next((reading for reading in reversed(begun) if reading.to_t <= card.unshown_t), begun[0])
    counting = (one for one in reversed(begun) if one.from_t <= card.unshown_t or one.to_t < card.shown_t)
    likelier = next(counting, before)
    put_down = bool(likelier.found) and likelier.from_t <= card.unshown_t and likelier.to_t <= card.shown_t
    agreeing = (likelier, begun[-1]) if put_down else (before, likelier, begun[-1])
    sure = len({bool(reading.found) for reading in agreeing}) == 1
    return KeepersInZone(
        len(likelier.found), sure and not likelier.unknown and not hidden_since_before(space, card)
    )
