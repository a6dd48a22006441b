"""A real Mosquitto, a hub and tables, all in the test's own process."""

import json
from contextlib import ExitStack

import pytest
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from device.classroom.hub.hub import Hub
from device.classroom.hub.hub_link import HubLink
from device.classroom.member.link import TableLink
from device.storage.journal import Journal
from device.table.table import Table
from referee.inputs import InputError
from referee.tournament.teams import make_teams
from referee.tournament.tournament import Tournament
from tests.device.gpio.bench import until
from touchline.mosquitto import Mosquitto


def mosquitto(folder, *settings):
    try:
        return Mosquitto(folder, *settings)
    except InputError as error:
        pytest.skip(str(error))


def finish(table, home, away):
    """Plays the table's match to this score."""
    if table.snapshot.match.depth == 0:
        table.roll()
    table.tap({"do": "correct", "score": {"home": home, "away": away}})
    if not table.snapshot.match.over:
        table.tap({"do": "time_up"})


def cup(teams, kind="round_robin"):
    return Tournament.of(make_teams([f"Pupil {number}" for number in range(teams)], 1), kind)


class Box(Table):
    """A table that can be plugged into the classroom, and out again."""

    def __init__(self, broker, name, path=None, join_code=""):
        self.journal, self.link = Journal(path), None
        self._joining = broker, name, join_code
        super().__init__(self.journal)

    def plug_in(self):
        self.link = TableLink(self, self.journal, *self._joining).__enter__()
        return self

    def unplug(self):
        if self.link:
            self.link.__exit__()
        self.link = None


class Bystander:
    """Any other MQTT client, such as Node-RED."""

    def __init__(self, broker):
        self.heard, subscribed = [], []
        self._client = Client(CallbackAPIVersion.VERSION2)
        self._client.on_message = lambda _client, _data, message: self.heard.append(message)
        self._client.on_subscribe = lambda *_: subscribed.append(True)
        self._client.connect(broker.host, broker.port)
        self._client.subscribe("touchline/#")
        self._client.loop_start()
        until(lambda: subscribed)

    def say(self, topic, body, retain=False):
        payload = json.dumps(body) if isinstance(body, dict) else body
        self._client.publish(topic, payload, qos=1, retain=retain).wait_for_publish(30)

    def on(self, topic):
        return [json.loads(each.payload) for each in self.heard if each.topic == topic and each.payload]

    def close(self):
        self._client.disconnect()
        self._client.loop_stop()


class Room(ExitStack):
    def __init__(self, folder, *settings):
        super().__init__()
        self.folder, self._hub = folder, ExitStack()
        self.mosquitto = self.enter_context(mosquitto(folder, *settings))
        self.broker = self.mosquitto.broker
        self.enter_context(self._hub)

    def start_hub(self, password="", **options):
        self.hub = self._hub.enter_context(Hub(self.folder / "hub", **options))
        self.link = self._hub.enter_context(HubLink(self.hub, self.broker, password))
        return self.hub

    def stop_hub(self):
        self._hub.close()

    def box(self, name, **options):
        box = Box(self.broker, name, **options)
        self.callback(box.journal.close)
        self.callback(box.unplug)
        return box.plug_in()

    def joined_box(self, name, **options):
        box = self.box(name, **options)
        self.wait_for(name)
        return box

    def bystander(self):
        bystander = Bystander(self.broker)
        self.callback(bystander.close)
        return bystander

    def seen(self, name):
        return next((table for table in self.hub.overview.tables if table.name == name), None)

    def wait_for(self, name, condition=lambda state: True):
        until(lambda: (table := self.seen(name)) and table.online and table.state and condition(table.state))

    def send_fixture(self, *boxes):
        """Sends the next matches, and waits until each of the boxes has its own."""
        before = [box.snapshot.match_id for box in boxes]
        until(lambda: self.hub.send_out() is not None and len(self.hub.sheet.at_tables) == len(boxes))
        until(lambda: all(box.snapshot.match_id != old for box, old in zip(boxes, before, strict=True)))

    def scores(self):
        results = (fixture.result for fixture in self.hub.sheet.fixtures)
        return [(result.score.home, result.score.away) for result in results if result]
