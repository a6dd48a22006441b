"""A push button with a short press and a long one."""

import logging
from collections.abc import Callable
from typing import Any

log = logging.getLogger(__name__)

BUTTONS = ("start_button", "undo_button", "roll_button")
"""While a question waits, they give its first, second and third answers."""
BOUNCE_S = 0.02
"""lgpio reports an edge only after the level has held this long, so more would swallow a quick tap."""
HOLD_S = 3.0


class Presses:
    """gpiozero reports a long press as pressed, held, released: so a short one is known only on release."""

    def __init__(self, button: Any, short: Callable[[], None], long: Callable[[], None] | None) -> None:
        self._button, self._short, self._long = button, short, long
        self._armed = False  # A button that is already down at the start has not been pressed.
        button.when_pressed, button.when_held, button.when_released = (
            self._pressed,
            self._held,
            self._released,
        )

    def close(self) -> None:
        """Call before the button is closed, which leaves lgpio's callback in place.

        A press after a restart would reach the closed button, raise, and end lgpio's one thread.
        """
        self._button.pin.when_changed = None

    def _pressed(self) -> None:
        self._armed = True

    def _held(self) -> None:
        if self._long:
            self._fire(self._long)

    def _released(self) -> None:
        self._fire(self._short)

    def _fire(self, action: Callable[[], None]) -> None:
        armed, self._armed = self._armed, False
        try:
            if armed:
                action()
        except Exception:  # It would end lgpio's one thread, and every button with it.
            log.exception("A button failed")
