"""Table and hub through a real Mosquitto."""

import json
import os
import re
import shutil
import subprocess

import pytest

from device.classroom.protocol import topics
from device.classroom.protocol.messages import LIMIT_BYTES, MatchRules
from device.classroom.protocol.signing import TableKey
from device.storage.match_setup import MatchSetup
from device.table.snapshot import Sight
from referee.inputs import InputError
from referee.messages import Message
from tests.device.classroom.room import Room, cup, finish, mosquitto, seat_tablets
from tests.device.gpio.bench import until
from tests.touchline.processes import ROOT
from touchline.mosquitto import Mosquitto


def test_the_teacher_starts_pauses_mutes_and_finishes_one_table_or_all(room):
    one, two = room.joined_box("One"), room.joined_box("Two")
    assert room.hub.command("start").told == ["One", "Two"]
    until(lambda: one.snapshot.running and two.snapshot.running)
    assert room.hub.command("pause", "Two").told == ["Two"]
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
    room.hub.set_rules(MatchRules(game="striker", rules={"turns": 6}, time_limit_s=300), "every_play")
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
        assert room.hub.command("finish").missed == ["One"]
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
    until(lambda: room.hub.command("mute").told and box.snapshot.muted)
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
    first = next(each for each in other.heard if each.topic.endswith("/results"))

    box.tap({"do": "undo"})
    finish(box, 0, 4)
    until(lambda: room.hub.sheet.disputed and not box.journal.undelivered())
    receipts = len(other.on("touchline/hub/to/One/receipts"))
    for _ in range(5):
        other.say("touchline/tables/One/results", first.payload)
    until(lambda: len(other.on("touchline/hub/to/One/receipts")) >= receipts + 5)
    assert [(line.played, line.points) for line in room.hub.sheet.standings] == [(1, 3), (1, 0)]
    assert room.scores() == [(3, 1)] and room.hub.sheet.disputed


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


def test_a_result_changed_out_of_touch_still_needs_consent(room):
    box = room.joined_box("One")
    room.hub.draw(cup(2))
    room.send_fixture(box)
    box.unplug()
    finish(box, 2, 0)
    box.tap({"do": "correct", "score": {"home": 0, "away": 99}})
    box.plug_in()
    assert until(room.scores) == [(2, 0)] and room.hub.sheet.disputed


def test_pause_all_names_the_tables_that_it_missed_and_a_lost_hub_lifts_it(room):
    near, far = room.joined_box("Near"), room.joined_box("Far")
    far.unplug()
    until(lambda: not room.seen("Far").online)
    assert room.hub.command("pause").missed == ["Far"]
    room.wait_for("Near", lambda state: state.held)
    assert room.hub.overview.not_paused == ["Far"]
    room.stop_hub()
    until(lambda: not near.snapshot.held)


def test_no_message_holds_a_hidden_card(room):
    box, other = room.joined_box("One"), room.bystander()
    box.new_match(MatchSetup(board="striker"))
    box.kick_off()
    assert box.tap({"do": "shoot", "aim": "left", "keepers": ["right"]}).refused
    box.tap({"do": "correct", "score": {"home": 1, "away": 0}})
    assert box.tap({"do": "cards", "home": "super_pass", "away": "no such card"}).refused
    box.finish()
    until(lambda: "full_time" in [call["call"] for call in other.on("touchline/tables/One/calls")])
    assert not any(re.search(rb'"(left|right|super_pass)"', each.payload) for each in other.heard)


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


@pytest.fixture
def guarded_room(tmp_path):
    """With the broker's access list as the installer ships it."""
    passwords = tmp_path / "passwords"
    passwords.write_text("hub:secret\ntable:12345678\nwatcher:looking\n")
    acl = shutil.copy(ROOT / "systemd" / "mosquitto.acl", tmp_path)
    settings = [f"password_file {passwords}", f"acl_file {acl}", *(["user root"] if os.getuid() == 0 else [])]
    mosquitto(tmp_path)
    subprocess.run(["mosquitto_passwd", "-U", passwords], check=True)
    with Room(tmp_path, settings) as room:
        yield room


def test_a_join_code_lets_a_table_in_and_a_wrong_one_is_named(guarded_room):
    room = guarded_room
    room.start_hub("wrong")
    until(lambda: room.link.problem.code == "wrong_hub_password")
    room.stop_hub()
    room.start_hub("secret")
    stranger = room.box("Stranger", join_code="87654321")
    room.joined_box("One", join_code="12345678")
    until(lambda: stranger.link.standing.code == "wrong_join_code")
    assert room.seen("Stranger") is None


def test_each_table_speaks_and_listens_for_itself_alone(guarded_room):
    room = guarded_room
    room.start_hub("secret")
    watcher, other = room.bystander(("watcher", "looking")), room.bystander(("table", "12345678"))
    one = room.joined_box("One", join_code="12345678")
    room.hub.draw(cup(2))
    room.send_fixture(one)
    assert one.snapshot.setup.teams.home.players == ("Pupil 0",)
    goals = {"score": {"home": 0, "away": 9}, "shootout": {"home": 0, "away": 0}, "winner": "away"}
    false = json.dumps(
        {"match": one.snapshot.match_id, "revision": 99, "fixture": one.snapshot.setup.fixture, **goals}
    )
    for name in ("One", "Two"):
        topic = topics.from_table(name, "results")
        other.say(topic, false)
        other.say(topic, TableKey(bytes(64)).sign(topic, false))
    until(lambda: other.on("touchline/hub/to/Two/receipts"))
    assert room.scores() == []
    finish(one, 1, 0)
    assert until(room.scores) == [(1, 0)]
    until(lambda: watcher.on("touchline/tables/One/calls") and other.on("touchline/hub/to/One/commands"))
    assert not any(b"Pupil" in each.payload for each in watcher.heard + other.heard)


@pytest.mark.parametrize("owner", ["box", "hosted"])
def test_a_box_whose_name_is_taken_is_told_and_the_owner_plays_on(room, owner):
    first = room.joined_box("Table 1") if owner == "box" else seat_tablets(room.hub, 1)[0]
    second = room.box("Table 1")
    until(lambda: second.link.standing.code == "name_in_use" and room.seen("Table 1").namesake)
    room.hub.draw(cup(2))
    room.send_fixture(first)
    assert second.snapshot.setup.fixture is None
    second.unplug()
    until(lambda: not room.seen("Table 1").namesake)


def test_a_box_that_replaces_another_joins_once_the_teacher_has_removed_the_old(room):
    old = room.joined_box("One")
    room.hub.draw(cup(2))
    room.send_fixture(old)
    old.unplug()
    new = room.box("One")
    until(lambda: new.link.standing.code == "name_in_use")
    room.hub.remove_table("One")
    new.mute(True)
    until(lambda: new.link.standing.code == "joined")
    room.send_fixture(new)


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


def test_without_mosquitto_it_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("touchline.mosquitto.USUAL_FOLDERS", str(tmp_path))
    with pytest.raises(InputError, match="apt install mosquitto"):
        Mosquitto(tmp_path)
