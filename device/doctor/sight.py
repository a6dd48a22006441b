"""Checks of the camera, made on the frames that the referee itself is given."""

import statistics
import sys
import threading
import time
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from device.cameras.appearance import band_levels, flickers
from device.cameras.live import LOST, STARTING, LiveCamera
from device.cameras.phone import PhoneCamera
from device.doctor.finding import Finding
from device.doctor.parts import HEADER_CURES, REINSTALL, USE_APTS_LIBRARIES
from device.watching.frame_loop import FrameLoop, LocatedFrame
from referee.messages import Message
from vision.advice import advise
from vision.locating.editions import edition_shown

CAMERA = Message("camera", "Camera")
BOARD = Message("board", "Board in view")
LIGHT = Message("light", "Light and position")
RATE = Message("frame_rate", "Frame rate")
COST = Message("frame_cost", "Time for each frame")

SAMPLE_FRAMES = 60
SAMPLE_LIMIT_S = 2.5
TWO_FRAMES_LIMIT_S = 10
"""A computer that is slow to take frames must not pass for a camera that sends none."""
GOOD_FPS = 25
LEAST_FPS = 14
"""Vision is tested down to 15 frames a second."""

CHECK_CABLE = Message(
    "cure_cable", "Plug in a USB camera, or switch off and push the ribbon cable home at both ends."
)
ALLOW_CAMERA = Message(
    "cure_allow_camera",
    "In the computer's privacy settings, let the terminal or desktop apps use the camera.",
)
PAIR_A_PHONE = Message(
    "cure_pair_phone", "While Touchline runs, scan the code under “Phone camera”, then open “Check the box”."
)
CAMERA_CURES = {
    "library_unseen": (USE_APTS_LIBRARIES,),
    "numpy_clash": (REINSTALL,),
    "camera_starting": (Message("cure_wait", "Wait a moment."),),
    "camera_stuck": (Message("cure_power_cycle", "Switch the box off and on again."), CHECK_CABLE),
    "camera_busy": (
        Message("cure_camera_busy", "Close the other program that uses the camera."),
        HEADER_CURES["gpio_forbidden"] if sys.platform == "linux" else ALLOW_CAMERA,
    ),
}


@dataclass(frozen=True)
class FrameMeasure:
    t: float
    cpu_s: float
    """The frame thread's CPU clock."""
    found: bool
    bands: NDArray[np.float64]


def check_sight(frame_loop: FrameLoop) -> list[Finding]:
    """Takes a couple of seconds."""
    camera = frame_loop.camera
    if camera is None:
        cure = Message("cure_camera_off", "To use a camera, choose one in Settings.")
        return [Finding(CAMERA, "untested", Message("camera_off", "The camera is switched off."), (cure,))]
    problem = camera.problem if isinstance(camera, LiveCamera | PhoneCamera) else None
    if problem and isinstance(camera, PhoneCamera):
        return [Finding(CAMERA, "untested", problem, (PAIR_A_PHONE,))]
    if not problem and frame_loop.is_learning:
        return [Finding(CAMERA, "untested", STARTING, CAMERA_CURES[STARTING.code])]
    samples = [] if problem else _sample(frame_loop)
    if len(samples) < 2 or (seen := frame_loop.latest) is None:
        problem = problem or LOST
        return [Finding(CAMERA, "bad", problem, CAMERA_CURES.get(problem.code, (CHECK_CABLE,)))]
    height, width = seen.frame.pixels.shape[:2]
    found = Message("camera_size", "%(width)s × %(height)s pixels.", {"width": width, "height": height})
    if isinstance(camera, LiveCamera):
        found = Message("camera_found", "%(name)s: %(size)s", {"name": camera.name, "size": found})
    costs_s = [b.cpu_s - a.cpu_s for a, b in pairwise(samples) if a.found and b.found]
    return [
        Finding(CAMERA, "good", found),
        _check_board(seen),
        _check_light(seen, samples),
        _check_rate(samples),
        *([check_cost(costs_s)] if costs_s else []),
    ]


def check_cost(costs_s: list[float]) -> Finding:
    mean_s = max(statistics.fmean(costs_s), 1e-4)
    values = {"mean": f"{mean_s * 1000:.1f}", "worst": f"{max(costs_s) * 1000:.0f}", "fps": int(1 / mean_s)}
    found = Message(
        "cost_found", "%(mean)s ms, at worst %(worst)s ms: enough for %(fps)s frames a second.", values
    )
    if 1 / mean_s >= GOOD_FPS:
        return Finding(COST, "good", found)
    cure = Message("cure_slow", "Check the power and the temperature, and close other programs.")
    return Finding(COST, "warn" if 1 / mean_s >= LEAST_FPS else "bad", found, (cure,))


def _sample(frame_loop: FrameLoop) -> list[FrameMeasure]:
    samples: list[FrameMeasure] = []
    two, enough = threading.Event(), threading.Event()

    def take(seen: LocatedFrame) -> None:
        bands = band_levels(seen.frame.pixels)
        samples.append(FrameMeasure(seen.frame.t, time.thread_time(), seen.view is not None, bands))
        if len(samples) >= 2:
            two.set()
        if len(samples) >= SAMPLE_FRAMES:
            enough.set()

    stop = frame_loop.follow(take)
    enough.wait(SAMPLE_LIMIT_S)
    two.wait(TWO_FRAMES_LIMIT_S)
    stop()
    return list(samples)


def _check_board(seen: LocatedFrame) -> Finding:
    name = {"board": seen.board.name}
    if seen.view and seen.view.mirrored:
        found = Message(
            "board_mirrored", "The camera sees “%(board)s” as in a mirror. Touchline turns it back.", name
        )
        return Finding(BOARD, "good", found)
    if seen.view:
        return Finding(BOARD, "good", Message("board_seen", "The camera sees “%(board)s”.", name))
    cure = Message(
        "cure_board", "Lay the whole board under the camera, or choose the right board for the match."
    )
    return Finding(
        BOARD, "bad", Message("board_unseen", "The camera cannot find “%(board)s”.", name), (cure,)
    )


def _check_light(seen: LocatedFrame, samples: list[FrameMeasure]) -> Finding:
    cures = advise(seen.frame.pixels, seen.view, edition_shown(seen.board, seen.frame.pixels))
    if flickers([sample.bands for sample in samples]):
        cures.append(
            Message(
                "cure_flicker",
                "The light flickers. Check the mains frequency in Settings, or try another lamp.",
            )
        )
    if cures:
        return Finding(LIGHT, "warn", Message("light_poor", "The picture could be better."), tuple(cures))
    return Finding(LIGHT, "good", Message("light_good", "The picture is clear."))


def _check_rate(samples: list[FrameMeasure]) -> Finding:
    """By the camera's timestamps, so frames that the referee was too slow to take count against it."""
    fps = (len(samples) - 1) / (samples[-1].t - samples[0].t)
    found = Message("rate_found", "%(fps)s frames a second.", {"fps": round(fps)})
    if round(fps) >= GOOD_FPS:
        return Finding(RATE, "good", found)
    cure = Message(
        "cure_rate", "Cameras slow down in dim light, so add a lamp. Plug a USB camera straight into the Pi."
    )
    return Finding(RATE, "warn" if fps >= LEAST_FPS else "bad", found, (cure,))
