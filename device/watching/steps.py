"""Bringing a copy of a match up to date."""

from typing import Any

from referee.inputs import Json
from referee.match import Match


def steps_between(before: Match[Any], after: Match[Any]) -> list[Json]:
    """The undos and actions that lead from one point of a match to another."""
    old, new = before.actions_since(0), after.actions_since(0)
    shared = next(
        (n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new))
    )
    return [{"do": "undo"}] * (len(old) - shared) + new[shared:]
