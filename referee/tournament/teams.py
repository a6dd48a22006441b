"""Teams in which everyone plays."""

from collections.abc import Sequence
from math import ceil

from referee.inputs import InputError, Model
from referee.messages import Message, Translate

LARGEST_TEAM = 3
"""Billon takes up to six players."""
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


class Team(Model):
    name: str
    pupils: tuple[str, ...]


def make_teams(pupils: Sequence[str], size: int, translate: Translate = str) -> tuple[Team, ...]:
    """Teams of about `size`, in the list's order, that differ by one pupil at most.

    Where it can, a pupil left over joins a team rather than playing alone.
    """
    if len(pupils) < 2:
        raise InputError(Message("too_few_pupils", "A tournament needs at least two pupils."))
    count = max(2, len(pupils) // size, ceil(len(pupils) / LARGEST_TEAM))
    require_room_for(count)
    each, larger = divmod(len(pupils), count)
    starts = [number * each + min(number, larger) for number in range(count + 1)]
    teams: list[Team] = []
    for number in range(count):
        teams.append(new_team(pupils[starts[number] : starts[number + 1]], teams, translate))
    return tuple(teams)


def new_team(pupils: Sequence[str], rivals: Sequence[Team], translate: Translate = str) -> Team:
    """A pupil alone plays under their own name, and a team under a mascot's. No rival has the same."""
    wanted = pupils[0] if len(pupils) == 1 else MASCOTS[len(rivals) % len(MASCOTS)].say(translate)
    taken = {rival.name for rival in rivals}
    names = [wanted, *(f"{wanted[:36]} {number}" for number in range(2, len(rivals) + 2))]
    return Team(name=next(name for name in names if name not in taken), pupils=tuple(pupils))


def require_room_for(teams: int) -> None:
    if teams > MOST_TEAMS:
        cause = Message(
            "too_many_teams",
            "That makes more than %(most)s teams. Choose larger teams.",
            {"most": MOST_TEAMS},
        )
        raise InputError(cause)
