"""The hub's link to the tables that have their own box, over MQTT."""

from collections.abc import Iterable
from typing import Self

from device.addresses import Broker
from device.classroom.hub.hub import Hub
from device.classroom.protocol import topics
from device.classroom.protocol.broker import Connection
from device.classroom.protocol.messages import (
    Command,
    HubStatus,
    Note,
    Receipt,
    ResultNote,
    Status,
    TableState,
    Welcome,
    class_of,
    read_note,
)
from device.classroom.protocol.signing import seal, signer_of
from device.storage.match_setup import Team
from referee.geometry import Sides
from referee.messages import Message

USER = "hub"
HEARD: dict[str, type[Note]] = {"status": Status, "state": TableState, "results": ResultNote}
CHANNELS: dict[type[Note], topics.ToTable] = {Command: "commands", Receipt: "receipts", Welcome: "welcome"}

NO_BROKER = Message(
    "no_broker",
    "The hub cannot reach its broker, so tables with their own box are out of touch. They play on.",
)
WRONG_PASSWORD = Message(
    "wrong_hub_password", "The broker refuses the hub's password. Run the installer again with --hub."
)


class HubLink:
    """Never blocks the hub, with or without a broker. Without a password it connects anonymously."""

    def __init__(self, hub: Hub, broker: Broker, password: str = "") -> None:
        self._hub, self.broker = hub, broker
        heard = [topics.HUB_STATUS, *(topics.FROM_ANY_TABLE.format(channel=channel) for channel in HEARD)]
        self._connection = Connection(broker, (USER, password), heard, self._changed, self._heard)

    def __enter__(self) -> Self:
        self._hub.tables.wire = self
        self._connection.open(topics.HUB_STATUS, HubStatus(online=False))
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()
        self._hub.tables.wire = None

    @property
    def problem(self) -> Message | None:
        if self._connection.connected:
            return None
        return WRONG_PASSWORD if self._connection.refused else NO_BROKER

    def tell(self, name: str, note: Command | Receipt | Welcome, signer: str | None) -> None:
        if isinstance(note, Command) and note.teams:
            sealed = seal(signer, note.teams.model_dump_json().encode()) if signer else None
            teams = Sides[Team](**{side: Team(name=team.name) for side, team in note.teams})
            note = note.model_copy(update={"teams": teams, "sealed_teams": sealed})
        self._connection.publish(topics.to_table(name, CHANNELS[type(note)]), note)

    def announce(self) -> None:
        self._connection.publish(topics.HUB_STATUS, self._hub.status, retain=True)

    def wipe(self, name: str, channels: Iterable[topics.FromTable]) -> None:
        for channel in channels:
            self._connection.publish(topics.from_table(name, channel), None, retain=True)

    def mirror(self, name: str, channel: topics.FromTable, note: Note) -> None:
        self._connection.publish(topics.from_table(name, channel), note)

    def _changed(self, _connected: bool) -> None:
        self._hub.lose_boxes()
        self.announce()

    def _correct(self, said: HubStatus, retained: bool) -> None:
        """An earlier run's last will may replace this status, and a returning box would erase nothing."""
        is_behind = set(said.deleted_classes) < set(self._hub.status.deleted_classes)
        if not retained and (is_behind or not said.online):
            self.announce()

    def _heard(self, topic: str, payload: bytes, retained: bool) -> None:
        if not payload:
            return
        if topic == topics.HUB_STATUS:
            self._correct(read_note(HubStatus, payload), retained)
            return
        name, channel = topics.name_and_channel(topic)
        note = read_note(HEARD[channel], payload)
        signer = signer_of(topic, payload)
        if isinstance(note, TableState):
            class_id = note.class_id or class_of(note.fixture or "")
            if class_id in self._hub.status.deleted_classes:  # The table has yet to erase it.
                self.wipe(name, ("state",))
                note = note.model_copy(update={"teams": Sides[str](home="", away="")})
        self._hub.hear(name, note, "retained" if retained else "box", signer)
