"""The PIN that guards the controls, the secret that signs cookies, and the sessions that were locked."""

import logging
import secrets
import threading
import time
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from device.storage.files import read_versioned, write_atomically
from referee.inputs import InputError, M, Model

log = logging.getLogger(__name__)

FILE_NAME = "access.json"
LOCKED_FILE_NAME = "locked.json"
FORMAT = 1
PIN_DIGITS = 6
REVEAL_S = 60.0
MOST_LOCKED = 10_000
"""Beyond it the oldest is forgotten. Only someone who knows the PIN can add one."""


class StoredKeys(Model):
    format: Literal[1] = 1
    pin: Annotated[str, Field(pattern=rf"^[0-9]{{{PIN_DIGITS}}}$")]
    secret: Annotated[str, Field(min_length=32)]


class LockedSessions(Model):
    format: Literal[1] = 1
    ids: tuple[str, ...] = ()


class Access:
    """Makes the PIN and the secret at the first start and keeps them in the data folder."""

    def __init__(self, data: Path) -> None:
        self._data, self._saving = data, threading.Lock()
        self._unsaved: dict[str, Model] = {}
        keys = _load(data / FILE_NAME, StoredKeys)
        if keys is None:
            pin = f"{secrets.randbelow(10**PIN_DIGITS):0{PIN_DIGITS}}"
            keys = self._unsaved[FILE_NAME] = StoredKeys(pin=pin, secret=secrets.token_hex(32))
            self._save()
        self.pin = keys.pin
        self.secret = keys.secret.encode()
        self.locked = (_load(data / LOCKED_FILE_NAME, LockedSessions) or LockedSessions()).ids
        self._reveal_until = 0.0

    def reveal(self) -> None:
        """Someone at the box has asked for the PIN with its buttons."""
        self._reveal_until = time.monotonic() + REVEAL_S

    def used(self) -> None:
        """The PIN has been entered, so it need be shown no longer."""
        self._reveal_until = 0.0
        with self._saving:
            self._save()

    def lock(self, session_id: str) -> None:
        """No copy of that session's cookie opens anything again."""
        with self._saving:
            self.locked = (*self.locked, session_id)[-MOST_LOCKED:]
            self._unsaved[LOCKED_FILE_NAME] = LockedSessions(ids=self.locked)
            self._save()

    @property
    def revealed(self) -> bool:
        """Whether the PIN page may show the PIN just now."""
        return time.monotonic() < self._reveal_until

    def _save(self) -> None:
        """What the disk refuses is offered again at the next unlocking or locking."""
        try:
            for name, content in list(self._unsaved.items()):
                write_atomically(self._data / name, content.model_dump_json().encode())
                del self._unsaved[name]
        except InputError as error:
            log.warning("%s. Until it can be, it lasts only while the box is on.", error)


def _load(path: Path, model: type[M]) -> M | None:
    """A damaged file holds nothing worth keeping, and must not keep the box from starting."""
    if not path.exists():
        return None
    try:
        return read_versioned(path, model, FORMAT)
    except InputError as error:
        if error.cause.code in ("newer_format", "unreadable"):
            raise
        log.warning("%s. Making a new one.", error)
        return None
