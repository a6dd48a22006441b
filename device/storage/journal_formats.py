"""The journal's tables in each format, and what a row without a checksum must hold to be used."""

import json
import sqlite3
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field, FiniteFloat, StrictInt, StrictStr

from device.storage.schema import UNUSABLE_ROW, Migration
from referee.games import GAMES

FORMAT = 2

FIRST_SCHEMA = """
CREATE TABLE matches (
    position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, began TEXT NOT NULL,
    setup TEXT NOT NULL, board TEXT NOT NULL, clock_s REAL NOT NULL DEFAULT 0, state TEXT
);
CREATE TABLE entries (
    match_id TEXT NOT NULL, number INTEGER NOT NULL, clock_s REAL NOT NULL, source TEXT NOT NULL,
    ruling TEXT NOT NULL, PRIMARY KEY (match_id, number)
);
CREATE TABLE outbox (match_id TEXT PRIMARY KEY, revision INTEGER NOT NULL, result TEXT NOT NULL)
"""


def _to_format_2(db: sqlite3.Connection) -> None:
    """Adds checksums and kept values. A played match keeps the rule settings that were then the defaults."""
    db.execute("ALTER TABLE matches ADD COLUMN seal INTEGER")
    db.execute("ALTER TABLE entries ADD COLUMN seal INTEGER")
    db.execute("""CREATE TABLE kept (
        match_id TEXT NOT NULL, name TEXT NOT NULL, body TEXT NOT NULL, seal INTEGER NOT NULL,
        PRIMARY KEY (match_id, name)
    )""")
    for (position,) in db.execute("SELECT position FROM matches WHERE state IS NOT NULL").fetchall():
        with suppress(*UNUSABLE_ROW):
            row = db.execute("SELECT setup, board FROM matches WHERE position = ?", [position]).fetchone()
            setup, game = json.loads(row["setup"]), json.loads(row["board"])["game"]
            setup["rules"] = GAMES[game].former_settings | setup["rules"]
            stored = json.dumps(setup, ensure_ascii=False)
            db.execute("UPDATE matches SET setup = ? WHERE position = ?", [stored, position])


MIGRATIONS: dict[int, Migration] = {2: _to_format_2}

ClockReading = Annotated[FiniteFloat, Field(ge=0, lt=1e9)]


class StoredTally(BaseModel):
    home: StrictInt
    away: StrictInt


class StoredOutcome(BaseModel):
    score: StoredTally
    shootout: StoredTally
    winner: Literal["home", "away", "draw"] | None


class StoredState(StoredOutcome):
    period: StrictStr
    awaiting: StrictStr


class StoredResult(StoredOutcome):
    match: StrictStr
    revision: StrictInt
    fixture: StrictStr


class StoredBoard(BaseModel):
    name: StrictStr
    game: Annotated[StrictStr, AfterValidator(lambda game: GAMES[game] and game)]


class StoredMatch(BaseModel):
    id: Annotated[StrictStr, Field(pattern=r"^[0-9A-Za-z_-]+$")]
    began: Annotated[StrictStr, AfterValidator(datetime.fromisoformat)]
    board: StoredBoard
    clock_s: ClockReading
    state: StoredState | None


class StoredCall(BaseModel):
    call: StrictStr
    side: StrictStr | None
    why: StrictStr


class StoredEntry(BaseModel):
    number: StrictInt
    clock_s: ClockReading
    source: StrictStr
    action: dict[str, object]
    calls: list[StoredCall]
    state: StoredState
