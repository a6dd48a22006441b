"""The result of one check."""

from dataclasses import dataclass
from typing import Literal

from referee.inputs import Json
from referee.messages import Message, Translate

Verdict = Literal["good", "warn", "bad", "untested"]


@dataclass(frozen=True)
class Finding:
    check: Message
    verdict: Verdict
    found: Message
    cures: tuple[Message, ...] = ()

    def as_json(self, translate: Translate = str) -> Json:
        return {
            "check": self.check.code,
            "name": self.check.say(translate),
            "verdict": self.verdict,
            "found": self.found.say(translate),
            "cures": [cure.say(translate) for cure in self.cures],
        }
