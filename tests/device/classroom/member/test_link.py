"""Table and hub through a real Mosquitto."""

import os
import subprocess

import pytest

from device.classroom.protocol import topics
from device.classroom.protocol.messages import LIMIT_BYTES, MatchRules
from device.table.setup import MatchSetup
from device.table.snapshot import Sight
from referee.inputs import InputError
from referee.messages import Message
from tests.device.classroom.room import Room, cup, finish
from tests.device.gpio.bench import until
from touchline.mosquitto import Mosquitto


def test_the_teacher_starts_pauses_mutes_and_finishes_one_table_or_all(room):
    one, two = room.joined_box("One"), room.joined_box("Two")
    assert room.hub.command("start") == 2
    until(lambda: one.snapshot.running and two.snapshot.running)
    assert room.hub.command("pause", "Two") == 1
    room.hub.command("mute")
    room.wait_for("Two", lambda state: state.paused and state.muted)
    room.wait_for("One", lambda state: state.muted and not state.paused)
    room.hub.command("finish")
    until(lambda: one.snapshot.match.over and two.snapshot.match.over)
    assert [entry.source for entry in one.journal.entries(one.snapshot.match_id)] == ["hub", "hub"]


def test_rules_reach_a_waiting_table_now_and_a_busy_or_absent_one_later(room):
    waiting, busy = room.joined_box("Waiting"), room.joined_box("Busy")
    waiting.new_match(MatchSetup(teams={"home": {"name": "Ana"}, "away": {"name": "Ben"}}))
    busy.roll()
    room.hub.set_rules(MatchRules(game="striker", rules={"turns": 6}, time_limit_s=300))
    late = room.box("Late")
    until(lambda: waiting.snapshot.board.game == late.snapshot.board.game == "striker")
    setup = waiting.snapshot.setup
    assert (setup.rules, setup.time_limit_s, setup.teams.home.name) == ({"turns": 6}, 300, "Ana")
    assert busy.snapshot.board.game == "billon" and busy.snapshot.running
    finish(busy, 1, 0)
    busy.start_or_pause()
    until(lambda: busy.snapshot.board.game == "striker")


def test_state_is_retained_calls_are_published_and_a_table_that_leaves_says_so(room):
    box, early = room.joined_box("Window"), room.bystander()
    box.see(Sight("trouble", Message("dark", "Too dark."), pieces_mm={"puck": (1, 2)}))
    finish(box, 1, 0)
    until(lambda: early.on("touchline/tables/Window/calls")[2:])
    last = early.on("touchline/tables/Window/calls")[-1]
    assert (last["call"], last["side"], last["score"]) == ("full_time", "home", {"home": 1, "away": 0})
    room.wait_for("Window", lambda state: state.state.winner == "home")
    box.unplug()
    until(lambda: not room.seen("Window").online)

    late = room.bystander()
    until(lambda: late.on("touchline/tables/Window/state") and late.on("touchline/tables/Window/status"))
    state = late.on("touchline/tables/Window/state")[0]
    assert (state["state"]["winner"], state["camera"], state["problem"]) == ("home", "trouble", "Too dark.")
    assert late.on("touchline/tables/Window/status")[0]["online"] is False
    assert max(len(message.payload) for message in early.heard) < 2000


@pytest.mark.parametrize("broken", ["table", "hub", "broker"])
def test_a_stale_command_is_never_obeyed_after_a_reconnect(room, broken):
    box = room.joined_box("One")
    box.roll()
    before = room.seen("One").state.session
    if broken == "table":
        box.unplug()
        until(lambda: not room.seen("One").online)
        assert room.hub.command("finish") == 0
        box.plug_in()
    elif broken == "hub":
        room.stop_hub()
        room.start_hub()
    else:
        room.mosquitto.kill()
        room.hub.command("finish")
        room.mosquitto.start()
    room.wait_for("One", lambda state: state.session != before)
    room.bystander().say(topics.to_table("One", "commands"), {"do": "finish", "session": before})
    until(lambda: room.hub.command("mute") and box.snapshot.muted)
    assert box.snapshot.running


def test_a_command_for_an_earlier_match_or_left_on_the_broker_is_not_obeyed(room):
    other, commands = room.bystander(), topics.to_table("One", "commands")
    other.say(commands, {"do": "start", "session": "any"}, retain=True)
    box = room.joined_box("One")
    state = room.seen("One").state
    box.new_match(MatchSetup())
    other.say(commands, {"do": "start", "session": state.session, "match": state.match})
    other.say(commands, {"do": "mute", "session": state.session})
    until(lambda: box.snapshot.muted)
    assert box.snapshot.match.depth == 0


def test_a_result_waits_in_the_journal_for_the_hub_and_counts_once(room):
    box, other = room.joined_box("One"), room.bystander()
    room.hub.draw(cup(2))
    room.send_fixture(box)
    room.stop_hub()
    finish(box, 3, 1)
    until(lambda: other.on("touchline/tables/One/results"))
    assert box.journal.undelivered()
    room.start_hub()
    until(lambda: not box.journal.undelivered())
    first = other.on("touchline/tables/One/results")[-1]

    box.tap({"do": "undo"})
    until(lambda: room.scores() == [])
    assert list(room.hub.sheet.at_tables) == ["One"]
    finish(box, 0, 2)
    until(lambda: room.scores() == [(0, 2)] and not box.journal.undelivered())
    receipts = len(other.on("touchline/hub/to/One/receipts"))
    for _ in range(5):
        other.say("touchline/tables/One/results", first)
    until(lambda: len(other.on("touchline/hub/to/One/receipts")) >= receipts + 5)
    assert [(line.played, line.points) for line in room.hub.sheet.standings] == [(1, 3), (1, 0)]
    assert room.scores() == [(0, 2)]


