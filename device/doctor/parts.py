"""Checks of the buzzer, LEDs and buttons. Only a person can tell that one sounds or lights."""

from device.doctor.finding import Finding
from device.gpio import Panel
from device.gpio.buttons import BUTTONS
from referee.messages import Message

PINS = Message("pins", "Buzzer, LEDs and buttons")
PARTS = (
    Message("buzzer", "Buzzer"),
    Message("home_led", "Blue team's LED"),
    Message("away_led", "Yellow team's LED"),
    Message("status_led", "Status LED"),
    Message("start_button", "Start button"),
    Message("undo_button", "Undo button"),
    Message("roll_button", "Roll button"),
)
"""Each code is the part's name in the settings."""

WORKS = Message("part_works", "It works.")
SILENT = Message("part_fails", "It did not work.")
USE_APTS_LIBRARIES = Message(
    "cure_library",
    "Run systemd/install.sh. A virtual environment of your own sees the Pi's libraries only if it was made "
    "with --system-site-packages.",
)
HEADER_CURES = {
    "no_gpio": Message(
        "cure_no_gpio", "That is right for any computer but a Pi. The screens make the sounds."
    ),
    "library_unseen": USE_APTS_LIBRARIES,
    "gpio_forbidden": Message(
        "cure_groups", "Run the installer again: it gives Touchline the camera and the pins."
    ),
}
REINSTALL = Message("cure_install", "Run the installer again.")


def check_parts(panel: Panel) -> list[Finding]:
    if panel.absent:
        cure = HEADER_CURES.get(panel.absent.code, REINSTALL)
        return [Finding(PINS, "untested" if panel.absent.code == "no_gpio" else "bad", panel.absent, (cure,))]
    return [check_part(panel, part) for part in PARTS if part.code in panel.pins.fitted()]


def check_part(panel: Panel, part: Message) -> Finding:
    """A part that has not been tried carries the cure for the case that it fails."""
    pin = {"pin": panel.pins.fitted()[part.code]}
    if problem := panel.problems.get(part.code):
        cure = Message(
            "cure_busy_pin", "Stop the other program that uses this pin, or choose another in Settings."
        )
        return Finding(part, "bad", problem, (cure,))
    if panel.is_down(part.code):
        cure = Message("cure_stuck", "If nobody is pressing it, turn it a quarter turn on the breadboard.")
        return Finding(part, "warn", Message("button_down", "It is held down."), (cure,))
    if panel.presses[part.code]:
        return Finding(part, "good", WORKS)
    if part.code in BUTTONS:
        cure = Message("cure_button", "Wire it between GPIO %(pin)s and ground.", pin)
    elif part.code == "buzzer":
        cure = Message(
            "cure_buzzer",
            "Check its wires from GPIO %(pin)s. If it clicks or never stops, change its kind in Settings.",
            pin,
        )
    else:
        cure = Message(
            "cure_led",
            "Its long leg goes through the resistor to GPIO %(pin)s, its short leg to ground.",
            pin,
        )
    return Finding(part, "untested", Message("part_untried", "On GPIO %(pin)s.", pin), (cure,))
