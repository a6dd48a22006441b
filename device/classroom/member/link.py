"""A table's link to the hub, over MQTT."""

import secrets
from typing import Self

from device.addresses import Broker, table_name
from device.classroom.member.identity import key_of
from device.classroom.member.member import Member
from device.classroom.protocol import topics
from device.classroom.protocol.broker import Connection
from device.classroom.protocol.messages import Command, HubStatus, Note, Receipt, Status, Welcome, read_note
from device.storage.journal import Journal
from device.storage.match_setup import Team
from device.table.table import Table
from referee.geometry import Sides
from referee.inputs import decode, parse_json, validate
from referee.messages import Message

USER = "table"
FROM_THE_HUB: dict[topics.ToTable, type[Note]] = {
    "commands": Command,
    "receipts": Receipt,
    "welcome": Welcome,
}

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
        self._key = key_of(journal)
        self._accepted: bool | None = None
        """None until a hub has answered."""
        self._status_topic = topics.from_table(name, "status")
        self._kinds = {topics.to_table(name, channel): kind for channel, kind in FROM_THE_HUB.items()}
        heard = [topics.HUB_STATUS, self._status_topic, *self._kinds]
        self._member = Member(table, name, self._send)
        login = USER, join_code
        self._connection = Connection(broker, login, heard, self._changed, self._heard, self._key)

    def __enter__(self) -> Self:
        self._member.__enter__()
        self._connection.open(self._status_topic, Status(online=False, run=self._run))
        return self

    def __exit__(self, *_: object) -> None:
        self._member.__exit__()
        self._connection.close()

    @property
    def standing(self) -> Message:
        if self._connection.refused:
            return WRONG_CODE
        return {None: LOOKING, True: JOINED, False: NAME_IN_USE}[self._accepted]

    def _send(self, channel: topics.FromTable, note: Note) -> None:
        self._connection.publish(topics.from_table(self._name, channel), note, channel in ("status", "state"))

    def _changed(self, _connected: bool) -> None:
        self._accepted = None
        self._announce()
        self._member.lose_hub()

    def _announce(self) -> None:
        self._member.begin_session()
        self._send("status", Status(online=True, run=self._run))

    def _heard(self, topic: str, payload: bytes, retained: bool) -> None:
        if topic == topics.HUB_STATUS:
            status = read_note(HubStatus, payload)
            self._member.receive(status)
            if not status.online:
                self._accepted = None
                self._member.lose_hub()
            elif not retained:
                self._announce()
        elif retained or not payload:
            return  # Left on the broker at some earlier time, or being cleared from it.
        elif topic == self._status_topic:
            if not read_note(Status, payload).online:  # An earlier connection's last will, or a namesake's.
                self._announce()
        else:
            self._heard_the_hub(read_note(self._kinds[topic], payload))

    def _heard_the_hub(self, note: Note) -> None:
        if isinstance(note, Welcome) and note.key == self._key.public:
            self._accepted, self._member.name_in_use = note.accepted, not note.accepted
        elif isinstance(note, Command) and note.sealed_teams:
            teams = validate(Sides[Team], parse_json(decode(self._key.unseal(note.sealed_teams))))
            note = note.model_copy(update={"teams": teams})
        self._member.receive(note)
