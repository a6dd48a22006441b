"""The box's small files: each carries a version, and a power cut leaves the old one or the new one."""

import os
import shutil
import stat
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import filelock

from referee.inputs import TEXT_LIMIT_BYTES, InputError, M, check_format, parse_json, read_text, validate
from referee.messages import Message

PRIVATE_FILE, PRIVATE_FOLDER = 0o600, 0o700
LOCK_FILE = "in-use.lock"
LEAST_FREE_BYTES = 256 << 10


def read_versioned(path: Path, model: type[M], newest: int, limit_bytes: int = TEXT_LIMIT_BYTES) -> M:
    """Reads a JSON object with a `format`. Raises InputError for a newer one."""
    data = parse_json(read_text(path, limit_bytes), path)
    check_format(data if isinstance(data, dict) else {}, newest, path)
    return validate(model, data, path)


def write_atomically(path: Path, data: bytes) -> None:
    """Only the owner may read the file. Raises InputError, with the old file intact, if the disk refuses."""
    try:
        write_private(path, data)
    except OSError as error:
        raise unwritable(error, path) from None


def write_private(path: Path, data: bytes, before_replacing: Callable[[], None] | None = None) -> None:
    """As `write_atomically`, but raises OSError."""
    path.parent.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        if before_replacing:
            before_replacing()
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """A rename is on the disk only once its folder is. Windows cannot open a folder to flush it."""
    if os.name == "nt":
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def keep_private(path: Path) -> None:
    """Takes away every right but the owner's, where the file system has rights."""
    with suppress(OSError):
        path.chmod(path.stat().st_mode & stat.S_IRWXU)


def may_take_writes(path: Path) -> bool:
    """A quick test of a file and its folder, before work that a full or read-only disk would waste."""
    try:
        path.parent.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
        writable = all(os.access(each, os.W_OK) for each in (path, path.parent) if each.exists())
        return writable and shutil.disk_usage(path.parent).free >= LEAST_FREE_BYTES
    except OSError:
        return False


def unwritable(error: OSError, path: Path) -> InputError:
    return InputError(
        Message("unwritable", "cannot be written (%(detail)s)", {"detail": error.strerror}), path
    )


@contextmanager
def sole_user_of(data: Path) -> Iterator[None]:
    """Makes the data folder private, and locks it: two boxes would each write their own match."""
    with ExitStack() as stack:
        with suppress(OSError):  # A folder that cannot be written gets the journal's warning.
            data.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
            if not (data.stat().st_mode & stat.S_ISVTX or data.resolve() == Path.home()):  # Not ours alone.
                keep_private(data)
            try:
                lock = filelock.FileLock(data / LOCK_FILE, timeout=0, mode=PRIVATE_FILE, thread_local=False)
                stack.enter_context(lock)
            except filelock.Timeout:
                raise InputError(Message("data_in_use", "is in use by another Touchline"), data) from None
        yield
