"""The box's panel: a buzzer, three LEDs and three buttons, enough to play a match with no screen."""

import logging
import os
import time
from collections import Counter
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any, Self

from gpiozero import LED, Button, Buzzer, PWMOutputDevice

from device.gpio.buttons import BOUNCE_S, BUTTONS, HOLD_S, Presses
from device.gpio.header import NoHeader, header_factory
from device.gpio.lights import LEDS, Lights
from device.gpio.player import Signal, TunePlayer
from device.gpio.tunes import PIP, TUNES, face_rolled, tunes_for
from device.storage.access import Access
from device.storage.settings import Pins
from device.systemd import request_power_off
from device.table.snapshot import Update
from device.table.table import UNDO, Stale, Table
from referee.messages import Message

log = logging.getLogger(__name__)

GOODBYE_LIMIT_S = 2.0


class Panel:
    """Follows the Table while it is entered. A part that cannot be had is noted, and the rest work."""

    def __init__(self, table: Table, pins: Pins, access: Access | None = None, factory: Any = None) -> None:
        self.pins = pins
        self.absent: Message | None = None
        """Why there are no pins at all."""
        self.problems: dict[str, Message] = {}
        """Why a part does not work, by its name in the settings."""
        self.presses: Counter[str] = Counter()
        self._table, self._access, self._factory = table, access, factory
        self._parts: dict[str, Any] = {}
        self._muted = False
        self._testing_until = 0.0
        self._closing = ExitStack()

    def __enter__(self) -> Self:
        try:
            self._open_parts()
        except NoHeader as failure:
            self.absent = failure.why
        if self.absent or self.problems:
            log.warning("%s", self.absent or " ".join(map(str, self.problems.values())))
        self._lights = Lights({part: led for part, led in self._parts.items() if part in LEDS})
        self._player = TunePlayer(self._parts.get("buzzer"), self._lights)
        self._closing.callback(self._player.close)
        self._closing.callback(self._table.subscribe(self._announce))
        self._announce(Update(self._table.snapshot))
        long_presses = {"start_button": self._shut_down, "undo_button": self._reveal_pin}
        self._buttons = [  # gpiozero holds its callbacks only weakly.
            Presses(self._parts[part], partial(self._press, part), long_presses.get(part))
            for part in BUTTONS
            if part in self._parts
        ]
        for presses in self._buttons:
            self._closing.callback(presses.close)
        return self

    def __exit__(self, *error: object) -> None:
        self._closing.close()

    def chime(self) -> None:
        """Says that the box is ready."""
        self._play("ready", flash=LEDS)

    def try_out(self, part: str) -> None:
        """Sounds the buzzer, even if muted, or flashes one LED."""
        self._player.hush()
        self._player.play([Signal(TUNES["goal"]) if part == "buzzer" else Signal((PIP,) * 4, False, (part,))])

    def try_buttons(self, for_s: float) -> None:
        """For this long a press is counted and answered with a blip, and leaves the match alone."""
        self._testing_until = time.monotonic() + for_s

    def is_down(self, part: str) -> bool:
        return part in BUTTONS and part in self._parts and bool(self._parts[part].is_pressed)

    def _open_parts(self) -> None:
        if self._factory is None and self.pins.fitted() and "GPIOZERO_PIN_FACTORY" not in os.environ:
            self._factory = header_factory()
            self._closing.callback(self._factory.close)
        for part, pin in self.pins.fitted().items():
            try:
                self._parts[part] = self._closing.enter_context(self._device(part, pin))
            except Exception as error:  # lgpio's errors share no base class with gpiozero's.
                values = {"pin": pin, "detail": str(error)}
                self.problems[part] = Message("pin_busy", "GPIO %(pin)s cannot be used (%(detail)s).", values)

    def _device(self, part: str, pin: int) -> Any:
        if part in BUTTONS:
            return Button(pin, bounce_time=BOUNCE_S, hold_time=HOLD_S, pin_factory=self._factory)
        if part in LEDS:
            return LED(pin, pin_factory=self._factory)
        # Not TonalBuzzer, which cannot drive a module that sounds on low.
        kind = PWMOutputDevice if self.pins.buzzer_kind == "passive" else Buzzer
        return kind(pin, active_high=self.pins.buzzer_sounds_on == "high", pin_factory=self._factory)

    def _announce(self, update: Update) -> None:
        snapshot = update.snapshot
        self._lights.follow(snapshot)
        if snapshot.muted and not self._muted:
            self._player.hush()
        self._muted = snapshot.muted
        by_button = [play for play in update.plays if play.source == "button" and play.ruling.action != UNDO]
        if by_button and (face := face_rolled(by_button[-1].ruling.match)):
            self._count_out(face)
        else:
            for name in tunes_for(update):
                self._play(name)

    def _play(self, name: str, flash: tuple[str, ...] = ()) -> None:
        if flash or not self._muted:
            self._player.play([Signal(TUNES[name], not self._muted, flash)])

    def _count_out(self, face: int) -> None:
        self._player.play([Signal((PIP,) * face, not self._muted, LEDS)])

    def _press(self, button: str) -> None:
        self.presses[button] += 1
        doubt, choice = self._table.snapshot.asking, BUTTONS.index(button)
        if time.monotonic() < self._testing_until:
            self._play("seen")
        elif doubt and choice < len(doubt.question.answers):
            with suppress(Stale):  # A screen answered first.
                self._table.answer(doubt.id, choice)
        elif button == "start_button":
            self._table.start_or_pause()
        elif button == "undo_button":
            self._table.tap(UNDO, source="button")
        elif self._table.roll() is None:
            self._repeat_roll()

    def _repeat_roll(self) -> None:
        """Counts out the last roll again, for a player who missed it."""
        match = self._table.snapshot.match
        while match.previous and not match.rules.chance(match.previous.state):
            match = match.previous
        if not self._table.snapshot.match.over and (face := face_rolled(match)):
            self._count_out(face)
        else:
            self._play("refused")

    def _reveal_pin(self) -> None:
        if self._access:
            self._access.reveal()
            self._play("success", flash=LEDS)

    def _shut_down(self) -> None:
        if time.monotonic() < self._testing_until:
            return
        self._table.pause()
        self._player.hush()
        self._play("goodbye", flash=LEDS)
        self._player.finish(GOODBYE_LIMIT_S)
        if not request_power_off():
            self._play("refused")
