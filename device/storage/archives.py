"""ZIP files: writing one whatever the date, and opening one that came from elsewhere within limits."""

import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any

from referee.inputs import InputError
from referee.messages import Message

BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
"""The others unpack with no bound on memory."""
LISTING_MARK = b"PK\x01\x02"


def entry(name: str) -> zipfile.ZipInfo:
    """A ZIP knows only the years 1980 to 2107, and a Pi without a network may think that it is 1970."""
    info = zipfile.ZipInfo(name, min(max(time.localtime()[:6], (1980, 1, 1, 0, 0, 0)), (2107, 1, 1, 0, 0, 0)))
    info.compress_type, info.external_attr = zipfile.ZIP_DEFLATED, 0o600 << 16
    return info


class ArchiveWriter(zipfile.ZipFile):
    """A new, compressed ZIP that takes files and bytes of any date."""

    def __init__(self, out: IO[bytes]) -> None:
        super().__init__(out, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False)

    def writestr(self, name: str | zipfile.ZipInfo, *args: Any, **kwargs: Any) -> None:  # type: ignore[override]
        super().writestr(entry(name) if isinstance(name, str) else name, *args, **kwargs)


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
