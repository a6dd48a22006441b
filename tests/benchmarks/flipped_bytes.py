"""Flips one byte of a journal at a time, and checks that the box starts and shows every other match.

python -m tests.benchmarks.flipped_bytes [FLIPS]
"""

import logging
import random
import shutil
import sqlite3
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from device.storage.journal import FILE_NAME, Journal, is_whole
from device.storage.journal_formats import FIRST_SCHEMA
from device.storage.match_setup import MatchSetup
from device.storage.salvage import PAGE_BYTES
from device.table.table import Table
from referee.games import GAMES
from web.common.app import make_app
from web.history.pages import history_pages

MATCHES, PLAYS = 6, 8
FORMAT_1_COLUMNS = {
    "matches": "position, id, began, setup, board, clock_s, state",
    "entries": "match_id, number, clock_s, source, ruling",
}


def played_journal(path, dice):
    with Journal(path) as journal:
        table = Table(journal)
        for n in range(MATCHES):
            teams = {"home": {"name": f"チーム {n}"}, "away": {"name": "Lions"}}
            table.new_match(MatchSetup(board=dice.choice(list(GAMES)), teams=teams))
            for _ in range(PLAYS):
                match = table.snapshot.match
                table.tap(dice.choice(match.rules.choices(match.state)))
    return path.read_bytes()


def without_checksums(path):
    """The same matches in format 1."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(f"{FIRST_SCHEMA}; PRAGMA user_version = 1")
        db.execute("ATTACH ? AS played", [str(path)])
        for table, columns in FORMAT_1_COLUMNS.items():
            db.execute(f"INSERT INTO {table} SELECT {columns} FROM played.{table}")
        db.commit()
        return db.serialize()


class Reader:
    """Starts a Table on a journal's bytes, and reads every match as the pages do."""

    def __init__(self, folder):
        self.folder, self.app = folder, make_app("box", None)
        self.app.register_blueprint(history_pages(lambda: (self.table, self.journal)))

    def read(self, content):
        """Each listed match with its entries, and whether the user is told of damage."""
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()
        (self.folder / FILE_NAME).write_bytes(content)
        with Journal(self.folder / FILE_NAME) as self.journal:
            self.table, client = Table(self.journal), self.app.test_client()
            matches = [(record, self.journal.entries(record.id)) for record in self.journal.matches()]
            for path in ("/api/matches.csv", *(f"/api/matches/{record.id}.csv" for record, _ in matches)):
                assert client.get(path).status_code == 200, path
            assert self.journal.saved
            assert all(copy.read_bytes() == content for copy in self.journal.damaged_copies())
            told = self.journal.warning is not None or not all(is_whole(*match) for match in matches)
            return matches, told


def flip_bytes(folder, flips, seed, checksums):
    """Half of the flips fall on the headers of the file and its pages, where one byte matters most."""
    dice, reader, outcomes = random.Random(seed), Reader(folder / "flipped"), Counter()
    sound = played_journal(folder / FILE_NAME, dice)
    sound = sound if checksums else without_checksums(folder / FILE_NAME)
    expected, told = reader.read(sound)
    assert len(expected) == MATCHES and not told
    headers = [*range(120), *range(PAGE_BYTES - 800, PAGE_BYTES, 8)]
    headers += [start + at for start in range(PAGE_BYTES, len(sound), PAGE_BYTES) for at in range(14)]
    for n in range(flips):
        at = dice.choice(headers) if n % 2 else dice.randrange(len(sound))
        mask = dice.choice([0xFF, 1 << dice.randrange(8)])
        try:
            found, told = reader.read(sound[:at] + bytes([sound[at] ^ mask]) + sound[at + 1 :])
            touched = sum(match not in found for match in expected)
            assert touched <= 1 and len(found) <= MATCHES
            assert told or (not (touched and checksums) and len(found) == MATCHES)
        except Exception as error:
            error.add_note(f"byte {at} flipped with {mask:#x}")
            raise
        outcomes["no match touched" if not touched else "one, and told" if told else "one, unnoticed"] += 1
    return outcomes


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    for checksums in (True, False):
        with tempfile.TemporaryDirectory() as scratch:
            outcomes = flip_bytes(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 2000, 0, checksums)
        print("Today's format:" if checksums else "Format 1:", dict(outcomes))
