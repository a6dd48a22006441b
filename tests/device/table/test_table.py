from concurrent.futures import ThreadPoolExecutor

import pytest

from device.storage.match_setup import MatchSetup
from device.table.snapshot import Sight
from device.table.table import Stale
from referee.inputs import InputError
from referee.messages import Message
from tests.device.tables import FORWARD, GOAL, ROLL, START, UNDO, WIDE, SmallTable
from vision.reports import Answer, Deed, Proposal, Question

IN_OR_WIDE = Question(
    Message("rim", "In?"), (Answer(Message("in", "In"), (GOAL,)), Answer(Message("wide", "Wide"), (WIDE,)))
)


def asking(**setup):
    table = SmallTable(**setup).taps(START, ROLL, FORWARD)
    table.camera_sees(IN_OR_WIDE)
    return table, table.snapshot.question.id


def test_a_call_is_journalled_before_it_is_announced():
    table, on_disk = SmallTable().taps(START, ROLL, FORWARD), []
    table.subscribe(lambda update: on_disk.extend(table.journal.entries(update.snapshot.match_id)))
    table.tap(GOAL)
    assert on_disk[-1].ruling["calls"][0]["call"] == "goal"


def test_of_many_taps_on_one_version_only_one_counts():
    table = SmallTable().taps(START, ROLL)
    with ThreadPoolExecutor(8) as tablets:
        taps = [tablets.submit(table.tap, FORWARD, version) for version in [table.snapshot.version] * 8]
    assert sum(isinstance(tap.exception(), Stale) for tap in taps) == 7
    assert table.state.flicks_left == 1


def test_a_sighting_that_a_tap_overtook_is_dropped():
    table = SmallTable().taps(START, ROLL)
    _, seen_on = table.watched
    table.tap(FORWARD)
    table.propose([Proposal(FORWARD)], seen_on)
    assert table.state.flicks_left == 1


def test_a_broken_listener_does_not_silence_the_next():
    table, heard = SmallTable(), []
    table.subscribe(lambda _: 1 / 0)
    table.subscribe(heard.append)
    table.tap(START)
    assert heard[0].calls[0].call == "kick_off"


def test_a_pause_stops_the_clock_and_the_camera_and_a_play_ends_it():
    table = SmallTable()
    table.wait(5)
    table.start_or_pause()
    table.wait(7)
    table.start_or_pause()
    table.wait(100)
    table.camera_sees(Proposal(ROLL))
    assert (table.snapshot.clock_s, table.snapshot.paused, table.state.awaiting) == (7, True, "roll")
    table.roll()
    assert (table.snapshot.running, table.state.awaiting, table.roll()) == (True, "flick", None)


def test_the_time_limit_warns_and_whistles_and_undo_gives_a_minute_back():
    table = SmallTable(time_limit_s=120).taps(START)
    for _ in range(13):
        table.wait(10.1)
    assert table.announced == ["kick_off", "last_minute", "full_time"]
    assert (table.snapshot.clock_s, table.state.winner) == (120, "draw")
    table.tap(UNDO)
    table.wait(1)
    assert (table.snapshot.clock_s, table.snapshot.running) == (pytest.approx(61), True)


def test_the_button_sets_up_a_rematch_after_the_end():
    table = SmallTable(fixture="final", rules={"flicks": 3}).taps(START, {"do": "time_up"})
    table.start_or_pause()
    assert (table.state.awaiting, table.snapshot.setup.fixture) == ("start", None)
    assert table.snapshot.setup.rules == {"flicks": 3}


def test_a_bad_setup_leaves_the_match_alone():
    table = SmallTable().taps(START)
    for setup in (MatchSetup(board="../billon"), MatchSetup(rules={"flicks": 0})):
        with pytest.raises(InputError):
            table.new_match(setup)
    assert table.state.awaiting == "roll"


def test_team_mates_take_possessions_in_rotation():
    table = SmallTable(teams={"home": {"players": ["h1", "h2"]}, "away": {"players": ["a1"]}}).taps(START)
    order = []
    for _ in range(5):
        order.append(table.snapshot.as_json()["player"])
        table.taps(ROLL, FORWARD, FORWARD)
    assert order == ["h1", "a1", "h2", "a1", "h1"]


def test_striker_announces_its_last_turn():
    table = SmallTable()
    table.new_match(MatchSetup(board="striker", rules={"turns": 2}))
    table.taps(START, {"do": "cards", "home": "pass", "away": "pass"})
    assert table.announced[-2:] == ["turnover", "last_turn"]


@pytest.mark.parametrize(("choice", "call"), [(0, "goal"), (1, "turnover")])
def test_nothing_is_called_until_a_question_is_answered(choice, call):
    table, question = asking()
    assert table.announced[-1] == "question"
    assert (table.state.score.home, table.watched[1].state.score.home) == (0, 1)
    table.answer(question, choice)
    assert (table.announced[-1], table.snapshot.question) == (call, None)
    with pytest.raises(Stale):
        table.answer(question, choice)


@pytest.mark.parametrize(("choice", "goals"), [(0, 1), (1, 0)])
def test_play_goes_on_under_an_open_question_and_nothing_is_lost_or_counted_twice(choice, goals):
    table, question = asking()
    table.camera_sees(Proposal(ROLL))
    table.camera_sees(Proposal(FORWARD))
    assert (table.state.score.home, table.snapshot.question.id) == (1, question)
    table.answer(question, choice)
    assert table.state.score.home == goals
    assert table.snapshot.match.actions_since(3) == [[GOAL, WIDE][choice], ROLL, FORWARD]


