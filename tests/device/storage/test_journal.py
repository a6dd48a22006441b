import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from device.storage.journal import Journal
from device.storage.match_setup import MatchSetup
from referee.inputs import InputError
from tests.benchmarks.power_cuts import cut_power
from tests.device.storage.disks import full_disk
from tests.device.tables import FORWARD, GOAL, ROLL, START, UNDO, SmallTable

FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "format-1"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "journal.sqlite"


def one_nil(path, **setup):
    return SmallTable(path, **setup).taps(START, ROLL, FORWARD, GOAL)


def test_the_match_returns_paused_with_its_clock_and_its_undo(path):
    table = one_nil(path, teams={"home": {"name": "'; DROP TABLE matches; --"}, "away": {}})
    table.wait(42)
    again = SmallTable(path)
    assert (again.state, again.snapshot.paused, again.snapshot.clock_s) == (table.state, True, 42)
    assert again.snapshot.setup == table.snapshot.setup
    assert again.snapshot.last.ruling.calls[0].call == "goal"
    assert again.taps(UNDO).state.score.home == 0


def test_killing_the_process_loses_no_announced_call(tmp_path):
    assert cut_power(tmp_path, cuts=4, seed=1) > 0


def test_play_goes_on_with_a_full_disk_and_is_saved_once_there_is_room(path):
    table = SmallTable(path).taps(START)
    with full_disk():
        table.taps(ROLL, FORWARD, GOAL)
        table.wait(1)
    assert "goal" in table.announced
    assert table.updates[-1].snapshot.warning.code == "not_saving"
    table.wait(1)
    assert table.updates[-1].snapshot.warning is None
    assert SmallTable(path).state == table.state


@pytest.mark.parametrize("clean_stop", [True, False])
def test_a_box_that_starts_on_a_full_disk_still_has_its_match(tmp_path, path, clean_stop):
    before = one_nil(tmp_path / "before" / path.name)
    if clean_stop:
        before.journal.close()
    shutil.copytree(tmp_path / "before", tmp_path, dirs_exist_ok=True)
    with full_disk():
        table = SmallTable(path).taps(ROLL)
    assert (table.state.score.home, table.snapshot.warning.code) == (1, "not_saving")


def test_a_box_that_started_without_its_disk_saves_all_once_the_disk_is_back(path):
    before = one_nil(path)
    deleted = before.snapshot.match_id
    before.journal.close()
    with full_disk():
        table = SmallTable(path)
        table.new_match(table.snapshot.setup)
        assert not table.journal.delete(deleted)
        played = table.taps(START, ROLL).snapshot.match_id
    table.taps(FORWARD, GOAL).journal.close()
    again = SmallTable(path)
    assert ([match.id for match in again.journal.matches()], again.state) == ([played], table.state)


def test_a_result_reaches_the_outbox_on_a_full_disk(path):
    table = one_nil(path, fixture="final")
    with full_disk():
        table.taps({"do": "time_up"})
        assert table.journal.undelivered()[0]["winner"] == "home"


def test_open_questions_and_preferences_outlive_a_restart(path):
    table = one_nil(path)
    match_id = table.snapshot.match_id
    table.journal.record(match_id, [], waiting={"secret": "question"})
    table.journal.keep_preference("colour", ["red"])
    with Journal(path) as again:
        assert (again.match(match_id).waiting, again.preference("colour")) == (
            {"secret": "question"},
            ["red"],
        )
        again.record(match_id, [])
        assert (again.match(match_id).waiting, again.preference("other")) == (None, None)


@pytest.mark.parametrize("damaged_from", [0, 4096])
def test_a_damaged_database_is_set_aside_and_never_overwritten(path, damaged_from):
    for n in (1, 2):
        one_nil(path).journal.close()
        damaged = path.read_bytes()[:damaged_from] + bytes([n]) * 30_000
        path.write_bytes(damaged)
        table = SmallTable(path)
        assert (table.snapshot.warning.code, table.state.awaiting) == ("set_aside", "start")
        table.journal.close()
        assert path.with_name(f"journal.damaged-{n}.sqlite").read_bytes() == damaged


def test_a_newer_format_is_refused_untouched(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(InputError, match=r"journal\.sqlite: was made by a newer Touchline"):
        Journal(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    "ruling", ["'not json'", """json_set(ruling, '$.action.rest_mm', json('[300, 120]'))"""]
)
def test_a_match_that_cannot_be_replayed_keeps_its_result_and_blocks_nothing(path, ruling):
    one_nil(path).journal.close()
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(f"UPDATE entries SET ruling = {ruling} WHERE number = 4")
    table = SmallTable(path)
    assert table.state.awaiting == "start"
    assert table.journal.matches()[0].state["score"] == {"home": 1, "away": 0}


def test_a_deleted_match_leaves_no_name_on_the_disk(path):
    table = one_nil(path, teams={"home": {"name": "Forget-me-nots"}, "away": {}})
    named = table.snapshot.match_id
    table.new_match(table.snapshot.setup.model_copy(update={"teams": MatchSetup().teams}))
    table.delete_match(named)
    assert (table.journal.matches(), table.state.awaiting) == ([], "start")
    assert not any(b"Forget-me-nots" in file.read_bytes() for file in path.parent.iterdir())


def test_a_result_waits_in_the_outbox_until_its_newest_revision_is_delivered(path):
    table = one_nil(path, fixture="final").taps({"do": "time_up"})
    [won] = table.journal.undelivered()
    table.taps(UNDO).journal.mark_delivered(won["match"], won["revision"])
    [reopened] = SmallTable(path).journal.undelivered()
    assert (won["fixture"], won["winner"], reopened["winner"]) == ("final", "home", None)
    table.journal.mark_delivered(reopened["match"], reopened["revision"])
    assert table.journal.undelivered() == []


def test_a_format_1_journal_opens_whole(path):
    with closing(sqlite3.connect(path)) as db:
        db.executescript((FORMAT_1 / "journal.sql").read_text("utf-8"))
    table = SmallTable(path)
    billon, striker = table.journal.matches()
    assert (table.state.score.home, table.state.awaiting, table.snapshot.paused) == (1, "flick", True)
    assert (billon.setup.teams.home.name, len(table.journal.entries(billon.id))) == ("青チーム", 8)
    assert (striker.board["game"], striker.state["winner"]) == ("striker", "draw")
    assert table.journal.undelivered()[0]["fixture"] == "final"
    assert (billon.setup.rules["cross_by_colour"], table.journal.warning) == (False, None)
    assert "cross_by_colour" not in striker.setup.rules


def test_a_match_begun_after_the_upgrade_has_todays_defaults(path):
    one_nil(path).journal.close()
    assert "cross_by_colour" not in SmallTable(path).snapshot.setup.rules
