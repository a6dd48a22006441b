"""Holds the test double to the real picamera2, which imports anywhere once libcamera is mocked.

pip install --no-deps --target build/picamera2 picamera2 videodev2
PICAMERA2_PATH=build/picamera2 pytest tests/device/cameras
"""

import inspect
import os
import sys
from importlib import import_module
from pathlib import Path
from unittest.mock import MagicMock, patch

import av  # noqa: F401 (picamera2 must load beside our PyAV, which hides the one from apt)
import pytest

from device.cameras.live import NoCamera
from device.cameras.pi import PiSource
from tests.device.cameras import fake_picamera2

ONLY_ON_A_PI = "libcamera pykms kms prctl simplejpeg piexif pidng pidng.camdefs pidng.core".split()  # noqa: SIM905


@pytest.fixture(scope="module")
def real():
    if sys.platform != "linux" or not (path := os.environ.get("PICAMERA2_PATH")):
        pytest.skip("needs the real picamera2 in PICAMERA2_PATH")
    with (
        patch.dict(sys.modules, {name: MagicMock() for name in ONLY_ON_A_PI}),
        patch.object(sys, "path", [path, *sys.path]),
    ):
        return import_module("picamera2")


def members(name):
    found = vars(getattr(fake_picamera2, name))
    public = [member for member in found if not member.startswith("_")]
    return [(name, member) for member in public + ["__init__"] * (name == "Picamera2")]


@pytest.mark.parametrize(("name", "member"), members("Picamera2") + members("CompletedRequest"))
def test_any_call_that_the_double_takes_suits_the_real_library(real, name, member):
    ours, theirs = (getattr(getattr(module, name), member) for module in (fake_picamera2, real))
    assert isinstance(ours, property) == isinstance(theirs, property)
    if not isinstance(ours, property):
        parameters = inspect.signature(ours).parameters.values()
        real_signature = inspect.signature(theirs)
        by_position = [p.name for p in parameters if p.kind == p.POSITIONAL_OR_KEYWORD]
        assert list(real_signature.parameters)[: len(by_position)] == by_position
        real_signature.bind(**{p.name: None for p in parameters})
        real_signature.bind(**{p.name: None for p in parameters if p.default is p.empty})


@pytest.mark.parametrize("listed", [[], [{"Num": 0, "Id": "i2c"}]], ids=["missing", "busy"])
def test_a_failed_opening_of_the_real_library_leaks_no_descriptor(real, monkeypatch, listed):
    monkeypatch.setitem(sys.modules, "picamera2", real)
    monkeypatch.setattr(real.Picamera2, "global_camera_info", staticmethod(lambda: listed))
    monkeypatch.setattr(real.Picamera2, "_open_camera", MagicMock(side_effect=RuntimeError))
    before = len(list(Path("/proc/self/fd").iterdir()))
    for _ in range(20):
        with pytest.raises(NoCamera):
            PiSource(0, 50)
    assert len(list(Path("/proc/self/fd").iterdir())) < before + 10
