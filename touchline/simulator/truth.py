"""What truly happened, and whether the referee has it right."""

from dataclasses import dataclass
from math import dist
from typing import Any

from referee.match import Match, Ruling
from vision.reports import Question

ANSWER_WITHIN_MM = 15
"""Players accept an answer with the right ruling whose place looks right on the screen."""


@dataclass(frozen=True)
class TruePlay:
    t: float
    """When the piece stopped or crossed the line, or the hand let go."""
    ruling: Ruling[Any]
    hidden_s: float = 0
    """How long an arm then kept it from the camera."""
    tapped: bool = False
    """The board gives the camera no way to see it, so the players tap it in."""
    implied: bool = False
    """It shows only in that play goes on."""


def alike(a: Match[Any], b: Match[Any], within_mm: float) -> bool:
    """Whether two matches stand the same. The time chip may lag: it matters only through its foul."""
    theirs = vars(b.state)
    return all(
        name == "time_chip" or _close(value, theirs[name], within_mm) for name, value in vars(a.state).items()
    )


def _close(a: Any, b: Any, within_mm: float) -> bool:
    return bool(dist(a, b) <= within_mm if _is_point(a) and _is_point(b) else a == b)


def _is_point(value: object) -> bool:
    return isinstance(value, tuple) and len(value) == 2 and isinstance(value[0], float | int)


def true_answer(question: Question, asked_in: Match[Any], truth: Match[Any]) -> int | None:
    """The first answer that leads to the truth, if any does."""
    leads_to = (asked_in.after(answer.actions) for answer in question.answers)
    return next((n for n, match in enumerate(leads_to) if alike(match, truth, ANSWER_WITHIN_MM)), None)
