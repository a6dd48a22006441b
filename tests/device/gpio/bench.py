"""Listening to gpiozero's mock pins."""

import time
from itertools import groupby

from gpiozero.pins.mock import MockFactory, MockPWMPin

from device.gpio.tunes import PIP, TUNES


class ListeningPin(MockPWMPin):
    """Remembers the pitch of every note, which gpiozero's own mock pin does not."""

    def __init__(self, *arguments):
        self.notes = []
        super().__init__(*arguments)

    def _set_state(self, value):
        if value == 0.5:
            self.notes.append(self.frequency)
        super()._set_state(value)


def mock_factory():
    return MockFactory(pin_class=ListeningPin)


def heard(pin):
    """The names of the tunes that a ListeningPin has played to their end; a roll is its number."""
    tunes = {name: [note.hz for note in tune] for name, tune in TUNES.items()} | {"pip": [PIP.hz]}
    notes, names = list(pin.notes), []
    while fits := [name for name, tune in tunes.items() if notes[: len(tune)] == tune]:
        names.append(max(fits, key=lambda name: len(tunes[name])))
        del notes[: len(tunes[names[-1]])]
    runs = [(name, len(list(run))) for name, run in groupby(names)]
    return [each for name, count in runs for each in ([count] if name == "pip" else [name] * count)]


def press(pin):
    pin.drive_low()
    pin.drive_high()


def until(condition, limit_s=30):
    """Waits for something that another thread or process brings about, and returns it."""
    deadline = time.monotonic() + limit_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result
