"""A private Mosquitto on loopback, for the demo."""

import shutil
import socket
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from device.addresses import Broker
from referee.inputs import InputError
from referee.messages import Message

LOOPBACK = "127.0.0.1"
USUAL_FOLDERS = "/usr/sbin:/usr/local/sbin:/opt/homebrew/sbin"
"""Where it is installed, but off an ordinary user's PATH."""
START_S = 20.0

NOT_INSTALLED = Message(
    "no_mosquitto",
    "The classroom needs the Mosquitto broker. Install it with `sudo apt install mosquitto` "
    "(on a Mac, `brew install mosquitto`), then try again.",
)


def find_mosquitto() -> str | None:
    return shutil.which("mosquitto") or shutil.which("mosquitto", path=USUAL_FOLDERS)


class Mosquitto:
    """Takes a free port, and keeps it when it is started again."""

    def __init__(self, folder: Path, settings: Sequence[str] = ("allow_anonymous true",)) -> None:
        if (program := find_mosquitto()) is None:
            raise InputError(NOT_INSTALLED)
        with socket.create_server((LOOPBACK, 0)) as probe:
            self.broker = Broker(LOOPBACK, probe.getsockname()[1])
        self._log, config = folder / "mosquitto.log", folder / "mosquitto.conf"
        config.write_text(
            "\n".join([f"listener {self.broker.port} {LOOPBACK}", "set_tcp_nodelay true", *settings, ""])
        )
        self._command = [program, "-c", str(config)]

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def start(self) -> None:
        with self._log.open("w") as log:
            self._process = subprocess.Popen(self._command, stdout=log, stderr=log)
        gives_up_at = time.monotonic() + START_S
        while not self._listening():
            if self._process.poll() is not None or time.monotonic() > gives_up_at:
                self.kill()
                detail = {"detail": self._log.read_text().strip().rpartition("\n")[2]}
                raise InputError(Message("mosquitto_failed", "Mosquitto did not start (%(detail)s)", detail))
            time.sleep(0.02)

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def _listening(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex((LOOPBACK, self.broker.port)) == 0
