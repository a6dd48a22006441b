"""What the guide says at a point of a match."""

from functools import lru_cache
from typing import Any

from referee.games import GUIDES
from referee.guide import Guide
from referee.match import Match
from referee.messages import Message

MOST_AT_ONCE = 2
"""A further lesson waits until its rule next arises."""


def guide_to(match: Match[Any]) -> Guide | None:
    """None unless the match is a guided one."""
    guide = GUIDES.get(match.rules.name) if match.rules.settings.guided else None
    return guide(match.rules) if guide else None


@lru_cache(maxsize=4)
def new_lessons(match: Match[Any]) -> tuple[Message, ...]:
    """Those that arise here for the first time. So an undo or a restart brings the same ones back."""
    if not (guide := guide_to(match)):
        return ()
    points = [match]
    while points[-1].previous:
        points.append(points[-1].previous)
    taught: set[Message] = set()
    for point in reversed(points):
        arising = dict.fromkeys(guide.lessons(point.state, point.calls))
        new = tuple(lesson for lesson in arising if lesson not in taught)[:MOST_AT_ONCE]
        taught.update(new)
    return new
