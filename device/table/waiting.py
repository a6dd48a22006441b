"""What a match is waiting for. It is stored with the match, so that a restart loses none of it."""

import logging
from dataclasses import dataclass, replace
from typing import Any

from pydantic import TypeAdapter

from device.table.doubts import Doubt
from referee.inputs import Json
from referee.messages import Message

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Submission:
    """An action that has yet to be played, and where it came from."""

    action: Json
    source: str
    replay: str | None = None


@dataclass(frozen=True)
class Waiting:
    doubts: tuple[Doubt, ...] = ()
    """The open questions, oldest first. Only the newest can be one whose guess has not been played."""
    deferred: tuple[Submission, ...] = ()
    """Actions that would end the match, and so wait until the open questions are answered."""
    finishing: bool = False
    """The hub has asked for the final whistle."""
    end_due_s: float | None = None
    """The match time since which a question has held up the end."""

    @property
    def unguessed(self) -> Doubt | None:
        return self.doubts[-1] if self.doubts and not self.doubts[-1].played_on else None

    @property
    def asking(self) -> Doubt | None:
        """The question that holds up play, or the end of the match."""
        return self.doubts[-1] if self.doubts and self.end_due_s is not None else self.unguessed

    def as_stored(self) -> Json | None:
        return None if self == Waiting() else dict(_STORED.dump_python(self, mode="json", fallback=str))

    @staticmethod
    def from_stored(stored: Json | None) -> "Waiting":
        try:
            waiting = _STORED.validate_python(stored or {})
            return replace(waiting, doubts=tuple(map(_with_messages_restored, waiting.doubts)))
        except (ValueError, TypeError) as error:
            log.warning("The open questions cannot be read: %s", error)
            return Waiting()


_STORED = TypeAdapter(Waiting)


def _with_messages_restored(doubt: Doubt) -> Doubt:
    question = doubt.question
    answers = tuple(replace(answer, label=_restored(answer.label)) for answer in question.answers)
    return replace(doubt, question=replace(question, ask=_restored(question.ask), answers=answers))


def _restored(message: Message) -> Message:
    """A Message among another's values has no declared type, so it is read back as a plain object."""
    values: dict[str, Any] = {
        name: _restored(Message(**value)) if isinstance(value, dict) else value
        for name, value in message.values.items()
    }
    return replace(message, values=values)
