"""The hub with hosted tables, which need no broker."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from device.classroom.hub.competition import Competition
from device.classroom.hub.hub import Hub
from device.classroom.hub.roster import SILENCE_S
from device.classroom.hub.store import FILE_NAME, SchoolClass, Store
from device.classroom.protocol.messages import MatchRules, ResultNote
from referee.inputs import InputError
from referee.tournament.fixtures import Result
from tests.device.classroom.room import cup, finish
from tests.device.gpio.bench import until
from touchline.simulator.pupils import Pupils

FORMAT_1 = Path(__file__).parents[3] / "fixtures" / "format-1" / "hub.sql"


class Clock:
    now_s = 0.0

    def __call__(self):
        return self.now_s


def seat_tablets(hub, count=0):
    hub.host_tables(count, "Table {}".format)
    for hosted in hub.hosted.values():
        hosted.attended = lambda: True
    until(lambda: all(table.online and table.state for table in hub.overview.tables))
    return [hosted.table for hosted in hub.hosted.values()]


def send_to(hub, table):
    before = table.snapshot.setup.fixture
    until(hub.send_out)
    until(lambda: table.snapshot.setup.fixture != before)


def scores(hub):
    return [tuple(each.result.score.model_dump().values()) for each in hub.sheet.fixtures if each.result]


@pytest.mark.parametrize("game", ["billon", "striker"])
def test_a_tournament_plays_itself_out_on_tablets_alone(game):
    with Hub(None, rest_s=0) as hub, Pupils(seat_tablets(hub, 2), pace_s=0.001):
        hub.set_rules(MatchRules(game=game, rules={"turns": 2} if game == "striker" else {}))
        hub.draw(cup(5, "knock_out"))
        with hub.competition() as competition:
            competition.change(automatic=True)
        until(lambda: hub.sheet.finished)
        assert len(hub.sheet.champions) == 1 and len(scores(hub)) == 4
        assert {hosted.table.snapshot.board.game for hosted in hub.hosted.values()} == {game}


def test_the_lesson_survives_a_restart(tmp_path):
    clock = Clock()
    with Hub(tmp_path, clock) as hub:
        (table,) = seat_tablets(hub, 1)
        hub.set_rules(MatchRules(time_limit_s=180))
        hub.set_countdown(600)
        hub.draw(cup(3))
        send_to(hub, table)
        finish(table, 2, 0)
        send_to(hub, table)
        table.roll()
        clock.now_s = 100
        until(lambda: Store(tmp_path / FILE_NAME).lesson().left_s == 500)
        key = hub.hosted["Table 1"].key
    with Hub(tmp_path, Clock()) as hub:
        (table,) = seat_tablets(hub)
        overview = hub.overview
        assert (overview.left_s, overview.match_rules.time_limit_s, overview.tables[0].key) == (500, 180, key)
        assert scores(hub) == [(2, 0)] and table.snapshot.paused
        finish(table, 0, 1)
        until(lambda: scores(hub) == [(2, 0), (0, 1)])


def test_automatic_matches_wait_for_a_rest_and_stop_with_the_countdown():
    clock = Clock()
    with Hub(None, clock, rest_s=5) as hub:
        (table,) = seat_tablets(hub, 1)
        hub.draw(cup(3))
        hub.set_countdown(8)
        with hub.competition() as competition:
            competition.change(automatic=True)

        def play_and_wait(seconds):
            finish(table, 1, 0)
            until(lambda: not hub.sheet.at_tables and not hub.overview.tables[0].state.unsent_results)
            hub.tick()
            assert not hub.sheet.at_tables
            clock.now_s += seconds
            hub.tick()
            return bool(hub.sheet.at_tables)

        until(lambda: table.snapshot.setup.fixture)
        assert play_and_wait(5)
        until(lambda: not table.snapshot.match.over)
        assert not play_and_wait(5)
        assert hub.overview.left_s == 0


def test_a_friendly_is_not_interrupted_and_start_all_leaves_spare_tables_free():
    with Hub(None) as hub:
        friendly, booked, spare = seat_tablets(hub, 3)
        friendly.roll()
        until(lambda: hub.overview.tables[0].state.in_play)
        hub.draw(cup(3))
        send_to(hub, booked)
        until(lambda: hub.overview.tables[1].state.fixture)
        assert hub.command("start") == 2
        until(lambda: booked.snapshot.running)
        assert friendly.snapshot.setup.fixture is None and spare.snapshot.match.depth == 0


def test_the_teachers_result_outranks_the_tables_and_a_match_taken_back_does_not_count():
    with Hub(None) as hub:
        (table,) = seat_tablets(hub, 1)
        hub.draw(cup(2))
        key = hub.sheet.fixtures[0].key
        send_to(hub, table)
        table.roll()
        with hub.competition() as competition:
            competition.play_again(key)
        finish(table, 5, 0)
        until(lambda: not hub.hosted["Table 1"].journal.undelivered())
        assert scores(hub) == []
        send_to(hub, table)
        with hub.competition() as competition:
            competition.enter(key, Result(score={"home": 1, "away": 1}))
        finish(table, 3, 0)
        until(lambda: not hub.hosted["Table 1"].journal.undelivered())
        assert scores(hub) == [(1, 1)]


def test_a_hub_that_cannot_save_plays_on_and_leaves_the_results_with_the_table(tmp_path):
    with Hub(tmp_path) as hub:
        (table,) = seat_tablets(hub, 1)
        journal = hub.hosted["Table 1"].journal
        hub.draw(cup(3))
        hub._store._db.read("PRAGMA query_only = ON")
        send_to(hub, table)
        finish(table, 2, 0)
        send_to(hub, table)
        assert (scores(hub), hub.overview.warning.code) == ([(2, 0)], "not_saving")
        assert len(journal.undelivered()) == 1
        hub._store._db.read("PRAGMA query_only = OFF")
        until(lambda: not journal.undelivered())
    with Hub(tmp_path) as hub:
        assert scores(hub) == [(2, 0)]


def test_removing_a_table_frees_its_fixture_and_deletes_its_matches(tmp_path):
    with Hub(tmp_path) as hub:
        first, second = seat_tablets(hub, 2)
        hub.draw(cup(2))
        send_to(hub, first)
        hub.remove_table("Table 1")
        send_to(hub, second)
        assert len(list(tmp_path.glob("tables/*.sqlite"))) == 1
        with pytest.raises(InputError, match="no room"):
            hub.host_tables(30, str)


def test_a_box_that_falls_silent_or_is_only_retained_is_offline():
    clock = Clock()
    with Hub(None, clock) as hub:
        seat_tablets(hub, 1)
        state = hub.overview.tables[0].state
        hub.hear("Box", state, "retained")
        assert not hub.overview.tables[0].online
        hub.hear("Box", state)
        assert hub.overview.tables[0].online
        clock.now_s = SILENCE_S + 1
        hub.tick()
        assert [table.online for table in hub.overview.tables] == [False, True]


@given(st.lists(st.integers(0, 3), max_size=10).flatmap(lambda extra: st.permutations([0, 1, 2, 3, *extra])))
def test_a_result_counts_once_in_any_order_and_after_a_restart(deliveries):
    store, school_class = Store(None), SchoolClass(id="c", tournament=cup(2))
    competition = Competition(store, school_class)
    competition.send_out(["One"])
    ticket = competition.sheet.ticket(competition.sheet.fixtures[0].key)
    for revision in deliveries:
        score, winner = {"home": revision, "away": 0}, [None, "home"][revision % 2]
        note = {"match": "m", "fixture": ticket, "shootout": {"home": 0, "away": 0}}
        competition.report("One", ResultNote(revision=revision, score=score, winner=winner, **note))
    for sheet in (competition.sheet, Competition(store, school_class).sheet):
        assert [(line.played, line.scored, line.points) for line in sheet.standings] == [(1, 3, 3), (1, 0, 0)]
    store.close()


def test_a_correction_frees_the_table_of_a_final_that_should_not_be_played():
    competition = Competition(Store(None), SchoolClass(id="c", tournament=cup(4, "knock_out")))
    for key in ("1.0.3", "1.1.2"):
        competition.enter(key, Result(score={"home": 1, "away": 0}))
    competition.send_out(["One"])
    competition.enter("1.0.3", Result(score={"home": 0, "away": 1}))
    assert competition.send_out(["One"]) == 1
    assert competition.sheet.at_tables["One"].teams == (3, 1)


def test_format_1_still_opens_and_a_newer_one_is_left_untouched(tmp_path):
    path = tmp_path / FILE_NAME
    with closing(sqlite3.connect(path)) as db:
        db.executescript(FORMAT_1.read_text(encoding="utf-8"))
    with Hub(tmp_path) as hub:
        sheet = hub.sheet
        assert [sheet.tournament.teams[line.team].name for line in sheet.standings] == ["Zoé", "花子", "Sam"]
        assert scores(hub) == [(2, 0), (1, 1)] and list(sheet.at_tables) == ["Table 1"]
        assert list(hub.hosted) == ["Table 1"] and hub.overview.match_rules.time_limit_s == 300
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 2")
    before = path.read_bytes()
    with pytest.raises(InputError, match="newer Touchline"):
        Hub(tmp_path)
    assert path.read_bytes() == before
