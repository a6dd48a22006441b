"""The possession and status LEDs. They are a function of the snapshot, so an undo puts them back."""

import threading
from typing import Any

from device.table.snapshot import Snapshot
from referee.geometry import SIDES

LEDS = ("home_led", "away_led", "status_led")

Pattern = bool | tuple[float, float]
"""Steady on or off, or seconds on and seconds off."""

WON = (0.3, 0.3)
ASKING = (0.1, 0.1)
PAUSED = (1.0, 1.0)
TROUBLE = (0.1, 0.9)


def patterns(snapshot: Snapshot) -> dict[str, Pattern]:
    state = snapshot.match.state
    shown: dict[str, Pattern] = {"status_led": _status(snapshot)}
    for side in SIDES:
        if snapshot.match.over:
            shown[f"{side}_led"] = WON if state.winner in (side, "draw") else False
        else:
            shown[f"{side}_led"] = state.awaiting != "start" and state.attacker == side
    return shown


def _status(snapshot: Snapshot) -> Pattern:
    if snapshot.asking:
        return ASKING
    if snapshot.paused:
        return PAUSED
    sight = snapshot.sight
    return TROUBLE if sight.trouble or sight.hint or snapshot.warning else True


class Lights:
    def __init__(self, leds: dict[str, Any]) -> None:
        self._leds = leds
        self._lock = threading.Lock()
        self._wanted: dict[str, Pattern] = {}
        self._borrowed: dict[str, Pattern] = {}
        self._shown: dict[str, Pattern] = dict.fromkeys(leds, False)

    def follow(self, snapshot: Snapshot) -> None:
        with self._lock:
            self._wanted = patterns(snapshot)
            self._show()

    def borrow(self, held: dict[str, Pattern]) -> None:
        """Holds these LEDs as given, and hands the others back to the match."""
        with self._lock:
            self._borrowed = held
            self._show()

    def _show(self) -> None:
        for part, pattern in (self._wanted | self._borrowed).items():
            if part not in self._leds or pattern == self._shown[part]:
                continue
            self._shown[part], led = pattern, self._leds[part]
            if isinstance(pattern, tuple):
                led.blink(*pattern)
            elif pattern:
                led.on()
            else:
                led.off()
