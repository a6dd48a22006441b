"""The PIN that guards the controls, and the secret that signs a browser's session."""

import json
import logging
import secrets
import time
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from device.storage.files import read_versioned, write_atomically
from referee.inputs import InputError, Model

log = logging.getLogger(__name__)

FILE_NAME = "access.json"
FORMAT = 1
PIN_DIGITS = 6
REVEAL_S = 60.0


class Keys(Model):
    format: Literal[1] = 1
    pin: Annotated[str, Field(pattern=rf"^[0-9]{{{PIN_DIGITS}}}$")]
    secret: Annotated[str, Field(min_length=32)]


class Access:
    """Makes the PIN and the secret at the first start and keeps them in the data folder."""

    def __init__(self, data: Path) -> None:
        keys = _load(data / FILE_NAME) or _make(data / FILE_NAME)
        self.pin = keys.pin
        self.secret = keys.secret.encode()
        self._reveal_until = 0.0

    def reveal(self) -> None:
        """Someone at the box has asked for the PIN with its buttons."""
        self._reveal_until = time.monotonic() + REVEAL_S

    def used(self) -> None:
        """The PIN has been entered, so it need be shown no longer."""
        self._reveal_until = 0.0

    @property
    def revealed(self) -> bool:
        """Whether the sign-in page may show the PIN just now."""
        return time.monotonic() < self._reveal_until


def _load(path: Path) -> Keys | None:
    """A damaged file holds nothing worth keeping, and must not keep the box from starting."""
    if not path.exists():
        return None
    try:
        return read_versioned(path, Keys, FORMAT)
    except InputError as error:
        if error.cause.code in ("newer_format", "unreadable"):
            raise
        log.warning("%s. Making a new PIN.", error)
        return None


def _make(path: Path) -> Keys:
    keys = Keys(pin=f"{secrets.randbelow(10**PIN_DIGITS):0{PIN_DIGITS}}", secret=secrets.token_hex(32))
    try:
        write_atomically(path, json.dumps(keys.model_dump()).encode())
    except InputError as error:
        log.warning("%s. This PIN lasts until the box is switched off.", error)
    return keys
