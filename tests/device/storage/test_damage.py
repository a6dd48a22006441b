import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from device.storage.journal import FILE_NAME, Journal
from referee.inputs import InputError
from tests.benchmarks.flipped_bytes import MATCHES, Reader, flip_bytes, played_journal
from tests.device.storage.test_journal import one_nil
from tests.device.tables import SmallTable


@pytest.mark.parametrize("checksums", [True, False])
def test_no_flipped_byte_stops_the_box_or_hides_another_match(tmp_path, checksums):
    outcomes = flip_bytes(tmp_path, 50, seed=1, checksums=checksums)
    assert outcomes["one, and told"] and outcomes["no match touched"]


def test_a_flipped_version_or_page_size_costs_nothing_but_a_newer_format_is_still_refused(tmp_path):
    sound, reader = played_journal(tmp_path / FILE_NAME, random.Random(0)), Reader(tmp_path / "flipped")
    for at, mask in [(0, 1), (16, 0x10), (18, 0xFF), (60, 0x80), (63, 1), (63, 2), (63, 0xFF), (100, 0xFF)]:
        damaged = sound[:at] + bytes([sound[at] ^ mask]) + sound[at + 1 :]
        found, told = reader.read(damaged)
        assert (len(found), told) == (MATCHES, True)
        assert [copy.read_bytes() for copy in reader.journal.damaged_copies()] == [damaged]
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as db:
        db.executescript("PRAGMA user_version = 3; PRAGMA application_id = 3")
    with pytest.raises(InputError, match="newer"):
        Journal(tmp_path / FILE_NAME)


@pytest.mark.parametrize("content", [b"", bytes(8192)])
def test_an_emptied_journal_is_not_taken_for_a_new_one(tmp_path, content):
    (tmp_path / FILE_NAME).write_bytes(content)
    assert SmallTable(tmp_path / FILE_NAME).snapshot.warning.code == "set_aside"


def test_the_plays_in_the_log_are_saved_from_a_file_that_a_power_cut_damaged(tmp_path):
    table = one_nil(tmp_path / "running" / FILE_NAME)
    shutil.copytree(tmp_path / "running", tmp_path / "cut")
    with (tmp_path / "cut" / FILE_NAME).open("r+b") as file:
        file.write(bytes(100))
    again = SmallTable(tmp_path / "cut" / FILE_NAME)
    assert (again.state, again.snapshot.warning.code) == (table.state, "set_aside")
