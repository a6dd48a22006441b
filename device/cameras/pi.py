"""A Raspberry Pi ribbon camera, through picamera2."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from device.cameras.live import BUSY, LOST, STARTING, NoCamera, failed
from device.cameras.pi_lock import LONGEST_FRAME_US, Controls, PiLock
from device.raspberry_pi import is_a_pi, is_a_pi_5, library_unseen
from referee.messages import Message
from vision.reports import Frame

WIDTH_PX = 1280
"""Divisible by 128, so that neither a Pi 4 nor a Pi 5 pads the rows."""
FASTEST_FPS = 60.0
FULL_VIEW = 0.95
"""The share of the widest view that still counts as all of it: binning trims a few pixels."""
FIRST_FRAME_WAIT_S = 5.0
FRAME_WAIT_S = 1.0
"""With a loose cable libcamera stops without an exception, and a capture with no limit never returns."""
VIDEO_DEVICES = Path("/sys/class/video4linux")
DEVICES = Path("/dev")
BOOT_S = 90
"""By this long after the boot, every driver that is going to load has loaded."""

NO_RIBBON_CAMERA = Message("no_ribbon_camera", "No ribbon camera was found.")

SensorMode = dict[str, Any]


def ribbon_camera_number() -> int:
    """Its place in picamera2's list, which is not its `Num`. Webcams in that list are left to OpenCV."""
    for number, camera in enumerate(_picamera2().global_camera_info()):
        if "usb" not in camera["Id"].lower():
            return number
    raise NoCamera(NO_RIBBON_CAMERA)


def _picamera2() -> Any:
    if _image_processor_is_late():
        raise NoCamera(STARTING)
    try:
        from picamera2 import Picamera2
    except ImportError as error:
        raise NoCamera(library_unseen("picamera2", error) if is_a_pi() else NO_RIBBON_CAMERA) from None
    except ValueError:  # "numpy.dtype size changed", from apt's simplejpeg under another NumPy.
        raise NoCamera(Message("numpy_clash", "picamera2 cannot load with this version of NumPy.")) from None
    return Picamera2


def _image_processor_is_late() -> bool:
    """picamera2 opens the video devices once, at import, and takes a Pi 5 with no `pispbe` for a Pi 4."""
    if not is_a_pi_5() or time.monotonic() > BOOT_S:
        return False
    devices = list(VIDEO_DEVICES.glob("video*"))
    listed = any((device / "name").read_text().startswith("pispbe") for device in devices)
    return not (listed and all(os.access(DEVICES / device.name, os.W_OK) for device in devices))


def _open(number: int) -> Any:
    """A Picamera2 that fails half-way keeps a pipe open, and perhaps the camera. At a try every two
    seconds the process would run out of descriptors, so it is made in two steps and can be tidied up."""
    kind = _picamera2()
    camera = kind.__new__(kind)
    try:
        camera.__init__(number)
    except Exception:  # Which one depends on picamera2's version, and on how far it came.
        with suppress(Exception):
            camera.close()
        if (pipe := getattr(camera, "notifymeread", None)) and not pipe.closed:
            pipe.close()
            os.close(camera.notifyme_w)
        raise NoCamera(BUSY) from None
    return camera


def best_mode(modes: list[SensorMode]) -> SensorMode:
    """The fastest mode that sees the whole view. Left alone, picamera2 would choose a cropped one."""

    def view(mode: SensorMode) -> int:
        _, _, width, height = mode["crop_limits"]
        return int(width * height)

    def merit(mode: SensorMode) -> tuple[bool, float, int, int]:
        width = mode["size"][0]
        return width >= WIDTH_PX, min(mode["fps"], FASTEST_FPS), -width, mode["bit_depth"]

    widest = max(map(view, modes))
    return max((mode for mode in modes if view(mode) >= FULL_VIEW * widest), key=merit)


class PiSource:
    def __init__(self, number: int, mains_hz: int) -> None:
        self._camera = _open(number)
        self._wait_s = FIRST_FRAME_WAIT_S
        try:
            self.name = self._configure()
            self._lock = PiLock(mains_hz, self._camera.camera_controls["AnalogueGain"][:2])
            self._set(self._lock.automatic())  # After configure(), which discards earlier controls.
            self._camera.start()
        except Exception as error:  # A sensor that does not answer, for one, gives a RuntimeError.
            self._camera.close()
            raise NoCamera(failed(error)) from None

    def grab(self) -> Frame:
        try:
            request = self._camera.capture_request(wait=self._wait_s)
        except TimeoutError:
            raise NoCamera(LOST) from None
        try:
            pixels, metadata = request.make_array("main"), request.get_metadata()
        finally:
            request.release()
        self._wait_s = FRAME_WAIT_S
        # The stamp marks the start of readout; a smeared puck was at its middle half an exposure earlier.
        frame = Frame(pixels, metadata["SensorTimestamp"] / 1e9 - metadata["ExposureTime"] / 2e6)
        self._set(self._lock.follow(frame, metadata))
        return frame

    def close(self) -> None:
        try:
            self._camera.cancel_all_and_flush()  # stop() would queue behind a capture that timed out.
            self._camera.stop()
        finally:
            self._camera.close()

    def _configure(self) -> str:
        """Returns the name of the sensor and of the mode that it really took."""
        camera = self._camera
        mode = best_mode(camera.sensor_modes)  # Reading them reconfigures the camera, so it comes first.
        width, height = mode["size"]
        main_width = min(WIDTH_PX, width)
        shortest_us = round(1e6 / min(mode["fps"], FASTEST_FPS))
        configuration = camera.create_video_configuration(
            # picamera2 names formats backwards: this one is blue, green, red, as OpenCV expects.
            main={"size": (main_width, 2 * round(main_width * height / width / 2)), "format": "RGB888"},
            sensor={"output_size": (width, height), "bit_depth": mode["bit_depth"]},
            controls={"FrameDurationLimits": (shortest_us, max(shortest_us, LONGEST_FRAME_US))},
        )
        camera.configure(configuration)
        width, height = camera.camera_configuration()["sensor"]["output_size"]
        return f"{camera.camera_properties['Model']} {width}x{height}"

    def _set(self, controls: Controls) -> None:
        """A control that the camera lacks, such as focus on Module 2, would raise."""
        if controls:
            known = self._camera.camera_controls
            self._camera.set_controls({name: value for name, value in controls.items() if name in known})
