"""`touchline hub`, `run --broker` and `demo --classroom` as real processes."""

import json
import signal
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.device.classroom.processes import HubProcess
from tests.device.classroom.room import mosquitto
from tests.device.gpio.bench import until
from tests.systems import ON_WINDOWS, needs_signals
from tests.touchline.boxes import run_box
from tests.touchline.processes import ROOT, TOUCHLINE, read_address, start_server


@needs_signals
def test_a_box_and_a_hub_start_without_their_broker_and_meet_when_it_comes(tmp_path):
    server = mosquitto(tmp_path)
    options = ("--camera", "none", "--broker", str(server.broker), "--table", "Table 1")
    with HubProcess(tmp_path / "hub", server.broker) as hub, run_box(tmp_path / "box", *options) as box:
        hub.start()
        box.tap({"do": "start", "team": "away"})
        assert hub.tables() == []
        with server:
            (table,) = until(lambda: [table for table in hub.tables() if table["online"]])
            assert (table["name"], table["state"]) == ("Table 1", box.ask("/api/state")["state"])
            box.process.kill()
            until(lambda: not hub.tables()[0]["online"])
            hub.process.send_signal(signal.SIGTERM)
            assert hub.process.wait(30) == 0


WITHOUT_MOSQUITTO = """
from touchline import cli, mosquitto

mosquitto.find_mosquitto = lambda: None
cli.main()
"""


@pytest.mark.parametrize("has_mosquitto", [True, False])
def test_the_classroom_demo_plays_a_tournament(tmp_path, has_mosquitto):
    if has_mosquitto:
        mosquitto(tmp_path)
    program = TOUCHLINE if has_mosquitto else (sys.executable, "-c", WITHOUT_MOSQUITTO)
    with start_server("demo", "--classroom", program=program) as demo:
        try:
            url = "http://{}:{}/".format(*read_address(demo))
            assert ("broker" in demo.stdout.readline()) == has_mosquitto

            def playing():
                with build_opener(ProxyHandler({})).open(f"{url}api/tables") as reply:
                    return sum(
                        t["status"] == "playing" and bool(t["fixture"]) for t in json.load(reply)["tables"]
                    )

            until(lambda: playing() == 6, 60)
        finally:
            demo.terminate()
    assert ON_WINDOWS or demo.returncode == 0


def test_a_bad_broker_address_is_one_clear_line(tmp_path):
    command = [*TOUCHLINE, "hub", "--broker", "hub:port", "--data", tmp_path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "must look like" in done.stderr


def test_a_hub_needs_no_broker_for_its_own_tables(tmp_path):
    with HubProcess(tmp_path) as hub:
        hub.start()
        assert hub.post("/add", count=2) == 200
        until(
            lambda: [table["state"]["awaiting"] for table in hub.tables() if table["state"]] == ["start"] * 2
        )
