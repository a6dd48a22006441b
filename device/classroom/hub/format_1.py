"""The hub's first format, and what its rows become in the second."""

import json
import sqlite3
from contextlib import suppress
from typing import TypeVar

from pydantic import ValidationError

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

SEARCHED_BYTES = 64
"""How far before the place where a parser gives up the damage may lie."""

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
                undecodable = isinstance(body, bytes)
                if mended := _with_one_bit_mended(model, body if undecodable else str(body).encode()):
                    found[str(name)] = mended
                if not (mended and undecodable):  # Salvaging a damaged file would drop such a row unmended.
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


def _with_one_bit_mended(model: type[M], body: bytes) -> M | None:
    """Format 1 keeps a class only once, and all its results hang on it. Mends it if just one flip would."""
    end = _end_of_fault(model, body)
    mended = []
    for place in range(max(0, end - SEARCHED_BYTES), min(end, len(body))):
        for bit in range(8):
            with suppress(ValueError):
                mended.append(
                    model.model_validate_json(
                        body[:place] + bytes([body[place] ^ 1 << bit]) + body[place + 1 :]
                    )
                )
    # Keys are read in any letter case, so two flips can give the same document.
    return mended[0] if mended and all(each == mended[0] for each in mended) else None


def _end_of_fault(model: type[M], body: bytes) -> int:
    try:
        model.model_validate(json.loads(body.decode()))
    except UnicodeDecodeError as error:
        return error.end + 2
    except json.JSONDecodeError as error:
        return len(error.doc[: error.pos].encode()) + SEARCHED_BYTES // 4
    except ValidationError as error:
        unknown = (
            str(each["loc"][-1]).encode() for each in error.errors() if each["type"] == "extra_forbidden"
        )
        return next((body.find(key) + len(key) for key in unknown), 0)
    return 0


def _as_it_was_set(lesson: KeptLesson, school_class: SchoolClass | None) -> KeptLesson:
    """A tournament that is under way goes on with the rules, and the taps, that it began with."""
    rules = lesson.match_rules or (MatchRules() if school_class else None)
    if rules and rules.game in GAMES:
        rules = rules.model_copy(update={"rules": {**GAMES[rules.game].former_settings, **rules.rules}})
    going_on = {"open_class": school_class.id, "scoring": "every_play"} if school_class else {}
    return lesson.model_copy(update={"match_rules": rules, **going_on})
