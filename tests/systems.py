"""Marks for tests of what Windows lacks."""

import sys

import pytest

ON_WINDOWS = sys.platform == "win32"

needs_file_modes = pytest.mark.skipif(ON_WINDOWS, reason="Windows' files have no mode")
needs_signals = pytest.mark.skipif(ON_WINDOWS, reason="on Windows a signal to another process only kills it")
