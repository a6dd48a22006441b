"""Questions that are waiting for the players."""

from dataclasses import dataclass
from typing import Any

from referee.inputs import Json
from referee.match import Match
from referee.messages import Message, Translate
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
    def played_on(self) -> bool:
        return self.guessed_to is not None

    def has_waited_enough(self, match: Match[Any], clock_s: float) -> bool:
        """Whether to play the guess unasked: some plays are followed by nothing for the camera to see."""
        if self.played_on or clock_s - self.asked_s < PATIENCE_S or not self.question.guess:
            return False
        for action in self.question.guess:
            ruling = match.play(action)
            match = ruling.match
            if {"goal", "foul"} & set(ruling.common_calls):
                return False
        return True

    def bears_on_the_result(self, match: Match[Any]) -> bool:
        """Whether any of its answers is a goal or a kick in a shoot-out."""
        asked = match.at_depth(self.asked_at)
        answered = (asked.after(answer.actions).state for answer in self.question.answers)
        return any((state.score, state.kicks) != (asked.state.score, asked.state.kicks) for state in answered)

    def outlives(self, depth: int) -> bool:
        """Whether it still has a meaning after a tap has brought the match to this depth."""
        return self.guessed_to is not None and self.guessed_to <= depth

    def as_json(self, translate: Translate = str) -> Json:
        evidence = self.question.evidence
        return {
            "id": self.id,
            **self.question.ask.as_json(translate),
            "answers": [_label_as_json(answer.label, translate) for answer in self.question.answers],
            "at_mm": evidence.at_mm if evidence else None,
            "played_on": self.played_on,
        }


def _label_as_json(label: Message, translate: Translate) -> Json:
    """With its values untranslated, by which a screen picks a picture for children who cannot read yet."""
    values = {name: one.code if isinstance(one, Message) else str(one) for name, one in label.values.items()}
    return {**label.as_json(translate), "values": values}
