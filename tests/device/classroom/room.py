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
    """Plays the table's match to this score: by the goal buttons if it has them, or else by a correction."""
    table.kick_off()
    if table.snapshot.setup.rules.get("score_only"):
        for side in ["home"] * home + ["away"] * away:
            table.tap({"do": "goal", "team": side})
    else:
        table.tap({"do": "correct", "score": {"home": home, "away": away}})
    table.finish()


class Clock:
    now_s = 0.0

    def __call__(self):
        return self.now_s


def seat_tablets(hub, count=0):
    hub.add_tables(count, "Table {}".format)
    for hosted in hub.hosted.values():
        hosted.attended = lambda: True
    until(lambda: all(table.online and (table.state or table.paper) for table in hub.overview.tables))
    return [hosted.table for hosted in hub.hosted.values()]


def send_to(hub, table):
    before = table.snapshot.setup.fixture
    until(hub.send_out)
    until(lambda: table.snapshot.setup.fixture not in (before, None))


def scores(hub):
    return [tuple(each.result.score.model_dump().values()) for each in hub.sheet.fixtures if each.result]


def cup(teams, kind="round_robin"):
    return Tournament.of(make_teams([f"Pupil {number}" for number in range(teams)], 1), kind)


class Box(Table):
    """A table that can be plugged into the classroom, and out again."""

    def __init__(self, broker, name, path=None, join_code=""):
        self.link = None
        self._joining = broker, name, join_code
        super().__init__(Journal(path))

    def plug_in(self):
        self.link = TableLink(self, self.journal, *self._joining).__enter__()
        return self

    def unplug(self):
        if self.link:
            self.link.__exit__()
        self.link = None


class Bystander:
    """Any other MQTT client, such as Node-RED."""

    def __init__(self, broker, login=None):
        self.heard, subscribed = [], []
        self._client = Client(CallbackAPIVersion.VERSION2)
        if login:
            self._client.username_pw_set(*login)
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

    def bystander(self, login=None):
        bystander = Bystander(self.broker, login)
        self.callback(bystander.close)
        return bystander

    def seen(self, name):
        return next((table for table in self.hub.overview.tables if table.name == name), None)

    def wait_for(self, name, condition=lambda state: True):
        until(lambda: (table := self.seen(name)) and table.online and table.state and condition(table.state))

    def send_fixture(self, *boxes):
        """Sends the next matches, and waits until each of the boxes has its own."""
        before = [box.snapshot.setup.fixture for box in boxes]
        until(lambda: self.hub.send_out() is not None and len(self.hub.sheet.at_tables) == len(boxes))
        until(
            lambda: all(
                box.snapshot.setup.fixture not in (old, None) for box, old in zip(boxes, before, strict=True)
            )
        )

    def scores(self):
        return scores(self.hub)
