"""What a class can count in its own matches, for a worksheet."""

from collections.abc import Callable
from dataclasses import dataclass

from referee.inputs import Json
from referee.messages import Message


@dataclass(frozen=True)
class Survey:
    title: Message
    outcome: Callable[[Json, Json], str | None]
    """From an accepted action and the public state before it: what to count, if anything."""
    label: Callable[[str], Message | str]
    """An outcome in words."""
    usual_outcomes: tuple[str, ...]
    """The rows of a tally that pupils fill in themselves."""
    questions: tuple[Message, ...]
