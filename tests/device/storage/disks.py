"""Disks that refuse, for any test that stores something."""

import logging
from contextlib import contextmanager

import pytest


@contextmanager
def full_disk():
    """The kernel refuses to write to any file. Logging is off, since pytest captures it in a file."""
    resource = pytest.importorskip("resource")  # Windows has none.
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    logging.disable()
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        logging.disable(logging.NOTSET)


@contextmanager
def read_only(database):
    """One open Database has its writes refused, while others go on saving."""
    file = database._file
    file.execute("PRAGMA query_only = ON")
    try:
        yield
    finally:
        file.execute("PRAGMA query_only = OFF")
