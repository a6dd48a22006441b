"""The hub's first format, and what its rows become in the second."""

import sqlite3
from typing import TypeVar

from device.classroom.hub.records import Booking, KeptLesson, KeptTable, SchoolClass
from device.classroom.protocol.messages import MatchRules, ResultNote
from referee.games import GAMES
from referee.inputs import Model

SCHEMA = """
CREATE TABLE documents (name TEXT PRIMARY KEY, body TEXT NOT NULL);
CREATE TABLE tables (name TEXT PRIMARY KEY, key TEXT);
CREATE TABLE bookings (fixture TEXT PRIMARY KEY, body TEXT NOT NULL);
CREATE TABLE results (position INTEGER PRIMARY KEY, match_id TEXT NOT NULL UNIQUE, body TEXT NOT NULL)
"""

M = TypeVar("M", bound=Model)


def documents_in(db: sqlite3.Connection) -> tuple[dict[str, Model], dict[str, object]]:
    """The documents of format 2 by name, and the bodies of the rows that cannot be read."""
    damaged: dict[str, object] = {}

    def read(model: type[M], query: str) -> dict[str, M]:
        found = {}
        for name, body in db.execute(query).fetchall():
            try:
                found[str(name)] = model.model_validate_json(body)
            except ValueError:
                damaged[str(len(damaged))] = body or ""
        return found

    lesson = read(KeptLesson, "SELECT * FROM documents WHERE name = 'lesson'").get("lesson", KeptLesson())
    school_class = read(SchoolClass, "SELECT * FROM documents WHERE name IS NOT 'lesson'").get("class")
    class_ids = frozenset([school_class.id] if school_class else [])
    documents: dict[str, Model] = {"lesson": _as_it_was_set(lesson, school_class)}
    for name, key in db.execute("SELECT name, key FROM tables").fetchall():
        if isinstance(name, str) and not isinstance(key, bytes):
            kind = "hosted" if key else "box"
            documents[f"table/{name}"] = KeptTable(name=name, kind=kind, key=key, classes=class_ids)
    bookings = read(Booking, "SELECT * FROM bookings")
    notes = read(ResultNote, "SELECT position, body FROM results ORDER BY position")
    if school_class:
        documents[f"class/{school_class.id}"] = school_class
        finished = {
            note.fixture: note for note in reversed(notes.values()) if note.winner
        }  # The first counts.
        for key, booking in bookings.items():
            note = finished.get(school_class.ticket(key, booking.attempt))
            played = {"played": note.result, "latest": note} if note else {}
            documents[f"booking/{school_class.id}/{key}"] = booking.model_copy(update=played)
    return documents, damaged


def _as_it_was_set(lesson: KeptLesson, school_class: SchoolClass | None) -> KeptLesson:
    """A tournament that is under way goes on with the rules, and the taps, that it began with."""
    rules = lesson.match_rules or (MatchRules() if school_class else None)
    if rules and rules.game in GAMES:
        rules = rules.model_copy(update={"rules": {**GAMES[rules.game].former_settings, **rules.rules}})
    going_on = {"open_class": school_class.id, "scoring": "every_play"} if school_class else {}
    return lesson.model_copy(update={"match_rules": rules, **going_on})
