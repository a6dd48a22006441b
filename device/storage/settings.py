"""The box's one settings file, `settings.toml` in the data folder. Every key has a default."""

import re
import unicodedata
from pathlib import Path
from typing import Annotated, Literal, Self

import tomli_w
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    StringConstraints,
    field_serializer,
    model_validator,
)

from device.addresses import Broker, TableName
from device.storage.files import write_atomically
from referee.inputs import AnyCase, InputError, Model, check_format, read_toml, validate
from referee.messages import Message

FILE_NAME = "settings.toml"
FORMAT = 1

HOST = r"[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?"

NOT_A_CAMERA = Message(
    "not_a_camera", "must be auto, pi, phone, none, a webcam's number, or webcam: and its name"
)


def _plain(value: object) -> object:
    """A number may come as text, from a form or between quotes; `true` is not the number 1."""
    if isinstance(value, bool):
        return str(value).lower()
    return int(value) if isinstance(value, str) and re.fullmatch(r"\s*\d{1,9}\s*", value) else value


def _pin(value: object) -> object:
    value = _plain(value)
    if isinstance(value, str) and value.strip().lower() in ("none", "false", ""):
        return None
    return value


def _text(value: object) -> object:
    """Digits are easily written without their quotes, and a Japanese keyboard types wide ones."""
    return unicodedata.normalize("NFKC", str(value)) if type(value) in (int, str) else value


def _live_camera(value: str) -> str:
    if not re.fullmatch(r"auto|pi|phone|none|\d{1,3}|webcam:.{1,100}", value):
        raise InputError(NOT_A_CAMERA)
    return value


def _host(value: str) -> str:
    if not re.fullmatch(HOST, value):
        raise InputError(Message("not_a_host", "must be a host name, such as touchline.example.org"))
    return value


Pin = Annotated[Annotated[int, Field(ge=2, le=27)] | None, BeforeValidator(_pin)]
"""A BCM number, or None for a part that is not fitted. 0 and 1 belong to an add-on board's EEPROM."""


class Pins(Model):
    """The outputs default to pins that stay low while the Pi boots."""

    buzzer: Pin = 12
    home_led: Pin = 17
    away_led: Pin = 27
    status_led: Pin = 22
    start_button: Pin = 5
    undo_button: Pin = 6
    roll_button: Pin = 26
    buzzer_kind: Annotated[Literal["passive", "active"], AnyCase] = "passive"
    buzzer_sounds_on: Annotated[Literal["high", "low"], AnyCase] = "high"

    def fitted(self) -> dict[str, int]:
        return {part: pin for part, pin in self if isinstance(pin, int)}

    @model_validator(mode="after")
    def _one_part_a_pin(self) -> Self:
        users: dict[int, str] = {}
        for part, pin in self.fitted().items():
            if users.setdefault(pin, part) != part:
                values = {"first": users[pin], "second": part, "pin": pin}
                raise InputError(
                    Message("pin_twice", "%(first)s and %(second)s are both on pin %(pin)s", values)
                )
        return self

    @field_serializer("*")
    def _spell_none(self, value: object) -> object:
        """TOML has no null, and a key left out would mean the default pin."""
        return "none" if value is None else value


class HubSettings(Model):
    """The classroom that this table has joined."""

    address: Annotated[
        str,
        Field(max_length=300),
        BeforeValidator(_text),
        AfterValidator(lambda text: str(Broker.parse(text))),
    ]
    """The broker, as HOST or HOST:PORT."""
    table: Annotated[TableName, BeforeValidator(_text)]
    join_code: Annotated[
        str, StringConstraints(strip_whitespace=True, max_length=64), BeforeValidator(_text)
    ] = ""


class BoxSettings(Model):
    format: Annotated[Literal[1], BeforeValidator(_plain)] = 1
    port: Annotated[int, BeforeValidator(_plain), Field(ge=1, le=65535)] = 8080
    camera: Annotated[str, AnyCase, BeforeValidator(_text), AfterValidator(_live_camera)] = "auto"
    mains_hz: Annotated[Literal[50, 60], BeforeValidator(_plain)] = 50
    host_names: Annotated[
        tuple[Annotated[str, AnyCase, AfterValidator(_host)], ...], Field(max_length=20)
    ] = ()
    """Names that the pages answer to, besides the box's own."""
    pins: Pins = Pins()
    hub: HubSettings | None = None

    def as_toml(self) -> str:
        return tomli_w.dumps({key: value for key, value in self.model_dump().items() if value is not None})

    def with_join_code(self, join_code: str) -> Self:
        return self.model_copy(
            update={"hub": self.hub and self.hub.model_copy(update={"join_code": join_code})}
        )


def load_settings(data: Path) -> BoxSettings:
    """The defaults where there is no file. Raises InputError naming the file and the key."""
    path = data / FILE_NAME
    if not path.exists():
        return BoxSettings()
    table = read_toml(path)
    check_format(table, FORMAT, path)
    return validate(BoxSettings, table, path)


def save_settings(data: Path, settings: BoxSettings) -> None:
    write_atomically(data / FILE_NAME, settings.as_toml().encode())
