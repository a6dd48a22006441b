import json
import os
import re
import subprocess
import sys
from http.client import HTTPConnection
from itertools import islice

import cv2
import numpy as np

from tests.systems import needs_signals


@needs_signals
def test_the_demo_plays_by_itself_shows_its_camera_with_no_pin_and_keeps_nothing(tmp_path):
    command = [
        sys.executable,
        "-m",
        "touchline",
        "demo",
        "--game",
        "Striker",
        "--host",
        "127.0.0.1",
        "--port",
        "0",
    ]
    environment = os.environ | {
        "TMPDIR": str(tmp_path),
        "GPIOZERO_PIN_FACTORY": "mock",
        "GPIOZERO_MOCK_PIN_CLASS": "mockpwmpin",
    }
    environment.pop("NOTIFY_SOCKET", None)
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as demo:
        try:
            port = int(re.search(r"http://127\.0\.0\.1:(\d+)/", demo.stdout.readline())[1])

            def get(path):
                connection = HTTPConnection("127.0.0.1", port, timeout=60)
                connection.request("GET", path)
                return connection.getresponse()

            with get("/api/events") as events:
                sent = (json.loads(line[5:]) for line in islice(events, 200) if line.startswith(b"data:"))
                live = next(live for live in sent if live.get("last"))
            assert (live["game"], live["last"]["source"]) == ("striker", "camera")
            with get("/api/camera.jpg") as picture:
                assert cv2.imdecode(np.frombuffer(picture.read(), np.uint8), cv2.IMREAD_COLOR).std() > 20
            assert list(tmp_path.iterdir())
            demo.terminate()
            assert demo.wait(30) == 0
            assert "PIN" not in demo.stdout.read()
            assert not list(tmp_path.iterdir())
        finally:
            demo.kill()
