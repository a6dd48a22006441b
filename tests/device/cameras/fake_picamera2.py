"""A Picamera2 with the real one's modes and traps. test_fake_picamera2.py holds it to the real signatures."""

import threading
from collections import deque
from dataclasses import dataclass, field
from types import SimpleNamespace

import numpy as np

LANDING_FRAMES = 10
LINE_US = 19
"""Exposures are rounded to whole lines."""
WELL_LIT = 120


def mode(size, fps, crop, bit_depth=10):
    return {"size": size, "fps": fps, "crop_limits": crop, "bit_depth": bit_depth}


IMX708 = [
    mode((1536, 864), 120.13, (768, 432, 3072, 1728)),
    mode((2304, 1296), 56.03, (0, 0, 4608, 2592)),
    mode((4608, 2592), 14.35, (0, 0, 4608, 2592)),
]
MODES = {
    "imx219": [
        mode((640, 480), 103.33, (1000, 752, 1280, 960)),
        mode((1640, 1232), 41.85, (0, 0, 3280, 2464)),
        mode((1920, 1080), 47.57, (680, 692, 1920, 1080)),
        mode((3280, 2464), 21.19, (0, 0, 3280, 2464)),
        mode((640, 480), 206.65, (1000, 752, 1280, 960), 8),
        mode((1640, 1232), 83.7, (0, 0, 3280, 2464), 8),
    ],
    "imx708": IMX708,
    "imx708_wide": IMX708,
    "imx296": [mode((1456, 1088), 60.38, (0, 0, 1456, 1088))],
}


@dataclass
class Room:
    """What the test changes."""

    sensor: str | None = "imx708"
    needs_us: float = 24_000
    """The exposure times gain that gives a well-lit picture."""
    cable_loose: bool = False
    sensor_answers: bool = True
    open_error: type | None = None
    kernel: threading.Event | None = None
    """If given, stop() hangs until it is set."""
    now_ns: int = 10**12
    cameras: list = field(default_factory=list)


class CompletedRequest:
    def __init__(self, camera, pixels, metadata):
        self._camera, self._pixels, self._metadata = camera, pixels, metadata
        camera.unreleased += 1

    def make_array(self, name):
        return {"main": self._pixels}[name]

    def get_metadata(self):
        return self._metadata

    def release(self):
        assert self._pixels is not None, "released twice"
        self._pixels = None
        self._camera.unreleased -= 1


class Picamera2:
    room: Room

    def __init__(self, camera_num=0):
        if self.room.open_error or any(not camera.closed for camera in self.room.cameras):
            raise (self.room.open_error or RuntimeError)("Camera __init__ sequence did not complete.")
        self._model = self.global_camera_info()[camera_num]["Model"]
        self.room.cameras.append(self)
        self.closed = self._job_queued = self._started = False
        self.unreleased, self.config, self.in_force, self._landing = 0, None, {}, deque()

    @classmethod
    def global_camera_info(cls):
        webcam = {"Model": "Webcam", "Id": "/base/scb/pcie@7d500000/pci@0,0/usb@0,0-1.1:1.0", "Num": 0}
        ribbon = {"Model": cls.room.sensor, "Id": f"/base/soc/i2c0mux/i2c@1/{cls.room.sensor}@1a", "Num": 1}
        return [ribbon, webcam] if cls.room.sensor else []  # Sorted, with USB last.

    @property
    def sensor_modes(self):
        self.config = None
        return MODES[self._model]

    @property
    def camera_properties(self):
        return {"Model": self._model}

    @property
    def camera_controls(self):
        names = ["ExposureTime", "AwbEnable", "ColourGains", "AeFlickerMode", "AeFlickerPeriod"]
        names += ["AfMode", "LensPosition"] if self._model.startswith("imx708") else []
        return dict.fromkeys(names, (None, None, None)) | {"AnalogueGain": (1.12, 16.0, None)}

    def create_video_configuration(self, main={}, *, controls={}, sensor={}):  # noqa: B006
        main = {"format": "XBGR8888", "size": (1280, 720)} | main
        return {
            "main": main,
            "sensor": sensor,
            "controls": {"FrameDurationLimits": (33333, 33333)} | controls,
        }

    def configure(self, camera_config=None):
        if not isinstance(camera_config["main"]["size"], tuple):
            raise RuntimeError("size in main stream should be (width, height)")
        self.config, self.in_force = camera_config, dict(camera_config["controls"])

    def camera_configuration(self):
        return self.config

    def set_controls(self, controls):
        if unknown := controls.keys() - self.camera_controls.keys():
            raise RuntimeError(f"Control {unknown} is not advertised by libcamera")
        if self._started:
            self._landing.extend([{}] * (LANDING_FRAMES - len(self._landing)) + [controls])
        else:
            self.in_force |= controls

    def start(self):
        assert self.config, "not configured"
        if not self.room.sensor_answers:
            raise RuntimeError("Failed to start camera: Remote I/O error")
        self._started = True

    def capture_request(self, wait=None):
        assert self._started and not self.unreleased
        if self.room.cable_loose:
            assert wait, "this would block for ever"
            self._job_queued = True
            raise TimeoutError
        self.in_force |= self._landing.popleft() if self._landing else {}
        shortest_us, longest_us = self.in_force["FrameDurationLimits"]
        wanted_us = self.in_force.get("ExposureTime") or self.room.needs_us / 2
        exposure_us = int(min(wanted_us, longest_us) // LINE_US * LINE_US)
        gain = self.in_force.get("AnalogueGain") or min(self.room.needs_us / exposure_us, 16)
        self.room.now_ns += max(shortest_us, exposure_us) * 1000
        level = min(255, WELL_LIT * (exposure_us * gain / self.room.needs_us) ** 0.5)
        width, height = self.config["main"]["size"]
        pixels = np.broadcast_to(
            np.uint8(level), (height, width, 3 + self.config["main"]["format"].count("X"))
        )
        metadata = {"SensorTimestamp": self.room.now_ns, "ExposureTime": exposure_us, "AnalogueGain": gain}
        metadata |= {"ColourGains": (1.9, 1.6)}
        metadata |= {"LensPosition": 2.1, "AfState": 2} if "AfMode" in self.camera_controls else {}
        return CompletedRequest(self, pixels, metadata)

    def cancel_all_and_flush(self):
        self._job_queued = False

    def stop(self):
        assert not self._job_queued, "this would wait for ever behind the capture"
        if self.room.kernel:
            self.room.kernel.wait()
        self._started = False

    def close(self):
        self.closed = not self._job_queued


def module_for(room):
    return SimpleNamespace(Picamera2=type("Picamera2", (Picamera2,), {"room": room}))
