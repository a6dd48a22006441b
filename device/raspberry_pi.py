"""What kind of Raspberry Pi this is, if it is one."""

from pathlib import Path

from referee.messages import Message

DEVICE_TREE = Path("/proc/device-tree/compatible")
"""The board's and the processor's names, such as `raspberrypi,5-model-b` and `brcm,bcm2712`."""


def is_a_pi() -> bool:
    return b"raspberrypi," in _names()


def is_a_pi_5() -> bool:
    return b"brcm,bcm2712" in _names()


def library_unseen(name: str, error: Exception) -> Message:
    """For picamera2 and lgpio, which come from apt and so are hidden from a plain virtual environment."""
    return Message(
        "library_unseen",
        "This Python cannot load the Pi's %(library)s library (%(detail)s).",
        {"library": name, "detail": str(error)},
    )


def _names() -> bytes:
    return DEVICE_TREE.read_bytes() if DEVICE_TREE.exists() else b""
