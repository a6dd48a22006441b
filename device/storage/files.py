"""The box's small files: each carries a version, and a power cut leaves the old one or the new one."""

import fcntl
import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from referee.inputs import TEXT_LIMIT_BYTES, InputError, M, check_format, parse_json, read_text, validate
from referee.messages import Message


def read_versioned(path: Path, model: type[M], newest: int, limit_bytes: int = TEXT_LIMIT_BYTES) -> M:
    """Reads a JSON object with a `format`. Raises InputError for a newer one."""
    data = parse_json(read_text(path, limit_bytes), path)
    check_format(data if isinstance(data, dict) else {}, newest, path)
    return validate(model, data, path)


def write_atomically(path: Path, data: bytes) -> None:
    """Only the owner may read the file. Raises InputError, with the old file intact, if the disk refuses."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(descriptor)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
        sync_folder(path.parent)
    except OSError as error:
        raise unwritable(error, path) from None


def sync_folder(folder: Path) -> None:
    """A rename is on the disk only once its folder is."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def unwritable(error: OSError, path: Path) -> InputError:
    return InputError(
        Message("unwritable", "cannot be written (%(detail)s)", {"detail": error.strerror}), path
    )


@contextmanager
def sole_user_of(data: Path) -> Iterator[None]:
    """Two boxes on one folder would each write their own version of the match."""
    with ExitStack() as stack:
        with suppress(OSError):  # A folder that cannot be made gets the journal's warning.
            data.mkdir(parents=True, exist_ok=True)
            folder = os.open(data, os.O_RDONLY)
            stack.callback(os.close, folder)
            try:
                fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(Message("data_in_use", "is in use by another Touchline"), data) from None
        yield
