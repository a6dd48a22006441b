"""Finding the Pi's 40-pin header."""

import os
import tempfile
from contextlib import chdir, nullcontext
from pathlib import Path
from typing import Any

from device.raspberry_pi import is_a_pi, library_unseen
from referee.messages import Message

DEVICES = Path("/dev")
HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
"""Pi 5, Pi 4, and earlier. On a Pi 5 the chip's number has moved from kernel to kernel; its label has not."""

NOT_A_PI = Message("no_gpio", "No Raspberry Pi pins were found, so there is no buzzer, LED or button.")
FORBIDDEN = Message("gpio_forbidden", "This user may not use the Raspberry Pi's pins.")


class NoHeader(Exception):
    def __init__(self, why: Message) -> None:
        super().__init__(why)
        self.why = why


def header_factory() -> Any:
    """A gpiozero pin factory on lgpio, the one backend that works on every Pi. Raises NoHeader."""
    chips = sorted(DEVICES.glob("gpiochip*"))
    if not chips:
        raise NoHeader(NOT_A_PI)
    lgpio = _import_lgpio()
    why = NOT_A_PI
    for number in (int(chip.name.removeprefix("gpiochip")) for chip in chips):
        try:
            handle = lgpio.gpiochip_open(number)
        except lgpio.error:
            why = FORBIDDEN
            continue
        _status, _lines, _name, label = lgpio.gpio_get_chip_info(handle)
        lgpio.gpiochip_close(handle)
        if label in HEADER_LABELS:
            return _factory_on(number)
    raise NoHeader(why)


def _import_lgpio() -> Any:
    """Importing it makes a FIFO in the working directory, and fails where that cannot be written."""
    try:
        with nullcontext() if os.access(".", os.W_OK) else chdir(tempfile.mkdtemp(prefix="touchline-lgpio-")):
            import lgpio
    except (ImportError, OSError) as error:
        # Many laptops have a GPIO chip too, and no need of lgpio.
        raise NoHeader(library_unseen("lgpio", error) if is_a_pi() else NOT_A_PI) from None
    return lgpio


def _factory_on(number: int) -> Any:
    from gpiozero.pins.lgpio import LGPIOFactory  # It imports lgpio, so not before `_import_lgpio`.

    return LGPIOFactory(chip=number)
