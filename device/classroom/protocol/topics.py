"""The MQTT topics. A table's name is one level of them, whatever it holds."""

from typing import Literal
from urllib.parse import quote, unquote

from device.addresses import BAD_NAME, table_name
from referee.inputs import InputError

FromTable = Literal["status", "state", "calls", "results"]
ToTable = Literal["commands", "receipts", "welcome"]

HUB_STATUS = "touchline/hub/status"
FROM_ANY_TABLE = "touchline/tables/+/{channel}"


def from_table(name: str, channel: FromTable) -> str:
    return f"touchline/tables/{_level(name)}/{channel}"


def to_table(name: str, channel: ToTable) -> str:
    return f"touchline/hub/to/{_level(name)}/{channel}"


def name_and_channel(topic: str) -> tuple[str, str]:
    """Of a topic from or to a table. Raises InputError unless a table could have made it."""
    *_, level, channel = topic.split("/")
    name = table_name(unquote(level))
    if _level(name) != level:
        raise InputError(BAD_NAME)
    return name, channel


def _level(name: str) -> str:
    """Letters and digits of any script stay readable; the rest is percent-encoded, `/`, `+` and `#` too."""
    return "".join(letter if letter.isalnum() else quote(letter, safe="") for letter in name)
