"""A Raspberry Pi ribbon camera, through picamera2."""

from typing import Any

from device.cameras.exposure import LONGEST_FRAME_US, Controls, PictureLock
from device.cameras.live import LOST, NoCamera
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

SensorMode = dict[str, Any]


def ribbon_camera_number() -> int:
    """libcamera lists USB cameras too; OpenCV serves those better."""
    for camera in _picamera2().global_camera_info():
        if "usb" not in camera["Id"].lower():
            return int(camera["Num"])
    raise NoCamera(Message("no_ribbon_camera", "No ribbon camera was found."))


def _picamera2() -> Any:
    try:
        from picamera2 import Picamera2
    except ImportError:
        raise NoCamera(Message("no_picamera2", "The picamera2 library is not installed.")) from None
    except ValueError:  # "numpy.dtype size changed", from apt's simplejpeg under another NumPy.
        raise NoCamera(Message("numpy_clash", "picamera2 cannot load with this version of NumPy.")) from None
    return Picamera2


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
        try:
            self._camera = _picamera2()(number)
        except (IndexError, RuntimeError):  # Which of the two depends on picamera2's version.
            raise NoCamera(
                Message("camera_busy", "The camera is busy, or this user may not use it.")
            ) from None
        self._wait_s = FIRST_FRAME_WAIT_S
        try:
            self.name = self._configure()
            self._lock = PictureLock(mains_hz, self._camera.camera_controls["AnalogueGain"][:2])
            self._set(self._lock.automatic())  # After configure(), which discards earlier controls.
            self._camera.start()
        except Exception:
            self._camera.close()
            raise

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
