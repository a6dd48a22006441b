"""Webcams as the system lists them and OpenCV opens them, with the faults of real ones' controls."""

import threading
from dataclasses import dataclass, field
from types import SimpleNamespace

import cv2
import numpy as np

AUTO_EXPOSURE, EXPOSURE = cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_EXPOSURE
AUTO_WB, KELVIN = cv2.CAP_PROP_AUTO_WB, cv2.CAP_PROP_WB_TEMPERATURE
AUTOFOCUS, FOCUS = cv2.CAP_PROP_AUTOFOCUS, cv2.CAP_PROP_FOCUS
WELL_LIT = 120
LANDING_FRAMES = 5


class Ports:
    """Stands for the system's list of cameras, and for `cv2.VideoCapture`."""

    def __init__(self):
        self.plugged, self.opened, self.hung, self.busy = {}, [], set(), set()
        self.released = threading.Event()

    def plug(self, number, name=None, usb=True, pixels=None):
        self.plugged[number] = SimpleNamespace(
            index=number,
            name=name or f"Webcam {number}",
            vid=0x46D if usb else None,
            pixels=np.full((4, 4, 3), number, np.uint8) if pixels is None else pixels,
        )

    def unplug(self, number):
        del self.plugged[number]

    def list(self, _backend):
        return list(self.plugged.values())

    def capture(self, number, backend):
        self.opened.append(number)
        self.last = PlainCapture(self, number, backend)
        return self.last


class PlainCapture:
    """A camera with no controls."""

    def __init__(self, ports, number, backend):
        self._ports, self._number, self.backend = ports, number, backend
        self.wishes, self.thread = [], threading.current_thread()

    def isOpened(self):
        return self._number in self._ports.plugged.keys() - self._ports.busy

    def read(self):
        self._ports.released.wait(None if self._number in self._ports.hung else 0.005)
        device = self._ports.plugged.get(self._number)
        return bool(device), device and device.pixels

    def get(self, name):
        return 4 if name == cv2.CAP_PROP_FRAME_HEIGHT else -1

    def set(self, name, _value):
        self.wishes.append(name)
        return False

    def release(self):
        pass


@dataclass
class Optics:
    """A camera whose controls change its picture, a few frames late."""

    directshow: bool = False
    reports: bool = True
    """Whether a control reads as what the automation chose, rather than as an old manual value."""
    needs_s: float = 0.021
    kelvin: float = 3000
    focus: float = 40
    flicker: float = 0
    """How deeply a 50 Hz lamp flickers. The automation knows to expose for whole periods."""
    arm: bool = False
    frames: int = 0
    history: list = field(default_factory=list)

    def __post_init__(self):
        self.automatic = {AUTO_EXPOSURE: 1 if self.directshow else 3, AUTO_WB: 1, AUTOFOCUS: 1}
        self.controls = self.automatic | {EXPOSURE: -6 if self.directshow else 156, KELVIN: 6500, FOCUS: 0}

    def locked(self):
        return {switch for switch, on in self.automatic.items() if self.controls[switch] != on}

    def get(self, name):
        chosen = {KELVIN: self.kelvin, FOCUS: self.focus} if self.reports else {}
        return chosen.get(name, self.controls.get(name, -1))

    def set(self, name, value):
        if name in self.controls:
            self.controls[name] = value
        return name in self.controls

    def picture(self):
        self.frames += 1
        self.history = [*self.history, dict(self.controls)][-LANDING_FRAMES:]
        controls = self.history[0]
        light = np.ones((192, 192, 3))
        light[:, np.arange(192) % 24 > 18] = 0.1
        light[:, :130] *= 0.3 if self.arm else 1
        if controls[AUTO_EXPOSURE] == self.automatic[AUTO_EXPOSURE]:
            light /= np.median(light)
        else:
            exposure_s = 2.0 ** controls[EXPOSURE] if self.directshow else controls[EXPOSURE] / 10_000
            phase = np.linspace(0, 4 * np.pi, 192)[:, None, None] + self.frames * 2.1
            light *= (
                exposure_s / self.needs_s * (1 + self.flicker * np.sinc(100 * exposure_s) * np.sin(phase))
            )
        if not controls[AUTO_WB]:
            light *= (controls[KELVIN] / self.kelvin) ** np.array([-0.7, 0, 0.7])
        pixels = np.minimum(WELL_LIT * light ** (1 / 2.2), 255).astype(np.uint8)
        sharp = controls[AUTOFOCUS] or controls[FOCUS] == self.focus
        return pixels if sharp else cv2.blur(pixels, (7, 7))
