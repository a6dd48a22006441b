"""Teams in which everyone plays."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil

from referee.inputs import InputError, Model
from referee.messages import Message, Translate
from referee.tournament.names import Pupil

LARGEST_TEAM = 6
LARGEST_DRAWN_TEAM = 3
"""A teacher's own groups, and a crowded room, may go beyond it."""
MOST_TEAMS = 64

MASCOTS = (
    Message("mascot", "Lions"),
    Message("mascot", "Pandas"),
    Message("mascot", "Foxes"),
    Message("mascot", "Dolphins"),
    Message("mascot", "Eagles"),
    Message("mascot", "Tigers"),
    Message("mascot", "Penguins"),
    Message("mascot", "Wolves"),
    Message("mascot", "Koalas"),
    Message("mascot", "Sharks"),
    Message("mascot", "Owls"),
    Message("mascot", "Zebras"),
    Message("mascot", "Otters"),
    Message("mascot", "Bears"),
    Message("mascot", "Dragons"),
    Message("mascot", "Rabbits"),
    Message("mascot", "Whales"),
    Message("mascot", "Cheetahs"),
    Message("mascot", "Turtles"),
    Message("mascot", "Squirrels"),
)


TOO_FEW_PUPILS = Message("too_few_pupils", "A tournament needs at least two pupils.")


class Entrant(Model):
    """A team in a tournament."""

    name: str
    pupils: tuple[str, ...]
    """None are left in a team that has dropped out."""


def make_teams(pupils: Sequence[str], size: int, translate: Translate = str) -> tuple[Entrant, ...]:
    """Teams of about `size`. Where it can, a pupil left over joins a team rather than playing alone."""
    count = max(2, len(pupils) // size, ceil(len(pupils) / max(size, LARGEST_DRAWN_TEAM)))
    return share_out(pupils, count, translate)


def share_out(pupils: Sequence[str], count: int, translate: Translate = str) -> tuple[Entrant, ...]:
    """That many teams, in the list's order, that differ by one pupil at most."""
    if len(pupils) < 2:
        raise InputError(TOO_FEW_PUPILS)
    each, larger = divmod(len(pupils), count)
    starts = [number * each + min(number, larger) for number in range(count + 1)]
    return named_teams([pupils[start:end] for start, end in pairwise(starts)], translate)


def own_groups(pupils: Sequence[Pupil]) -> list[list[str]]:
    """The class list's groups, or none unless everyone has one and each would make a team."""
    groups: dict[str, list[str]] = {}
    for pupil in pupils:
        groups.setdefault(pupil.group, []).append(pupil.name)
    usable = "" not in groups and 2 <= len(groups) < len(pupils)
    return list(groups.values()) if usable and max(map(len, groups.values())) <= LARGEST_TEAM else []


def named_teams(groups: Sequence[Sequence[str]], translate: Translate = str) -> tuple[Entrant, ...]:
    require_room_for(len(groups))
    teams: list[Entrant] = []
    for pupils in groups:
        teams.append(new_team(pupils, teams, translate))
    return tuple(teams)


def new_team(pupils: Sequence[str], rivals: Sequence[Entrant], translate: Translate = str) -> Entrant:
    """Even a pupil alone plays under a mascot's name, since anyone may see a team's."""
    wanted = MASCOTS[len(rivals) % len(MASCOTS)].say(translate)
    taken = {rival.name for rival in rivals}
    names = [wanted, *(f"{wanted} {number}" for number in range(2, len(rivals) + 2))]
    return Entrant(name=next(name for name in names if name not in taken), pupils=tuple(pupils))


def require_room_for(teams: int) -> None:
    if teams > MOST_TEAMS:
        cause = Message(
            "too_many_teams",
            "That makes more than %(most)s teams. Choose larger teams.",
            {"most": MOST_TEAMS},
        )
        raise InputError(cause)
