import io
import os
import sqlite3
import time
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from device.storage import backup
from device.storage.backup import erase_from_copies, finish_restore, stage_restore, write_backup
from device.storage.journal import FILE_NAME, Journal
from device.storage.match_setup import MatchSetup
from device.storage.settings import BoxSettings, load_settings, save_settings
from referee.inputs import InputError
from tests.device.storage.disks import full_disk
from tests.device.storage.test_settings import FORMAT_1
from tests.device.tables import FORWARD, GOAL, ROLL, START, SmallTable


def box_at(data, *actions, **chosen):
    save_settings(data, BoxSettings(**chosen))
    (data / "boards" / data.name).mkdir(parents=True)
    (data / "boards" / data.name / "board.toml").write_text(data.name)
    (data / "access.json").write_text(data.name)
    return SmallTable(data / FILE_NAME).taps(*actions).journal


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A backup of a running box, with a goal in its one match."""
    data, out = tmp_path_factory.mktemp("backup") / "old", io.BytesIO()
    with box_at(data, START, ROLL, FORWARD, GOAL, mains_hz=60, port=81) as journal:
        write_backup(data, journal, out)
    return out.getvalue()


@pytest.fixture
def data(tmp_path):
    box_at(tmp_path / "new", START).close()
    return tmp_path / "new"


def repacked(saved, changes=(), top=""):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(saved)) as old, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as new:
        for name, content in ({name: old.read(name) for name in old.namelist()} | dict(changes)).items():
            if content is not None:
                new.writestr(top + name, content)
    return io.BytesIO(out.getvalue())


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def goals(data):
    with Journal(data / FILE_NAME) as journal:
        return [match.state["score"]["home"] for match in journal.matches()]


def assert_restored(data):
    assert goals(data) == [1] and goals(data / backup.REPLACED) == [0]
    assert [board.name for board in (data / "boards").iterdir()] == ["old"]
    assert load_settings(data) == BoxSettings(mains_hz=60)
    assert (data / "access.json").read_text() == "new"


@pytest.mark.parametrize("top", ["", "touchline-backup/"])
def test_a_restore_brings_matches_boards_and_settings_but_keeps_pin_and_port(saved, data, top):
    stage_restore(data, repacked(saved, top=top))
    assert goals(data) == [0]
    finish_restore(data)
    assert_restored(data)
    assert "access.json" not in zipfile.ZipFile(io.BytesIO(saved)).namelist()


def test_format_1(data):
    with (FORMAT_1 / "backup.zip").open("rb") as file:
        stage_restore(data, file)
    finish_restore(data)
    assert_restored(data)
    with Journal(data / FILE_NAME) as journal:
        assert journal.matches()[0].setup.rules["cross_by_colour"] is False


def restore(data, archive):
    stage_restore(data, archive)
    finish_restore(data)


def test_each_restore_keeps_its_own_copy_of_what_it_replaced(saved, data):
    for _ in range(3):
        restore(data, io.BytesIO(saved))
    assert [goals(folder) for folder in backup.replaced_copies(data).values()] == [[0], [1], [1]]


def test_a_backup_has_no_join_code_and_a_restore_keeps_the_boxs_own(tmp_path):
    hub, out = {"address": "hub.local", "table": "Window"}, io.BytesIO()
    with box_at(tmp_path / "old", START, hub=hub | {"join_code": "01234567"}) as journal:
        write_backup(tmp_path / "old", journal, out)
    with zipfile.ZipFile(out) as archive:
        assert not any(b"01234567" in archive.read(name) for name in archive.namelist())
    box_at(tmp_path / "new", hub=hub | {"table": "Door", "join_code": "76543210"}).close()
    restore(tmp_path / "new", out)
    restored = load_settings(tmp_path / "new").hub
    assert (restored.table, restored.join_code) == ("Window", "76543210")


def test_a_backup_in_1970_on_a_full_disk_holds_what_the_disk_refused(tmp_path, data, monkeypatch):
    table, out = SmallTable(data / FILE_NAME), io.BytesIO()
    os.utime(data / "boards" / "new" / "board.toml", (0, 0))
    with monkeypatch.context() as patched, full_disk():
        patched.setattr(time, "localtime", lambda *_: time.gmtime(0))
        write_backup(data, table.taps(ROLL, FORWARD, GOAL).journal, out)
    restore(tmp_path / "other", out)
    assert goals(tmp_path / "other") == [1]


def test_a_backup_with_a_damaged_match_restores_the_rest(tmp_path, data):
    table, out = SmallTable(tmp_path / FILE_NAME, teams={"home": {"name": "Lions"}, "away": {}}), io.BytesIO()
    table.taps(START).new_match(table.snapshot.setup.model_copy(update={"teams": MatchSetup().teams}))
    write_backup(tmp_path, table.taps(START, ROLL, FORWARD, GOAL).journal, out)
    damaged = table.journal.snapshot().replace(b"Lions", b"Li\xffns")
    restore(data, repacked(out.getvalue(), {FILE_NAME: damaged}))
    with Journal(data / FILE_NAME) as journal:
        assert (journal.warning.code, len(journal.damaged_copies())) == ("set_aside", 1)
    assert goals(data) == [1]


def test_erasing_reaches_every_copy_in_the_data_folder(tmp_path):
    data, out = tmp_path / "box", io.BytesIO()
    table = SmallTable(data / FILE_NAME, teams={"home": {"name": "Forget-me-nots"}, "away": {}})
    table.taps(START).new_match(table.snapshot.setup.model_copy(update={"teams": MatchSetup().teams}))
    write_backup(data, table.taps(START).journal, out)
    (data / "journal.damaged-1.sqlite").write_bytes(table.journal.snapshot().replace(b"Forget", b"F\xffrget"))
    (data / "journal.damaged-2.sqlite").write_bytes(b"another family's match")
    table.journal.close()
    restore(data, out)
    stage_restore(data, out)
    with Journal(data / FILE_NAME) as journal:
        assert journal.erase(journal.ids_mentioning("Forget-me-nots"))
        assert erase_from_copies(data, "Forget-me-nots")
        assert not [file for file, content in contents(data).items() if b"me-nots" in content]
        assert [copy.name for copy in journal.damaged_copies()] == ["journal.damaged-2.sqlite"]
    assert goals(data / backup.REPLACED) == goals(data / backup.READY) == [0]


@pytest.mark.parametrize("cut_at", range(3))
def test_a_restore_cut_short_is_finished_at_the_next_start(saved, data, monkeypatch, cut_at):
    def rename(path, target):
        if path.name == backup.PARTS[cut_at]:
            raise KeyboardInterrupt
        path.replace(target)

    stage_restore(data, io.BytesIO(saved))
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(Path, "rename", rename)
        finish_restore(data)
    finish_restore(data)
    assert_restored(data)


def database(script):
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(script)
        return db.serialize()


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"backup.json": None}, "not a Touchline backup"),
        ({"backup.json": '{"format": 2}'}, "^backup.json: was made by a newer"),
        ({FILE_NAME: None}, "not a Touchline backup"),
        ({FILE_NAME: "junk" * 500}, "not a Touchline backup"),
        ({FILE_NAME: database("CREATE TABLE recipes (x)")}, "not a Touchline backup"),
        (
            {FILE_NAME: database("CREATE TABLE recipes (x); PRAGMA user_version = 1")},
            "not a Touchline backup",
        ),
        ({FILE_NAME: database("PRAGMA user_version = 99")}, "^journal.sqlite: was made by a newer"),
        ({"settings.toml": "mains_hz = 3"}, "^settings.toml: mains_hz"),
        ({"boards/old/board.toml": "format = 2"}, "^boards.old.board.toml: was made by a newer"),
        ({f"{n}": "" for n in range(backup.LIMIT_FILES)}, "at most"),
        ({f"{n}": "" for n in range(2 * backup.LIMIT_FILES)}, "at most"),
    ],
)
def test_a_bad_backup_is_refused_and_changes_nothing(saved, data, changes, said):
    before = contents(data)
    with pytest.raises(InputError, match=said):
        stage_restore(data, repacked(saved, changes))
    finish_restore(data)
    assert contents(data) == before


def test_a_backup_that_unpacks_too_large_is_refused(saved, data, monkeypatch):
    monkeypatch.setattr(backup, "UNPACKED_LIMIT_BYTES", 1 << 20)
    with pytest.raises(InputError, match="at most"):
        stage_restore(data, repacked(saved, {"boards/old/photo.png": bytes(1 << 20)}))


def test_only_a_backups_own_files_are_unpacked(saved, data):
    strays = [
        "../stray",
        "boards/../../../stray",
        "boards/old/../../stray",
        str(data / "stray"),
        "access.json",
    ]
    stage_restore(data, repacked(saved, dict.fromkeys(strays, "x")))
    finish_restore(data)
    assert_restored(data)
    assert not list(data.parent.rglob("stray"))


@settings(max_examples=40)
@given(st.data())
def test_any_damage_is_refused_or_harmless(saved, tmp_path_factory, draw):
    damaged = bytearray(saved)
    damaged[draw.draw(st.integers(-350, 60))] ^= draw.draw(st.integers(1, 255))
    data = tmp_path_factory.mktemp("data")
    try:
        stage_restore(data, io.BytesIO(damaged))
    except InputError:
        assert not list(data.iterdir())
    else:
        assert goals(data / backup.READY) == [1]
