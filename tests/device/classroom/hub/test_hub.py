"""The hub with hosted tables, which need no broker."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from device.classroom.hub.competition import Competition
from device.classroom.hub.hub import Hub
from device.classroom.hub.records import SchoolClass
from device.classroom.hub.roster import SILENCE_S
from device.classroom.hub.store import Store
from device.classroom.member.member import Member
from device.classroom.protocol.messages import MatchRules, ResultNote
from device.storage.match_setup import Team
from referee.inputs import InputError
from referee.messages import Message
from referee.tournament.fixtures import Result
from tests.device.classroom.room import Clock, cup, finish, scores, seat_tablets, send_to
from tests.device.gpio.bench import until
from tests.device.storage.disks import read_only
from touchline.simulator.pupils import Pupils
from vision.reports import Answer, Question


@pytest.mark.parametrize("game", ["billon", "striker"])
def test_a_tournament_plays_itself_out_on_tablets_alone(game):
    with Hub(None, rest_s=0) as hub, Pupils(seat_tablets(hub, 2), pace_s=0.001):
        hub.set_rules(MatchRules(game=game, rules={"turns": 2} if game == "striker" else {}), "every_play")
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
        hub.tick()
        key = hub.hosted["Table 1"].key
    with Hub(tmp_path, Clock()) as hub:
        (table,) = seat_tablets(hub)
        overview = hub.overview
        assert (overview.left_s, overview.lesson.match_rules.time_limit_s, overview.tables[0].kept.key) == (
            500,
            180,
            key,
        )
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
        assert hub.command("start").told == ["Table 1", "Table 2"]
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
        until(lambda: table.snapshot.setup.fixture is None)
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
        with read_only(hub._store._db):
            send_to(hub, table)
            finish(table, 2, 0)
            send_to(hub, table)
            assert (scores(hub), hub.overview.warning.code) == ([(2, 0)], "not_saving")
            assert len(journal.undelivered()) == 1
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
        assert first.snapshot.setup.teams.home == Team()
        assert len(list(tmp_path.glob("tables/*.sqlite"))) == 1
        with pytest.raises(InputError, match="no room"):
            hub.add_tables(30, str)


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
def test_a_result_counts_as_it_first_ended_in_any_order_and_after_a_restart(deliveries):
    store, school_class = Store(None), SchoolClass(id="c", tournament=cup(2))
    competition = Competition(store, school_class)
    competition.send_out(["One"])
    ticket = competition.sheet.ticket(competition.sheet.fixtures[0].key)
    for revision in deliveries:
        score, winner = {"home": revision, "away": 0}, [None, "home"][revision % 2]
        note = {"match": "m", "fixture": ticket, "shootout": {"home": 0, "away": 0}}
        note["first"] = {"score": {"home": 1, "away": 0}} if revision > 1 else None
        competition.report("One", ResultNote(revision=revision, score=score, winner=winner, **note))
    for sheet in (competition.sheet, Competition(store, school_class).sheet):
        assert [(line.played, line.scored, line.points) for line in sheet.standings] == [(1, 1, 3), (1, 0, 0)]
        assert sheet.booking(sheet.disputed[0]).latest.revision == 3
    store.close()


def test_a_correction_frees_the_table_of_a_final_that_should_not_be_played():
    competition = Competition(Store(None), SchoolClass(id="c", tournament=cup(4, "knock_out")))
    for key in ("1.0.3", "1.1.2"):
        competition.enter(key, Result(score={"home": 1, "away": 0}))
    competition.send_out(["One"])
    competition.enter("1.0.3", Result(score={"home": 0, "away": 1}))
    assert competition.send_out(["One"]) == 1
    assert competition.sheet.at_tables["One"].teams == (3, 1)


def test_a_finished_result_changes_only_with_consent_and_is_then_marked():
    with Hub(None) as hub:
        (table,) = seat_tablets(hub, 1)
        hub.draw(cup(2))
        send_to(hub, table)
        finish(table, 2, 0)
        for accepted, goals, stands in ((False, 99, (2, 0)), (True, 3, (0, 3))):
            table.tap({"do": "correct", "score": {"home": 0, "away": goals}})
            (fixture,) = until(lambda: hub.sheet.disputed)
            assert (scores(hub), hub.sheet.corrected) == ([(2, 0)], set())
            with hub.competition() as competition:
                competition.settle(fixture.key, accepted)
            assert (scores(hub), hub.sheet.disputed) == ([stands], [])
        assert hub.sheet.corrected == {fixture.key}


def test_a_score_corrected_before_the_end_counts_but_is_marked():
    with Hub(None) as hub:
        (table,) = seat_tablets(hub, 1)
        hub.draw(cup(2))
        send_to(hub, table)
        table.kick_off()
        table.tap({"do": "correct", "score": {"home": 0, "away": 99}})
        table.finish()
        assert until(lambda: scores(hub)) == [(0, 99)] and hub.sheet.corrected


def test_a_result_after_the_end_changes_no_champion_until_it_is_reopened():
    with Hub(None) as hub:
        first, second = seat_tablets(hub, 2)
        hub.draw(cup(4))
        send_to(hub, first)
        until(lambda: second.snapshot.setup.fixture)
        second.kick_off()
        finish(first, 1, 0)
        until(lambda: scores(hub) and hub.overview.tables[1].state.in_play)
        with hub.competition() as competition:
            competition.end(True)
        champions = hub.sheet.champions
        finish(second, 9, 0)
        until(lambda: not second.journal.undelivered())
        assert (hub.sheet.champions, scores(hub)) == (champions, [(1, 0)])
        with hub.competition() as competition:
            competition.end(False)
        assert scores(hub) == [(1, 0), (9, 0)]


def test_a_level_knock_out_match_goes_to_its_shoot_out():
    with Hub(None) as hub:
        (table,) = seat_tablets(hub, 1)
        hub.draw(cup(2, "knock_out"))
        send_to(hub, table)
        finish(table, 1, 1)
        assert table.snapshot.match.state.in_shootout and not table.snapshot.match.over
        with Pupils([table], pace_s=0.001):
            until(lambda: hub.sheet.champions)


def test_finish_waits_for_the_answer_to_an_open_question():
    with Hub(None) as hub:
        (table,) = seat_tablets(hub, 1)
        hub.set_rules(MatchRules(), "every_play")
        hub.draw(cup(2))
        send_to(hub, table)
        table.kick_off()
        goal = Answer(Message("yes", "Yes"), ({"do": "correct", "score": {"home": 1, "away": 0}},))
        table.propose(
            [Question(Message("ask", "Goal?"), (Answer(Message("no", "No")), goal))], table.watched[1]
        )
        hub.command("finish")
        until(lambda: table.snapshot.finishing)
        assert not table.snapshot.match.over
        table.answer(table.snapshot.question.id, 1)
        assert until(lambda: scores(hub)) == [(1, 0)]


@pytest.mark.parametrize("was_in_play", [False, True])
def test_finish_ends_a_match_that_the_hub_has_yet_to_hear_of_unless_it_was_meant_for_the_last(
    monkeypatch, was_in_play
):
    with Hub(None) as hub:
        (table,) = seat_tablets(hub, 1)
        if was_in_play:
            table.kick_off()
            until(lambda: hub.overview.tables[0].state.in_play)
        monkeypatch.setattr(Member, "_report", lambda _: None)
        table.new_match(table.snapshot.setup)
        table.kick_off()
        hub.command("finish")
        hub.command("mute")
        until(lambda: table.snapshot.muted)
        assert table.snapshot.running == was_in_play


def test_start_all_plays_fixtures_with_the_newest_rules_and_deleting_the_class_keeps_them():
    with Hub(None) as hub:
        booked, spare = seat_tablets(hub, 2)
        hub.draw(cup(3))
        for game, limit_s in (("billon", 180), ("striker", 300)):
            hub.set_rules(MatchRules(game=game, time_limit_s=limit_s))
            assert until(lambda: hub.command("start").told) in (["Table 1"], ["Table 2"])
            playing = until(lambda: next((t for t in (booked, spare) if t.snapshot.running), None))
            now = playing.snapshot
            assert (now.board.game, now.setup.time_limit_s, bool(now.setup.fixture)) == (game, limit_s, True)
            playing.finish()
            until(
                lambda: (
                    not hub.sheet.at_tables and not any(t.state.unsent_results for t in hub.overview.tables)
                )
            )
        hub.delete_class()
        until(lambda: not hub.overview.yet_to_erase)
        assert playing.snapshot.setup.time_limit_s == 300


def test_a_waiting_fixture_follows_the_rules_the_teams_and_the_draw():
    with Hub(None) as hub:
        (table,) = seat_tablets(hub, 1)
        hub.draw(cup(2))
        send_to(hub, table)
        hub.set_rules(MatchRules(game="striker", time_limit_s=120))
        until(lambda: (table.snapshot.board.game, table.snapshot.setup.time_limit_s) == ("striker", 120))
        for pupils in (("Ana",), ("Ana", "Ben")):
            with hub.competition() as competition:
                competition.change(tournament=competition.sheet.tournament.with_team(0, "Owls", pupils))
            until(lambda pupils=pupils: table.snapshot.setup.teams.home == Team(name="Owls", players=pupils))
            table.kick_off()
        assert table.snapshot.running
        hub.draw(cup(2))
        until(lambda: table.snapshot.setup.fixture is None)
        assert (table.snapshot.setup.teams.home, table.snapshot.match.depth) == (Team(), 0)


def test_pupils_cannot_lift_the_teachers_pause():
    with Hub(None) as hub:
        (table,) = seat_tablets(hub, 1)
        table.kick_off()
        hub.command("pause")
        until(lambda: table.snapshot.held)
        table.resume()
        table.start_or_pause()
        assert table.snapshot.paused
        hub.command("start")
        until(lambda: table.snapshot.running)


def test_a_countdown_that_has_run_out_survives_a_restart_but_not_the_class(tmp_path):
    clock = Clock()
    with Hub(tmp_path, clock) as hub:
        hub.set_countdown(5)
        clock.now_s = 6
        hub.tick()
    with Hub(tmp_path, Clock()) as hub:
        assert hub.overview.left_s == 0
        hub.draw(cup(2))
        assert hub.overview.left_s is None


def test_a_lesson_that_runs_late_is_shortened_and_ends_with_the_bell():
    clock = Clock()
    with Hub(None, clock, rest_s=0) as hub:
        (table,) = seat_tablets(hub, 1)
        hub.set_rules(MatchRules(time_limit_s=240))
        hub.draw(cup(2, "swiss").with_rounds_to_pair(3), lesson_s=1080)
        limits = []
        send_to(hub, table)
        for late_s in (540, 280):
            limits.append(table.snapshot.setup.time_limit_s)
            clock.now_s += late_s
            finish(table, 1, 0)
            until(lambda: not table.snapshot.match.over)
        assert [*limits, table.snapshot.setup.time_limit_s] == [240, 180, 120]
        clock.now_s += 180
        table.kick_off()
        until(lambda: hub.overview.tables[0].state.in_play)
        clock.now_s += 30
        until(lambda: hub.sheet.champions)
        assert len(scores(hub)) == 3 and hub.overview.left_s > 0


def test_saved_classes_keep_their_leagues_and_are_deleted_one_by_one(tmp_path):
    with Hub(tmp_path) as hub:
        (table,) = seat_tablets(hub, 1)
        for goals, name in enumerate(("3A", "3B"), 1):
            hub.draw(cup(3))
            send_to(hub, table)
            finish(table, goals, 0)
            send_to(hub, table)
            with hub.classes() as classes:
                classes.save(name)
            until(lambda: table.snapshot.setup.fixture is None)
    with Hub(tmp_path) as hub:
        (table,) = seat_tablets(hub)
        first, second = hub.overview.saved_classes
        assert hub.delete_class(first.id)
        until(lambda: len(table.journal.matches()) == 1)
        with hub.classes() as classes:
            classes.reopen(second.id)
        send_to(hub, table)
        finish(table, 0, 3)
        until(lambda: scores(hub) == [(2, 0), (0, 3)])
