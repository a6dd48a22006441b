"""Pupils, and their names as people type them."""

import unicodedata

from referee.inputs import InputError, Model
from referee.messages import Message

MOST_PUPILS = 180
"""Thirty tables of three a side."""
LONGEST_NAME = 40


class Pupil(Model):
    name: str
    reading: str = ""
    """The furigana of a Japanese name."""
    group: str = ""
    """The class list's own group, such as a 班."""


def tidy(text: str) -> str:
    """On one line, with single spaces and no invisible characters."""
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    seen = "".join(letter for letter in spaced if unicodedata.category(letter) not in ("Cc", "Cf", "Cs"))
    return " ".join(seen.split())


def typed_name(text: str) -> str:
    """A pupil's, a team's or a class's name. Raises InputError if it is empty or too long."""
    name = tidy(text)
    if not name:
        raise InputError(Message("name_missing", "Type a name."))
    if len(name) > LONGEST_NAME:
        values = {"start": name[:20], "most": LONGEST_NAME}
        raise InputError(Message("name_too_long", "“%(start)s…” is longer than %(most)s letters.", values))
    return name


def require_room_for_pupils(pupils: int) -> None:
    if pupils > MOST_PUPILS:
        raise InputError(
            Message("too_many_pupils", "A class can have at most %(most)s pupils.", {"most": MOST_PUPILS})
        )
