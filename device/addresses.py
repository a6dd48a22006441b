"""How a classroom's broker and a table are named, in the settings and on the network alike."""

import unicodedata
from dataclasses import dataclass
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator

from referee.inputs import InputError
from referee.messages import Message

LONGEST_NAME = 40
MQTT_PORT = 1883

BAD_NAME = Message("bad_table_name", "A table's name needs 1 to %(most)s letters.", {"most": LONGEST_NAME})


def table_name(text: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if not 0 < len(name) <= LONGEST_NAME or any(unicodedata.category(each) in ("Cc", "Cs") for each in name):
        raise InputError(BAD_NAME)
    return name


TableName = Annotated[str, AfterValidator(table_name)]


BAD_ADDRESS = Message("bad_broker", "The hub's address must look like 192.168.1.20 or hub.local:1883.")


@dataclass(frozen=True)
class Broker:
    host: str
    port: int = MQTT_PORT

    @classmethod
    def parse(cls, text: str) -> Self:
        """HOST or HOST:PORT. The address of the hub's page will do too."""
        scheme, _, address = text.strip().lower().rpartition("://")
        try:
            parts = urlsplit(f"//{address}")
            host, port = parts.hostname or "", parts.port
            host.encode("idna")
        except ValueError:
            raise InputError(BAD_ADDRESS) from None
        if not host or port == 0 or not all(letter.isalnum() or letter in ".-_:" for letter in host):
            raise InputError(BAD_ADDRESS)
        return cls(host, MQTT_PORT if port is None or scheme.startswith("http") else port)

    @property
    def is_loopback(self) -> bool:
        return self.host in ("localhost", "::1") or self.host.startswith("127.")

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{host}:{self.port}"
