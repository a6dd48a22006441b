"""A real `touchline run` in a process of its own, on mock pins."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

ROOT = Path(__file__).parents[2]
ON_MOCK_PINS = """
from gpiozero import Device
from tests.device.gpio.bench import mock_factory
from touchline.cli import main

Device.pin_factory = mock_factory()
buzzer = Device.pin_factory.pin(12)
try:
    main()
finally:
    print(f"The buzzer played {len(buzzer.notes)} notes and is {'sounding' if buzzer.state else 'silent'}.")
"""


class RunningBox:
    def __init__(self, process):
        self.process = process
        self.port = int(re.search(r"127\.0\.0\.1:(\d+)", process.stdout.readline())[1])
        self.pin = process.stdout.readline().removeprefix("PIN: ").strip()
        self._headers = {"Content-Type": "application/json"}
        self._headers["Cookie"] = (
            self.open("/api/unlock", {"pin": self.pin}).headers["Set-Cookie"].split(";")[0]
        )

    def open(self, path, body=None):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request("GET" if body is None else "POST", path, body and json.dumps(body), self._headers)
        return connection.getresponse()

    def ask(self, path, body=None):
        with self.open(path, body) as response:
            assert response.status == 200, response.read()
            return json.load(response)

    def tap(self, action):
        self.ask("/api/tap", {"action": action, "version": self.ask("/api/state")["version"]})


@contextmanager
def run_box(data, *options, **environment):
    command = [
        sys.executable,
        "-c",
        ON_MOCK_PINS,
        "run",
        "--host",
        "127.0.0.1",
        "--port",
        "0",
        "--data",
        data,
    ]
    inherited = {name: value for name, value in os.environ.items() if name != "NOTIFY_SOCKET"}
    environment = inherited | {"GPIOZERO_PIN_FACTORY": "mock"} | environment
    with subprocess.Popen(
        [*command, *options], cwd=ROOT, env=environment, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield RunningBox(process)
        finally:
            process.kill()
