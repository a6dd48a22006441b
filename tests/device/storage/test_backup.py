import io
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from device.storage import backup
from device.storage.backup import finish_restore, stage_restore, write_backup
from device.storage.journal import FILE_NAME, Journal
from device.storage.settings import Settings, load_settings, save_settings
from referee.inputs import InputError
from tests.device.storage.test_settings import FORMAT_1
from tests.device.tables import FORWARD, GOAL, ROLL, START, SmallTable


def box_at(data, *actions, **chosen):
    save_settings(data, Settings(**chosen))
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
    assert load_settings(data) == Settings(mains_hz=60)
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
        ({"boards/old/board.toml": "format = 2"}, "^boards/old/board.toml: was made by a newer"),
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
