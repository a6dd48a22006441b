import random
import sqlite3
import threading
from contextlib import closing

import pytest

from device.storage import database
from device.storage.database import Database
from device.storage.files import sole_user_of
from referee.inputs import InputError
from tests.device.storage.disks import full_disk, read_only
from tests.systems import needs_file_modes

SCHEMA = "CREATE TABLE pupils (name TEXT PRIMARY KEY)"


def shout(db):
    db.execute("UPDATE pupils SET name = upper(name)")


MIGRATIONS = {2: "ALTER TABLE pupils ADD COLUMN goals INTEGER NOT NULL DEFAULT 7", 3: shout}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "class.sqlite"


def add(name):
    return [("INSERT INTO pupils (name) VALUES (?)", (name,))]


def names(db):
    return [row["name"] for row in db.read("SELECT name FROM pupils ORDER BY rowid")]


def on_disk(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0], db.execute("SELECT * FROM pupils").fetchall()


def first_format(path):
    with closing(Database(path, SCHEMA, 1)) as db:
        db.write(add("Aki"))


def test_an_old_file_goes_through_each_migration_once(path):
    first_format(path)
    with closing(Database(path, SCHEMA, 3, MIGRATIONS)) as db:
        db.write(add("Bo"))
    Database(path, SCHEMA, 3, MIGRATIONS).close()
    assert on_disk(path) == (3, [("AKI", 7), ("Bo", 7)])
    assert [file.name for file in path.parent.iterdir()] == [path.name]


def test_a_migration_that_is_cut_short_leaves_the_format_before_it(path):
    def cut_short(db):
        shout(db)
        if db.execute("PRAGMA database_list").fetchone()["file"]:
            raise KeyboardInterrupt

    first_format(path)
    with pytest.raises(KeyboardInterrupt):
        Database(path, SCHEMA, 3, MIGRATIONS | {3: cut_short})
    assert on_disk(path) == (2, [("Aki", 7)])


def test_an_old_file_on_a_full_disk_is_migrated_in_memory_and_later_on_disk(path):
    first_format(path)
    with full_disk():
        db = Database(path, SCHEMA, 3, MIGRATIONS)
        assert (db.write(add("Bo")), names(db)) == (False, ["AKI", "Bo"])
    db.close()
    assert on_disk(path) == (3, [("AKI", 7), ("Bo", 7)])


def test_a_new_format_needs_its_migration_and_an_older_release_refuses_its_file(path):
    with pytest.raises(ValueError, match="needs a migration"):
        Database(path, SCHEMA, 2)
    Database(path, SCHEMA, 3, {2: shout, 3: shout}).close()
    with pytest.raises(InputError, match="newer"):
        Database(path, SCHEMA, 2, {2: shout})


def test_a_write_that_breaks_a_constraint_is_dropped_whole_and_blocks_no_other(path):
    with closing(Database(path, SCHEMA, 1)) as db:
        db.write(add("Aki"))
        db.write(add("half") + add("Aki"))
        with read_only(db):
            for name in ("Bo", "Aki", "\ud800", "Cy"):
                db.write(add(name))
        assert db.write(add("Di")) and db.warning is None
    assert on_disk(path)[1] == [("Aki",), ("Bo",), ("Cy",), ("Di",)]


def test_refused_writes_are_bounded_yet_an_erasure_still_goes_in(path, monkeypatch):
    monkeypatch.setattr(database, "BACKLOG_LIMIT_BYTES", 10_000)
    with closing(Database(path, SCHEMA, 1)) as db:
        db.write(add("Aki"))
        with read_only(db):
            for n in range(100):
                db.write(add(f"{n:01000}"))
            assert not db.erase([("DELETE FROM pupils WHERE name = 'Aki'", ())])
            assert (len(names(db)), db.warning.code) == (10, "not_saving")
        assert db.write()
        assert not any(b"Aki" in file.read_bytes() for file in path.parent.iterdir())
    assert len(on_disk(path)[1]) == 10


def test_no_write_waits_for_a_backup(path, monkeypatch):
    copying, written = threading.Event(), threading.Event()

    class SlowCard(sqlite3.Connection):
        def backup(self, target):
            self.execute("BEGIN").execute("SELECT * FROM pupils").fetchall()
            copying.set()
            assert written.wait(30)
            super().backup(target)

    with closing(Database(path, SCHEMA, 1)) as db:
        db.write(add("Aki"))
        monkeypatch.setattr(database, "connect", lambda where: sqlite3.connect(where, factory=SlowCard))
        writer = threading.Thread(target=lambda: copying.wait(30) and db.write(add("Bo")) and written.set())
        writer.start()
        path.with_name("copy").write_bytes(db.snapshot())
        writer.join()
    assert on_disk(path.with_name("copy")) == (1, [("Aki",)])


def test_erasing_leaves_no_byte_even_of_rows_that_moved_between_pages(path):
    dice = random.Random(0)
    with closing(Database(path, SCHEMA, 1)) as db:
        for n in range(20):
            kinds = [dice.choice(["gone", "kept"]) for _ in range(40)]
            db.write(add(f"{dice.random()}{kind}{n * 'x' * dice.randrange(20)}")[0] for kind in kinds)
        assert db.erase([("DELETE FROM pupils WHERE name LIKE '%gone%'", ())])
        stored = b"".join(file.read_bytes() for file in path.parent.iterdir())
    assert b"kept" in stored and b"gone" not in stored


def test_damage_that_appears_while_the_box_runs_is_mended(path):
    with closing(Database(path, SCHEMA, 1)) as db:
        db.erase(add("Aki"))
        with path.open("r+b") as file:
            file.seek(4096)
            file.write(b"\xff")
        db.read("PRAGMA shrink_memory")
        assert names(db) == ["Aki"]
        assert db.write(add("Bo")) and db.warning.code == "set_aside"
    assert on_disk(path)[1] == [("Aki",), ("Bo",)]


@needs_file_modes
def test_the_data_folder_has_one_user_and_is_private_even_if_it_was_not(path):
    first_format(path)
    path.chmod(0o644)
    path.parent.chmod(0o755)
    with sole_user_of(path.parent), closing(Database(path, SCHEMA, 1)):
        assert not any(each.stat().st_mode & 0o077 for each in [path.parent, *path.parent.iterdir()])
        with pytest.raises(InputError, match="in use"):
            sole_user_of(path.parent).__enter__()
    with sole_user_of(path.parent):
        pass


@needs_file_modes
def test_a_folder_that_everyone_shares_keeps_its_rights(tmp_path):
    tmp_path.chmod(0o1777)
    with sole_user_of(tmp_path):
        assert tmp_path.stat().st_mode & 0o7777 == 0o1777
