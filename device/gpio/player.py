"""Plays tunes on a thread of its own, so that no call waits for the buzzer."""

import logging
import threading
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from gpiozero import PWMOutputDevice

from device.gpio.lights import Lights
from device.gpio.tunes import Tune

log = logging.getLogger(__name__)

MOST_WAITING = 3
"""When calls come faster than they can be played, the oldest are dropped, so the sound keeps up."""
BETWEEN_TUNES_S = 0.25
JOIN_S = 0.5


@dataclass(frozen=True)
class Signal:
    tune: Tune
    sound: bool = True
    flash: tuple[str, ...] = ()
    """The LEDs that light with each note."""


class TunePlayer:
    def __init__(self, buzzer: Any, lights: Lights) -> None:
        self._buzzer, self._lights = buzzer, lights
        self._waiting: deque[Signal] = deque(maxlen=MOST_WAITING)
        self._changed = threading.Condition()
        self._playing = self._cut = self._closed = False
        if buzzer is not None:
            self._silence()
        self._thread = threading.Thread(target=self._run, name="buzzer", daemon=True)
        self._thread.start()

    def play(self, signals: Iterable[Signal]) -> None:
        with self._changed:
            self._waiting.extend(signals)
            self._changed.notify_all()

    def hush(self) -> None:
        with self._changed:
            self._waiting.clear()
            self._cut = True
            self._changed.notify_all()

    def finish(self, limit_s: float) -> None:
        """Waits until all has been played."""
        with self._changed:
            self._changed.wait_for(lambda: not (self._playing or self._waiting), limit_s)

    def close(self) -> None:
        self._closed = True
        self.hush()
        self._thread.join(JOIN_S)

    def _run(self) -> None:
        while signal := self._next():
            try:
                self._play(signal)
            except Exception:  # lgpio's errors share no base class with gpiozero's.
                log.exception("A tune could not be played")
                with suppress(Exception):
                    self._set(signal, None)
                    self._lights.borrow({})

    def _play(self, signal: Signal) -> None:
        for note in signal.tune:
            self._set(signal, note.hz)
            cut = self._wait(note.sound_s)
            self._set(signal, None)
            if cut or self._wait(note.rest_s):
                break
        self._wait(BETWEEN_TUNES_S)
        self._lights.borrow({})

    def _next(self) -> Signal | None:
        with self._changed:
            self._playing = False
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._waiting or self._closed)
            self._playing, self._cut = not self._closed, False
            return None if self._closed else self._waiting.popleft()

    def _wait(self, seconds: float) -> bool:
        """Whether the tune was cut short meanwhile."""
        with self._changed:
            return self._changed.wait_for(lambda: self._cut, seconds)

    def _set(self, signal: Signal, hz: int | None) -> None:
        self._lights.borrow(dict.fromkeys(signal.flash, hz is not None))
        if self._buzzer is None or not signal.sound:
            return
        if hz is None:
            self._silence()
        elif isinstance(self._buzzer, PWMOutputDevice):
            self._buzzer.frequency = hz
            self._buzzer.value = 0.5
        else:
            self._buzzer.on()

    def _silence(self) -> None:
        if isinstance(self._buzzer, PWMOutputDevice):
            # lgpio times PWM in software, and wakes for every cycle even when the duty is zero.
            self._buzzer.frequency = None
        self._buzzer.off()
