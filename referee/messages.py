"""Sentences for people, made in any layer and translated where they are shown."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

Translate = Callable[[str], str]


@dataclass(frozen=True)
class Message:
    """A sentence with a stable code for programs.

    `text` is English and is also the key in the translation catalogues, which are extracted from
    the second argument of `Message(...)`: write it as a literal, with `%(name)s` for each of
    `values`. A value that is itself a Message is translated too.
    """

    code: str
    text: str
    values: Mapping[str, object] = field(default_factory=dict, hash=False)

    def say(self, translate: Translate = str) -> str:
        values = {k: v.say(translate) if isinstance(v, Message) else v for k, v in self.values.items()}
        return translate(self.text) % values if values else translate(self.text)

    def as_json(self, translate: Translate = str) -> dict[str, str]:
        return {"code": self.code, "text": self.say(translate)}

    def __str__(self) -> str:
        return self.say()