def test_a_fixture_played_out_of_touch_is_not_sent_again_after_a_rematch(room):
    box = room.joined_box("One")
    room.hub.draw(cup(2))
    room.send_fixture(box)
    box.unplug()
    finish(box, 2, 0)
    box.start_or_pause()
    rematch = box.snapshot.match_id
    box.plug_in()
    room.wait_for("One", lambda state: state.match == rematch and not state.unsent_results)
    assert room.scores() == [(2, 0)] and box.snapshot.match_id == rematch


def test_hub_and_table_start_while_the_broker_is_down(tmp_path):
    with Room(tmp_path) as room:
        room.mosquitto.kill()
        room.start_hub()
        box = room.box("One")
        finish(box, 1, 0)
        assert (box.link.standing.code, room.link.problem.code) == ("looking_for_hub", "no_broker")
        room.mosquitto.start()
        room.wait_for("One", lambda state: state.state.winner == "home")
        until(lambda: box.link.standing.code == "joined")


def test_a_join_code_lets_a_table_in_and_a_wrong_one_is_named(tmp_path):
    passwords = tmp_path / "passwords"
    passwords.write_text("hub:secret\ntable:12345678\n")
    settings = [f"password_file {passwords}", *(["user root"] if os.getuid() == 0 else [])]
    with Room(tmp_path, settings) as room:
        room.mosquitto.kill()
        subprocess.run(["mosquitto_passwd", "-U", passwords], check=True)
        room.mosquitto.start()
        room.start_hub("wrong")
        until(lambda: room.link.problem.code == "wrong_hub_password")
        room.stop_hub()
        room.start_hub("secret")
        stranger = room.box("Stranger", join_code="87654321")
        room.joined_box("One", join_code="12345678")
        until(lambda: stranger.link.standing.code == "wrong_join_code")
        assert room.seen("Stranger") is None


def test_two_tables_of_one_name_are_told_and_get_no_fixture(room):
    first = room.joined_box("Twin")
    second = room.box("Twin")
    until(lambda: first.link.standing.code == second.link.standing.code == "name_in_use")
    room.wait_for("Twin", lambda state: state.name_in_use)
    room.hub.draw(cup(2))
    assert room.hub.send_out() == 0
    second.unplug()
    room.send_fixture(first)
    assert first.link.standing.code == "joined"


def test_odd_names_are_tables_like_any_other(room):
    names = ["#", "+", "a/b", "../hub/status", "$SYS", "%2F", "<b>'\"", "窓ぎわ ⚽"]
    boxes = [room.joined_box(name) for name in names]
    room.hub.command("mute", "#")
    room.hub.command("start")
    until(lambda: all(box.snapshot.running for box in boxes))
    assert [box.snapshot.muted for box in boxes] == [True] + [False] * 7
    assert sorted(table.name for table in room.hub.overview.tables) == sorted(names)


def test_malformed_and_oversized_messages_are_ignored(room):
    box, other = room.joined_box("One"), room.bystander()
    good = room.seen("One").state.model_dump(mode="json")
    junk = [b"\xff", b"{", b"[]", b"null", b"[" * 9000, b'{"do": "\\ud800"}', {"do": "finish"}, {"online": 7}]
    junk += [good | change for change in ({"format": 2}, {"clock_s": float("nan")}, {"x": "x" * LIMIT_BYTES})]
    places = [topics.from_table("Junk", channel) for channel in ("status", "state", "results")]
    places += [topics.to_table("One", "commands"), topics.to_table("One", "receipts"), topics.HUB_STATUS]
    for topic in places:
        for body in junk:
            other.say(topic, body)
    other.say("touchline/tables/%zz/state", good)
    unknown_game = {"do": "set_up", "session": good["session"], "match_rules": {"game": "chess"}}
    other.say(topics.to_table("One", "commands"), unknown_game)
    other.say(topics.from_table("Newer", "state"), good | {"added_later": True})
    room.wait_for("Newer")
    room.hub.command("start", "One")
    until(lambda: box.snapshot.running)
    assert [table.name for table in room.hub.overview.tables] == ["Newer", "One"]


def test_deleting_the_class_leaves_no_name_on_hub_broker_or_tables(room):
    near, far = (room.joined_box(name, path=room.folder / f"{name}.sqlite") for name in ("Near", "Far"))
    finish(near, 1, 0)  # A match of its own, from before the lesson.
    room.hub.draw(cup(4))
    room.send_fixture(near, far)
    for box in (near, far):
        finish(box, 2, 0)
    until(lambda: len(room.scores()) == 2)
    near.start_or_pause()
    finish(near, 0, 1)
    far.unplug()
    room.hub.delete_class()
    until(lambda: len(near.journal.matches()) == 1)
    room.wait_for("Near", lambda state: not state.teams.home)
    other = room.bystander()
    other.say("touchline/last", {})
    until(lambda: other.on("touchline/last"))
    assert not any(b"Pupil" in message.payload for message in other.heard)
    far.plug_in()
    until(lambda: not any(b"Pupil" in file.read_bytes() for file in room.folder.rglob("*.sqlite*")))
    assert far.journal.matches() == [] and room.hub.sheet is None


def test_without_mosquitto_it_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("touchline.mosquitto.USUAL_FOLDERS", str(tmp_path))
    with pytest.raises(InputError, match="apt install mosquitto"):
        Mosquitto(tmp_path)
