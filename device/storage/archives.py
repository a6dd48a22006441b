"""Opening a ZIP file that came from elsewhere, within limits."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

from referee.inputs import InputError
from referee.messages import Message

BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
"""The others unpack with no bound on memory."""
LISTING_MARK = b"PK\x01\x02"


@dataclass(frozen=True)
class Limits:
    files: int
    unpacked_bytes: int
    too_much: Message
    damaged: Message


@contextmanager
def open_archive(file: IO[bytes], limits: Limits, *where: object) -> Iterator[zipfile.ZipFile]:
    """Damage that shows only while the block reads an entry is an InputError too."""
    # zipfile reads the whole listing before it can be counted, and millions of entries take minutes.
    if sum(chunk.count(LISTING_MARK) for chunk in iter(lambda: file.read(1 << 20), b"")) > 2 * limits.files:
        raise InputError(limits.too_much, *where)
    try:
        with zipfile.ZipFile(file) as archive:
            entries = archive.infolist()
            # zipfile reads no more of an entry than the size that it declares.
            if len(entries) > limits.files or sum(e.file_size for e in entries) > limits.unpacked_bytes:
                raise InputError(limits.too_much, *where)
            if any(e.compress_type not in BOUNDED_METHODS or e.header_offset < 0 for e in entries):
                raise InputError(limits.damaged, *where)
            yield archive
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise InputError(limits.damaged, *where) from None
