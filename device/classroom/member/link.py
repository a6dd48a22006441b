"""A table's link to the hub, over MQTT."""

import secrets
from typing import Self

from device.addresses import Broker, table_name
from device.classroom.member.member import Member
from device.classroom.protocol import topics
from device.classroom.protocol.broker import Connection
from device.classroom.protocol.messages import Command, HubStatus, Note, Receipt, Status, read_note
from device.storage.journal import Journal
from device.table.table import Table
from referee.messages import Message

USER = "table"

JOINED = Message("joined", "This table has joined the classroom.")
LOOKING = Message("looking_for_hub", "Looking for the hub. Play goes on, and results are kept for it.")
WRONG_CODE = Message("wrong_join_code", "The hub refuses this join code. Check it on the teacher's page.")
NAME_IN_USE = Message("name_in_use", "Another table has the same name. Rename one of them.")


class TableLink:
    """Never blocks the table, with or without a broker. Without a join code it connects anonymously."""

    def __init__(
        self, table: Table, journal: Journal, broker: Broker, name: str, join_code: str = ""
    ) -> None:
        self._name = name = table_name(name)
        self._run = secrets.token_hex(8)
        self._namesakes: set[str] = set()
        self._hub_online = False
        self._status_topic = topics.from_table(name, "status")
        self._commands_topic = topics.to_table(name, "commands")
        heard = [
            topics.HUB_STATUS,
            self._status_topic,
            self._commands_topic,
            topics.to_table(name, "receipts"),
        ]
        self._envoy = Member(table, journal, name, self._send)
        self._connection = Connection(broker, (USER, join_code), heard, self._changed, self._heard)

    def __enter__(self) -> Self:
        self._envoy.__enter__()
        self._connection.open(self._status_topic, Status(online=False, run=self._run))
        return self

    def __exit__(self, *_: object) -> None:
        self._envoy.__exit__()
        self._connection.close()

    @property
    def standing(self) -> Message:
        if self._connection.refused:
            return WRONG_CODE
        if self._namesakes:
            return NAME_IN_USE
        return JOINED if self._hub_online else LOOKING

    def _send(self, channel: topics.FromTable, note: Note) -> None:
        self._connection.publish(topics.from_table(self._name, channel), note, channel in ("status", "state"))

    def _changed(self, _connected: bool) -> None:
        self._hub_online = False
        self._namesakes.clear()
        self._announce()

    def _announce(self) -> None:
        self._envoy.name_in_use = bool(self._namesakes)
        self._send("status", Status(online=True, run=self._run))
        self._envoy.begin_session()

    def _heard(self, topic: str, payload: bytes, retained: bool) -> None:
        if topic == topics.HUB_STATUS:
            status = read_note(HubStatus, payload)
            self._hub_online = status.online
            self._envoy.receive(status)
            if not retained:
                self._announce()
        elif retained or not payload:
            return  # Left on the broker at some earlier time, or being cleared from it.
        elif topic == self._status_topic:
            self._heard_own_name(read_note(Status, payload))
        else:
            self._envoy.receive(read_note(Command if topic == self._commands_topic else Receipt, payload))

    def _heard_own_name(self, status: Status) -> None:
        """The last will of an earlier connection may come after this one's greeting; so may a namesake."""
        if not status.online:
            self._namesakes.discard(status.run)
            self._announce()
        elif status.run != self._run and status.run not in self._namesakes:
            self._namesakes.add(status.run)
            self._announce()
