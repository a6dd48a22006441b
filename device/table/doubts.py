"""Questions that are waiting for the players."""

from dataclasses import dataclass
from typing import Any

from referee.inputs import Json
from referee.match import Match
from referee.messages import Translate
from vision.reports import Question

MOST_OPEN = 3
"""Of more unanswered questions than this, nobody remembers the oldest: its best guess stands."""
PATIENCE_S = 25
"""After this much match time unanswered, a best guess that is neither goal nor foul is played."""


@dataclass(frozen=True)
class Doubt:
    """An open question. Nothing is called until it is answered, or until the players play on.

    If they do, its best guess is played so that the match keeps up with the table, and the question
    stays open: another answer then takes the guess back and plays the later actions again.
    """

    id: str
    """Also the id of its replay."""
    question: Question
    asked_at: int
    """The depth of the match when it was asked."""
    asked_s: float
    guessed_to: int | None = None
    """The depth of the match after the best guess, once that has been played."""

    @property
    def guess(self) -> tuple[Json, ...]:
        return self.question.answers[0].actions

    def has_waited_enough(self, match: Match[Any], clock_s: float) -> bool:
        """Some plays, such as a shot declined on the last turn, are followed by nothing to see."""
        if self.guessed_to is not None or clock_s - self.asked_s < PATIENCE_S or not self.guess:
            return False
        for action in self.guess:
            ruling = match.play(action)
            match = ruling.match
            if any(call.call in ("goal", "foul", "late") for call in ruling.calls):
                return False
        return True

    def outlives(self, depth: int) -> bool:
        """Whether it still has a meaning after a tap has brought the match to this depth."""
        return self.guessed_to is not None and self.guessed_to <= depth

    def as_json(self, translate: Translate = str) -> Json:
        evidence = self.question.evidence
        return {
            "id": self.id,
            **self.question.ask.as_json(translate),
            "answers": [answer.label.as_json(translate) for answer in self.question.answers],
            "at_mm": evidence.at_mm if evidence else None,
            "played_on": self.guessed_to is not None,
        }
