"""After Delete the class, no byte of a pupil's name is left anywhere, whatever the lesson was like."""

import io
import random
import re

import pytest

from device.classroom.protocol.messages import MatchRules
from device.storage.backup import finish_restore, stage_restore, write_backup
from device.storage.match_setup import MatchSetup, Team
from referee.geometry import Sides
from referee.tournament.teams import make_teams
from referee.tournament.tournament import Tournament
from tests.device.classroom.room import finish, seat_tablets
from tests.device.gpio.bench import until

A_NAME = re.compile("Quokka|ぴよ".encode())
STEPS = 30


class Lesson:
    """Two boxes and a tablet. Each `step_` is something that a teacher, a pupil or the mains may do."""

    def __init__(self, room, seed):
        self.room, self.chance = room, random.Random(seed)
        self.boxes = {name: self.switch_on(name) for name in ("Near", "Far")}
        for box in self.boxes.values():
            box.new_match(MatchSetup(teams={"home": {"name": "Mum"}, "away": {"name": "Dad"}}))
            finish(box, 1, 0)
            until(lambda box=box: box.link.standing.code == "joined")
        seat_tablets(room.hub, 1)
        pupils = [f"Quokka {number}" if number % 3 else f"ぴよ {number}" for number in range(12)]
        room.hub.set_rules(MatchRules(time_limit_s=300))
        room.hub.draw(Tournament.of(make_teams(pupils, 2), "round_robin"), {pupils[0]: "ぴよぴよ"})
        until(
            lambda: room.hub.send_out() is not None and all(t.snapshot.setup.fixture for t in self.tables())
        )

    def switch_on(self, name):
        finish_restore(self.room.folder / name)
        return self.room.box(name, path=self.room.folder / name / "journal.sqlite")

    def tables(self):
        return [*self.boxes.values(), self.room.hub.hosted["Table 1"].table]

    def step_send(self, _table):
        self.room.hub.send_out()

    def step_play(self, table):
        finish(table, self.chance.randrange(3), self.chance.randrange(3))

    def step_rematch(self, table):
        table.start_or_pause()

    def step_friendly_with_edited_names(self, table):
        home, away = (team for _, team in table.snapshot.setup.teams)
        edited = Team(name=next(iter(away.players), ""), players=[f"{name}!" for name in home.players])
        table.new_match(MatchSetup(teams=Sides[Team](home=edited, away=Team())))
        table.kick_off()

    def step_edit_a_team(self, _table):
        number = self.chance.randrange(6)
        with self.room.hub.competition() as competition:
            changed = competition.sheet.tournament.with_team(
                number, f"Quokka fans {number}", [f"Quokka late {number}"]
            )
            competition.change(tournament=changed)

    def step_draw_again(self, _table):
        self.room.hub.draw(Tournament.of(self.room.hub.sheet.tournament.teams, "knock_out"))

    def step_unplug_or_plug_in(self, _table):
        box = self.boxes["Far"]
        box.unplug() if box.link else box.plug_in()

    def step_restart_a_box(self, _table, name=None):
        name = name or self.chance.choice(sorted(self.boxes))
        self.boxes[name].unplug()
        self.boxes[name].journal.close()
        self.boxes[name] = self.switch_on(name)

    def step_restore_a_backup(self, table):
        write_backup(self.room.folder / "Near", self.boxes["Near"].journal, backup := io.BytesIO())
        stage_restore(self.room.folder / "Near", backup)
        self.step_restart_a_box(table, "Near")

    def step_restart_the_hub(self, _table):
        self.room.stop_hub()
        self.room.start_hub().hosted["Table 1"].attended = lambda: True


@pytest.mark.parametrize("seed", [0, 1, 2, 11])
def test_no_name_is_left_on_the_hub_a_box_or_the_broker(room, seed):
    lesson = Lesson(room, seed)
    steps = [name for name in dir(lesson) if name.startswith("step_")]
    for step in lesson.chance.choices(steps + ["step_send", "step_play"] * 2, k=STEPS):
        getattr(lesson, step)(lesson.chance.choice(lesson.tables()))
        room.hub.tick()
    far = lesson.boxes["Far"]
    far.unplug()

    assert room.hub.delete_class()
    until(lambda: room.hub.overview.yet_to_erase == ["Far"])

    def retained():
        bystander = room.bystander()
        bystander.say("touchline/last", {})
        until(lambda: bystander.on("touchline/last"))
        return b"".join(message.payload for message in bystander.heard)

    until(lambda: not A_NAME.search(retained()))
    far.plug_in()
    until(lambda: not room.hub.overview.yet_to_erase)
    files = [file for file in room.folder.rglob("*") if file.is_file()]
    found = {str(file): A_NAME.search(file.read_bytes()) for file in files}
    assert not {name: at.string[at.start() - 60 :][:400] for name, at in found.items() if at}
    assert not A_NAME.search(retained())
    assert not any(A_NAME.search(repr(table.snapshot.setup).encode()) for table in lesson.tables())
    assert all(box.journal.matches()[-1].setup.teams.home.name == "Mum" for box in lesson.boxes.values())


def test_a_box_that_returns_erases_the_class_though_an_earlier_hubs_last_will_came_late(room):
    far = Lesson(room, 0).boxes["Far"]
    far.unplug()
    assert room.hub.delete_class()
    until(lambda: room.hub.overview.yet_to_erase == ["Far"])
    bystander = room.bystander()
    bystander.say("touchline/hub/status", {"online": False}, retain=True)
    until(lambda: any(b"false" in m.payload for m in bystander.heard if m.topic == "touchline/hub/status"))
    far.plug_in()
    until(lambda: not room.hub.overview.yet_to_erase)
