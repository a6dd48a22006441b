"""Checks of the Pi itself: disk, power, temperature and network."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from device.doctor.finding import Finding
from device.network import numeric_addresses
from referee.messages import Message

DISK = Message("disk", "Disk")
POWER = Message("power", "Power supply")
TEMPERATURE = Message("temperature", "Temperature")
NETWORK = Message("network", "Network")

THERMOMETER = Path("/sys/class/thermal/thermal_zone0/temp")
LOW_DISK_MB = 200
WARM_C = 75
HOT_C = 80
"""Where a Pi begins to slow itself down."""
UNDER_VOLTAGE_NOW, UNDER_VOLTAGE_EARLIER = 1 << 0, 1 << 16
"""Bits of the firmware's `get_throttled`."""

NO_SENSOR = Message("no_sensor", "This computer does not report it.")


def check_machine(data: Path) -> list[Finding]:
    return [check_disk(data), check_power(), check_temperature(), check_network()]


def check_disk(data: Path) -> Finding:
    try:
        data.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=data, buffering=0) as probe:
            probe.write(bytes(4096))
    except OSError as error:
        found = Message("disk_refuses", "Nothing can be saved (%(detail)s).", {"detail": error.strerror})
        cure = Message(
            "cure_card", "Download a backup. If the SD card is not just full, it is worn out: replace it."
        )
        return Finding(DISK, "bad", found, (cure,))
    free_mb = shutil.disk_usage(data).free >> 20
    found = Message("disk_free", "%(gb)s GB free.", {"gb": round(free_mb / 1024, 1)})
    if free_mb < LOW_DISK_MB:
        cure = Message("cure_room", "Delete the recording, and boards and matches that you no longer need.")
        return Finding(DISK, "warn", found, (cure,))
    return Finding(DISK, "good", found)


def check_power() -> Finding:
    try:
        reply = subprocess.run(
            ["vcgencmd", "get_throttled"], capture_output=True, text=True, timeout=3
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        reply = ""
    if not (reading := re.search(r"throttled=(0x[0-9a-f]+)", reply)):
        return Finding(POWER, "untested", NO_SENSOR)
    flags = int(reading[1], 16)
    cure = Message("cure_power", "Use the official power supply: 15 W for a Pi 4, 27 W for a Pi 5.")
    if flags & UNDER_VOLTAGE_NOW:
        return Finding(POWER, "bad", Message("voltage_low", "The voltage is too low."), (cure,))
    if flags & UNDER_VOLTAGE_EARLIER:
        return Finding(
            POWER, "warn", Message("voltage_dipped", "The voltage has dipped since the start."), (cure,)
        )
    return Finding(POWER, "good", Message("voltage_steady", "The voltage is steady."))


def check_temperature() -> Finding:
    try:
        celsius = round(int(THERMOMETER.read_text()) / 1000)
    except (OSError, ValueError):
        return Finding(TEMPERATURE, "untested", NO_SENSOR)
    found = Message("celsius", "%(degrees)s °C.", {"degrees": celsius})
    if celsius < WARM_C:
        return Finding(TEMPERATURE, "good", found)
    cure = Message("cure_heat", "A hot Pi slows down. Give it air, and a heat sink or a fan.")
    return Finding(TEMPERATURE, "warn" if celsius < HOT_C else "bad", found, (cure,))


def check_network() -> Finding:
    if addresses := numeric_addresses():
        found = Message("box_address", "The box is at %(address)s.", {"address": ", ".join(addresses)})
        return Finding(NETWORK, "good", found)
    cure = Message(
        "cure_network", "Plug in a network cable, join a Wi-Fi network, or install with --hotspot."
    )
    return Finding(
        NETWORK, "warn", Message("no_network", "There is no network, so no tablet can join."), (cure,)
    )
