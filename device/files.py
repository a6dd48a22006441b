"""Writing a file so that a power cut leaves the old one or the new one, never a part."""

import os
import tempfile
from pathlib import Path

from referee.inputs import InputError
from referee.messages import Message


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