@pytest.mark.parametrize(("order", "attacker"), [(1, "home"), (-1, "away")])
def test_an_unanswered_guess_is_played_in_the_end_unless_it_is_a_goal(order, attacker):
    table = SmallTable().taps(START, ROLL, FORWARD)
    table.camera_sees(Question(IN_OR_WIDE.ask, IN_OR_WIDE.answers[::order]))
    table.wait(60)
    assert (table.state.attacker, table.state.score.home) == (attacker, 0)
    assert table.snapshot.question


@pytest.mark.parametrize("deed", [*Deed, None])
def test_putting_the_piece_back_answers_a_question_about_the_table_and_no_other(deed):
    table = SmallTable().taps(START, ROLL, FORWARD)
    answers = Answer(Message("back", "Put it back")), *IN_OR_WIDE.answers
    table.camera_sees(Question(IN_OR_WIDE.ask, answers, answered_by=deed))
    table.see(Sight("watching"))
    assert table.snapshot.question
    table.see(Sight("watching", in_order=True))
    assert (table.snapshot.question is None, table.snapshot.match.depth) == (deed is Deed.PUT_BACK, 3)


@pytest.mark.parametrize("deed", [*Deed, None])
def test_playing_again_answers_a_question_that_asks_for_it_and_no_other(deed):
    table = SmallTable().taps(START)
    answers = Answer(Message("again", "Roll again")), Answer(Message("shows", "It shows"), (ROLL,))
    table.camera_sees(Question(IN_OR_WIDE.ask, answers, answered_by=deed))
    table.camera_sees(Proposal(ROLL))
    assert (table.snapshot.question is None, table.state.awaiting) == (deed is Deed.PLAY, "flick")


def test_a_tap_takes_the_place_of_a_question():
    table, _ = asking()
    table.tap(WIDE)
    assert table.snapshot.question is None
    assert table.watched[1].same_as(table.snapshot.match)


def test_the_toss_is_fair_but_the_start_button_gives_billon_to_home():
    table, tossed, started = SmallTable(), set(), set()
    for _ in range(40):
        tossed.add(table.roll().match.state.attacker)
        table.tap(UNDO)
        table.start_or_pause()
        started.add(table.state.attacker)
        table.tap(UNDO)
    assert (tossed, started) == ({"home", "away"}, {"home"})


def test_silence_outlasts_a_restart(tmp_path):
    table = SmallTable(tmp_path / "journal")
    table.mute(True)
    table.journal.close()
    assert SmallTable(tmp_path / "journal").snapshot.muted


def test_the_clock_is_still_saved_after_a_warning_about_a_damaged_journal(tmp_path):
    (tmp_path / "journal").write_bytes(b"not a database" * 100)
    table = SmallTable(tmp_path / "journal").taps(START)
    table.wait(11)
    assert table.snapshot.warning
    assert table.journal.match(table.snapshot.match_id).clock_s == 11


@pytest.mark.parametrize(("class_id", "name"), [(None, "Lions"), ("3b", "")])
def test_deleting_the_newest_match_keeps_the_set_up_but_no_name_from_a_class(class_id, name):
    teams = {"home": {"name": "Lions"}, "away": {}}
    table = SmallTable(teams=teams, rules={"flicks": 3}, class_id=class_id).taps(START)
    table.delete_match(table.snapshot.match_id)
    table.tap(START)
    (record,) = table.journal.matches()
    assert (record.setup.teams.home.name, record.setup.rules) == (name, {"flicks": 3})


def test_a_class_follows_its_names_and_keeps_them_off_public_screens():
    table = SmallTable(teams={"home": {"players": ["Sakura"]}, "away": {}}, class_id="3b").taps(START)
    assert "Sakura" not in str(table.snapshot.as_json())
    for name, class_id in (("Team SAKURA", "3b"), ("Lions", None)):
        table.new_match(MatchSetup(teams={"home": {"name": name}, "away": {}}))
        assert table.snapshot.setup.class_id == class_id


def test_only_the_hub_plays_while_the_teacher_holds_the_table():
    table = SmallTable().taps(START)
    table.hold(True)
    table.resume()
    table.start_or_pause()
    table.camera_sees(Proposal(ROLL))
    assert [ruling.calls[0].rule.code for ruling in (table.tap(ROLL), table.roll())] == ["held", "held"]
    assert (table.snapshot.paused, table.state.awaiting) == (True, "roll")
    table.hold(False)
    table.resume()
    assert table.snapshot.running


def test_when_only_the_score_is_kept_the_camera_has_no_say():
    table = SmallTable(rules={"score_only": True}, time_limit_s=60)
    table.camera_sees(Proposal(START))
    assert table.state.awaiting == "start"
    table.taps(START, *[{"do": "goal", "team": "away"}] * 3)
    table.wait(60)
    assert (table.state.score.away, table.state.winner) == (3, "away")


def test_both_sides_of_a_striker_pair_take_turns():
    table, goes = SmallTable(), []
    table.new_match(MatchSetup(board="striker", teams={"home": {"players": ["h1", "h2"]}, "away": {}}))
    table.tap(START)
    for _ in range(2):
        goes.append((table.snapshot.as_json()["player"], table.snapshot.as_json()["goes"]["away"]))
        table.taps({"do": "cards", "home": "feint", "away": "pass"})
    assert goes == [("h1", 0), ("h2", 1)]
