import secrets
import signal
import socket
import sys

import pytest
from click.testing import CliRunner

from device.storage.files import sole_user_of
from tests.device.tables import ROLL, START
from tests.systems import needs_signals
from tests.touchline.boxes import run_box
from touchline.cli import main

STOP_LIMIT_S = 2
MISSING_CAMERA = "987"


@pytest.mark.skipif(sys.platform != "linux", reason="systemd is Linux's")
def test_a_box_with_no_camera_takes_taps_stops_on_sigterm_and_comes_back_paused(tmp_path):
    name = f"touchline-test-{secrets.token_hex(8)}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"\0{name}")
        systemd.settimeout(60)
        unit = {"NOTIFY_SOCKET": f"@{name}", "WATCHDOG_USEC": "3000000000"}
        with run_box(tmp_path, "--camera", MISSING_CAMERA, **unit) as box:
            assert {systemd.recv(100), systemd.recv(100)} == {b"READY=1", b"WATCHDOG=1"}
            screens = [box.open("/api/events") for _ in range(10)]
            assert all(screen.readline().startswith(b"retry") for screen in screens)
            for action in (START, {"do": "time_up"}, {"do": "undo"}, ROLL):  # Some seconds of tunes.
                box.tap(action)
            box.process.terminate()
            assert box.process.wait(STOP_LIMIT_S) == 0
            assert systemd.recv(100) == b"STOPPING=1"
            last_words = box.process.stdout.read()
            assert last_words.endswith("is silent.\n") and "played 0" not in last_words
    with run_box(tmp_path, "--camera", "none") as again:
        state = again.ask("/api/state")
        assert (again.pin, state["paused"], state["state"]["colour"]) == (box.pin, True, ROLL["colour"])


@pytest.fixture
def refusal(tmp_path, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def run(*options):
        result = CliRunner().invoke(main, ["run", "--host", "127.0.0.1", "--data", str(tmp_path), *options])
        assert result.exit_code == 1 and result.output.count("\n") == 1, result.output
        return result.output

    return run


def test_bad_settings_are_one_line(tmp_path, refusal):
    (tmp_path / "settings.toml").write_text("mains_hz = 5")
    assert "settings.toml: mains_hz" in refusal()


def test_an_unreadable_film_is_one_line(tmp_path, refusal):
    assert "gone.mp4" in refusal("--camera", str(tmp_path / "gone.mp4"))


def test_two_boxes_cannot_share_a_folder(tmp_path, refusal):
    with sole_user_of(tmp_path):
        assert "in use by another Touchline" in refusal()


@needs_signals
def test_closing_the_terminal_stops_the_box_cleanly(tmp_path):
    with run_box(tmp_path, "--camera", "none") as box:
        box.process.send_signal(signal.SIGHUP)
        assert box.process.wait(60) == 0
