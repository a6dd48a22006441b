"""A real `touchline run` in a process of its own, on mock pins."""

import json
import sys
from contextlib import contextmanager
from http.client import HTTPConnection

from tests.touchline.processes import read_address, read_pin, start_server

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
        _, self.port = read_address(process)
        self.pin = read_pin(process)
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
    program, environment = (
        (sys.executable, "-c", ON_MOCK_PINS),
        {"GPIOZERO_PIN_FACTORY": "mock"} | environment,
    )
    with start_server("run", "--data", data, *options, program=program, environment=environment) as process:
        try:
            yield RunningBox(process)
        finally:
            process.kill()
