import itertools
import json
import sys
import threading
import time

import numpy as np
import pytest
from click.testing import CliRunner
from gpiozero import LED, Device

from device.doctor import machine, sight
from device.doctor.parts import check_parts
from device.gpio import Panel
from device.storage.boards.shelf import Shelf
from device.storage.settings import Pins
from device.watching import observers
from tests.device.cameras.played import HandFed, roll_and_flick
from tests.device.gpio.bench import mock_factory, press, until
from tests.device.tables import SmallTable
from touchline.box import running_box
from touchline.cli import main
from touchline.commands import doctor
from vision.observer import Observer
from vision.reports import Frame


def verdicts(findings):
    return {finding.check.code: finding.verdict for finding in findings}


class Looping(HandFed):
    def __init__(self, pictures, fps):
        self._frames = (Frame(pixels, n / fps) for n, pixels in enumerate(itertools.cycle(pictures)))

    def read(self):
        time.sleep(0.01)
        return next(self._frames)


@pytest.fixture
def examine(tmp_path, monkeypatch):
    monkeypatch.setattr(sight, "SAMPLE_FRAMES", 6)
    monkeypatch.setattr(sight, "SAMPLE_LIMIT_S", 60)
    monkeypatch.setattr(observers, "Observer", lambda board, live: Observer(board))

    def through(pictures, fps):
        with running_box(tmp_path, Shelf(), lambda _: Looping(pictures, fps)) as box:
            until(lambda: box.frame_loop.latest and not box.frame_loop.is_learning)
            return {finding.check.code: finding for finding in sight.check_sight(box.frame_loop)}

    return through


def test_a_well_set_up_camera_passes_and_its_cost_is_measured(examine):
    found = examine([frame.pixels for frame in roll_and_flick()[:3]], fps=30)
    assert [found[check].verdict for check in ("camera", "board", "light", "frame_rate")] == ["good"] * 4
    assert float(found["frame_cost"].found.values["mean"]) > 0


def test_a_mirrored_picture_is_named(examine):
    found = examine([roll_and_flick()[0].pixels[:, ::-1].copy()], fps=30)
    assert found["board"].verdict == "good" and "mirror" in str(found["board"].found)


def test_a_slow_flickering_view_of_no_board_gets_each_cure(examine):
    found = examine([np.full((360, 640, 3), level, np.uint8) for level in (100, 110)], fps=10)
    assert verdicts(found.values()) == {
        "camera": "good",
        "board": "bad",
        "light": "warn",
        "frame_rate": "bad",
    }
    assert found["light"].cures[-1].code == "cure_flicker"
    assert all(finding.cures for finding in found.values() if finding.verdict != "good")


@pytest.mark.parametrize(("cost_s", "verdict"), [(0.02, "good"), (0.05, "warn"), (0.1, "bad")])
def test_the_frame_cost(cost_s, verdict):
    assert sight.check_cost([cost_s]).verdict == verdict


@pytest.mark.parametrize(
    ("flags", "verdict"), [("0x0", "good"), ("0x50000", "warn"), ("0x50005", "bad"), ("", "untested")]
)
@pytest.mark.skipif(sys.platform == "win32", reason="vcgencmd's stand-in is a shell script")
def test_the_power_supply(tmp_path, monkeypatch, flags, verdict):
    (tmp_path / "vcgencmd").write_text(f"#!/bin/sh\necho throttled={flags}")
    (tmp_path / "vcgencmd").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert machine.check_power().verdict == verdict


@pytest.mark.parametrize(
    ("reading", "verdict"), [("52100", "good"), ("77000", "warn"), ("84000", "bad"), ("", "untested")]
)
def test_the_temperature(tmp_path, monkeypatch, reading, verdict):
    (tmp_path / "temp").write_text(f"{reading}\n")
    monkeypatch.setattr(machine, "THERMOMETER", tmp_path / "temp")
    assert machine.check_temperature().verdict == verdict


def test_the_disk(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    assert machine.check_disk(tmp_path / "file" / "data").verdict == "bad"
    monkeypatch.setattr(machine, "LOW_DISK_MB", 1 << 40)
    assert machine.check_disk(tmp_path).verdict == "warn"


def test_busy_stuck_and_pressed_parts():
    factory = mock_factory()
    pins = Pins(buzzer=None, away_led=None, status_led=None)
    with LED(pins.home_led, pin_factory=factory), Panel(SmallTable(), pins, factory=factory) as panel:
        press(factory.pin(pins.start_button))
        factory.pin(pins.undo_button).drive_low()
        assert list(verdicts(check_parts(panel)).values()) == ["bad", "good", "warn", "untested"]


@pytest.fixture
def mock_pins(monkeypatch):
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    monkeypatch.setattr(Device, "pin_factory", mock_factory())
    return Device.pin_factory


def test_the_command_names_the_cures_and_times_frames_without_a_camera(tmp_path, mock_pins):
    (tmp_path / "settings.toml").write_text("port = 0")
    result = CliRunner().invoke(main, ["doctor", "--data", str(tmp_path), "--camera", "987", "--json"])
    found = {line["check"]: line for line in map(json.loads, result.stdout.splitlines())}
    assert result.exit_code == 1
    assert "port: must be at least 1" in found["settings"]["found"]
    assert found["camera"]["verdict"] == "bad" and "ribbon cable" in found["camera"]["cures"][0]
    assert {"simulated_cost", "buzzer", "roll_button", "disk", "power", "temperature"} <= found.keys()
    assert [file.name for file in tmp_path.iterdir()] == ["settings.toml"]


def test_a_slow_computer_is_not_taken_for_a_camera_that_has_stopped(tmp_path, mock_pins, monkeypatch):
    may_learn, picture = threading.Event(), roll_and_flick()[0].pixels
    monkeypatch.setattr(observers, "Observer", lambda board, live: may_learn.wait() and Observer(board))
    with running_box(tmp_path, Shelf(), lambda _: Looping([picture], 30)) as box:
        (meanwhile,) = sight.check_sight(box.frame_loop)
        may_learn.set()
    assert (meanwhile.verdict, meanwhile.found.code) == ("untested", "camera_starting")

    monkeypatch.setattr(doctor, "open_camera", lambda *_: Looping([picture], 30))
    monkeypatch.setattr(doctor, "WARM_UP_S", 0)
    monkeypatch.setattr(sight, "SAMPLE_LIMIT_S", 0)
    assert next(doctor._examine(tmp_path, None, None, ask=False)).verdict == "good"


def test_at_a_terminal_it_tries_each_part_with_the_user(tmp_path, mock_pins, monkeypatch):
    def person(prompt):
        if "Start button" in prompt:
            press(mock_pins.pin(Pins().start_button))
        return "Buzzer" in prompt

    for way in ("click.confirm", "click.echo"):
        monkeypatch.setattr(way, person)
    monkeypatch.setattr(doctor, "PRESS_S", 0.01)
    monkeypatch.setattr(doctor, "check_simulated_cost", lambda: sight.check_cost([0.01]))
    found = verdicts(doctor._examine(tmp_path, "none", None, ask=True))
    assert [found[part] for part in ("buzzer", "home_led", "start_button", "undo_button")] == [
        "good",
        "bad",
    ] * 2
