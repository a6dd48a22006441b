"""The hub's database: its first format, damage, and a full disk."""

import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from device.classroom.hub.hub import Hub
from device.classroom.hub.store import FILE_NAME, FORMAT
from referee.inputs import InputError
from referee.tournament.fixtures import Result
from tests.device.classroom.room import cup, finish, scores, seat_tablets, send_to
from tests.device.gpio.bench import until
from tests.device.storage.disks import full_disk

FORMAT_1 = Path(__file__).parents[3] / "fixtures" / "format-1" / "hub.sql"


def write_format_1(folder):
    with closing(sqlite3.connect(folder / FILE_NAME)) as db:
        db.executescript(FORMAT_1.read_text(encoding="utf-8"))


def test_format_1_opens_whole_and_goes_on_with_its_own_rules(tmp_path):
    write_format_1(tmp_path)
    for _ in ("migrated", "opened again"):
        with Hub(tmp_path) as hub:
            sheet, overview = hub.sheet, hub.overview
            assert [sheet.tournament.teams[line.team].name for line in sheet.standings] == [
                "Zoé",
                "花子",
                "Sam",
            ]
            assert scores(hub) == [(2, 0), (1, 1)] and list(sheet.at_tables) == ["Table 1"]
            assert (hub.hosted["Table 1"].key, round(overview.left_s, -2), overview.warning) == (
                "COXJbkTHq7F8H95j",
                600,
                None,
            )
            (table,) = seat_tablets(hub)
            setup = until(lambda table=table: table.snapshot.setup.fixture and table.snapshot.setup)
            assert (setup.rules, setup.time_limit_s) == ({"cross_by_colour": False}, 300)
            assert (setup.teams.home.name, setup.teams.home.players) == ("#1", ("花子",))


def test_a_newer_format_is_left_untouched(tmp_path):
    path = tmp_path / FILE_NAME
    with closing(sqlite3.connect(path)) as db:
        db.executescript(
            f"PRAGMA user_version = {FORMAT + 1}; PRAGMA application_id = {FORMAT + 1}; CREATE TABLE t (x)"
        )
    before = path.read_bytes()
    with pytest.raises(InputError, match="newer Touchline"):
        Hub(tmp_path)
    assert path.read_bytes() == before


def flips(folder, count):
    """Gives folders whose hub database has one byte flipped: mostly among those in use, and its header's."""
    whole, chance = (folder / FILE_NAME).read_bytes(), random.Random(16)
    used = [place for place, byte in enumerate(whole) if byte]
    for number, place in enumerate(chance.sample(used, count) + chance.sample(range(120), count // 5)):
        damaged = bytearray(whole)
        damaged[place] ^= chance.choice([1, 4, 32, 255])
        (copy := folder / str(number)).mkdir()
        (copy / FILE_NAME).write_bytes(damaged)
        yield copy, place


def test_one_flipped_byte_costs_nothing(tmp_path):
    with Hub(tmp_path) as hub:
        hub.add_tables(2, "Table {}".format, "paper")
        hub.draw(cup(6))
        with hub.competition() as competition:
            for goals, fixture in enumerate(competition.sheet.fixtures):
                competition.enter(fixture.key, Result(score={"home": goals, "away": 1}))
        before = hub.sheet
    for folder, place in flips(tmp_path, 60):
        with Hub(folder) as hub:
            hub.tick()
            assert (hub.sheet.school_class, hub.sheet.bookings) == (before.school_class, before.bookings), (
                place
            )
            assert len(hub.overview.tables) == 2


def test_one_flipped_byte_in_format_1_never_stops_the_hub(tmp_path):
    write_format_1(tmp_path)
    for folder, place in flips(tmp_path, 40):
        with Hub(folder) as hub:
            hub.tick()
            assert hub.overview.warning or hub.sheet.standings, place


def test_on_a_full_disk_results_count_and_deleting_the_class_does_not_claim_success(tmp_path):
    def names_on_disk():
        return any(b"Pupil" in file.read_bytes() for file in tmp_path.rglob("*.*"))

    with Hub(tmp_path) as hub:
        (table,) = seat_tablets(hub, 1)
        hub.draw(cup(3))
        send_to(hub, table)
        with full_disk():
            finish(table, 2, 0)
            send_to(hub, table)
            finish(table, 0, 1)
            until(lambda: scores(hub) == [(2, 0), (0, 1)])
            assert not hub.delete_class()
            until(lambda: table.snapshot.setup.class_id is None)
            assert (
                names_on_disk() and not hub.overview.erased_here and hub.overview.yet_to_erase == ["Table 1"]
            )
        until(lambda: hub.overview.erased_here and not hub.overview.yet_to_erase)
        assert not names_on_disk()


@pytest.mark.parametrize(
    "damage", [(b'"tournament":', b'"tournament";'), (b"edition", b"edytion"), (b"Sam", b"S\xe1m")]
)
def test_a_class_of_format_1_with_one_bad_bit_is_mended(tmp_path, damage):
    write_format_1(tmp_path)
    path = tmp_path / FILE_NAME
    path.write_bytes(path.read_bytes().replace(*damage, 1))
    with Hub(tmp_path) as hub:
        assert scores(hub) == [(2, 0), (1, 1)]
        assert hub.overview.warning or not damage[1].isascii()
        assert hub.sheet.tournament.teams[2].name == "Sam"
        assert hub.delete_class() and not list(tmp_path.glob("*damaged*"))
