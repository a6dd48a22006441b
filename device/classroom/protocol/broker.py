"""A connection to the broker that looks after itself."""

import logging
import secrets
import socket
import threading
from collections.abc import Callable, Sequence
from typing import Any

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from device.addresses import Broker
from device.classroom.protocol.messages import Note
from device.classroom.protocol.signing import TableKey
from referee.inputs import InputError

log = logging.getLogger(__name__)

KEEP_ALIVE_S = 10
"""The broker publishes the last will after one and a half times this in silence."""
LONGEST_RETRY_S = 3
CLOSE_S = 0.5
"""A connection attempt cannot be interrupted, and must not hold up shutting down."""


class Connection:
    """Connects in the background, and again after any break. Nothing is kept for a later connection.

    The callbacks run on its own thread. `on_message` gets the topic, the payload and whether the
    message is a retained one; it may raise InputError. With a `key`, all that it says is signed.
    """

    def __init__(
        self,
        broker: Broker,
        login: tuple[str, str],
        topics: Sequence[str],
        on_change: Callable[[bool], None],
        on_message: Callable[[str, bytes, bool], None],
        key: TableKey | None = None,
    ) -> None:
        self.connected = False
        self.refused = False
        """The broker answers, but not to this password."""
        self._broker, self._topics, self._key = broker, topics, key
        self._on_change, self._on_message = on_change, on_message
        self._complained = self._closed = False
        self._speaking = threading.RLock()
        self._client = client = Client(CallbackAPIVersion.VERSION2, f"touchline{secrets.token_hex(7)}")
        if login[1]:
            client.username_pw_set(*login)
        client.reconnect_delay_set(1, LONGEST_RETRY_S)
        client.on_socket_open = _send_at_once
        client.on_connect, client.on_disconnect, client.on_message = self._up, self._down, self._message

    def open(self, will_topic: str, will: Note) -> None:
        self._will = will_topic, will
        self._client.will_set(will_topic, self._payload(will_topic, will), qos=1, retain=True)
        self._client.connect_async(self._broker.host, self._broker.port, KEEP_ALIVE_S)
        self._client.loop_start()

    def close(self) -> None:
        with self._speaking:  # The broker drops the will of a client that says goodbye, so say it last.
            self.publish(*self._will, retain=True)
            self._closed = True
        self._client.disconnect()
        stopping = threading.Thread(target=self._client.loop_stop, daemon=True)
        stopping.start()
        stopping.join(CLOSE_S)

    def publish(self, topic: str, note: Note | None, retain: bool = False) -> None:
        """None clears a retained message. Always at QoS 0: paho would send anything else again, late."""
        with self._speaking:
            if self.connected and not self._closed:
                self._client.publish(topic, self._payload(topic, note) if note else None, retain=retain)

    def _payload(self, topic: str, note: Note) -> str:
        body = note.model_dump_json()
        return self._key.sign(topic, body) if self._key else body

    def _up(self, client: Client, _data: object, _flags: object, reason: ReasonCode, _more: object) -> None:
        if reason.is_failure and not self.refused:
            log.warning("The broker at %s refuses the connection: %s", self._broker, reason)
        self.refused = reason.is_failure
        if not self.refused:
            client.subscribe([(topic, 0) for topic in self._topics])
            self.connected = True
        self._on_change(self.connected)

    def _down(self, *_: object) -> None:
        self.connected = False
        self._on_change(False)

    def _message(self, _client: Client, _data: object, message: MQTTMessage) -> None:
        try:
            self._on_message(message.topic, bytes(message.payload), message.retain)
        except InputError as error:
            # One warning, so that a chattering client cannot fill the card with log.
            level = logging.DEBUG if self._complained else logging.WARNING
            log.log(level, "Ignoring a message on %.200r: %s", message.topic, error)
            self._complained = True
        except Exception:  # It would end paho's thread, and the connection with it.
            log.exception("A message on %.200r could not be handled", message.topic)


def _send_at_once(_client: Client, _data: object, link: Any) -> None:
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
