"""The box's own key, made when it first joins a classroom."""

import logging
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from device.classroom.protocol.signing import SECRET_BYTES, TableKey
from device.storage.files import read_versioned, write_atomically
from device.storage.journal import Journal
from referee.inputs import InputError, Model

log = logging.getLogger(__name__)

FILE_NAME = "table-key.json"
FORMAT = 1


class StoredKey(Model):
    format: Literal[1] = 1
    secret: Annotated[str, Field(pattern=rf"^[0-9a-f]{{{2 * SECRET_BYTES}}}$")]


def key_of(journal: Journal) -> TableKey:
    """It lies beside the journal and not in it, so that no backup holds it."""
    if journal.path:
        return TableKey(bytes.fromhex(_stored_key(journal.path.with_name(FILE_NAME)).secret))
    if not journal.preference("key"):  # A journal in memory, as in the demo.
        journal.keep_preference("key", secrets.token_hex(SECRET_BYTES))
    return TableKey(bytes.fromhex(journal.preference("key")))


def _stored_key(path: Path) -> StoredKey:
    with suppress(InputError):  # Missing or damaged: the hub then sees a new box.
        return read_versioned(path, StoredKey, FORMAT)
    stored = StoredKey(secret=secrets.token_hex(SECRET_BYTES))
    try:
        write_atomically(path, stored.model_dump_json().encode())
    except InputError as error:
        log.warning("%s. The hub will take this for a new box after a restart.", error)
    return stored
