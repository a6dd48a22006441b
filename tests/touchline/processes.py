"""The `touchline` command as a process."""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
TOUCHLINE = (sys.executable, "-m", "touchline")


def start_server(*arguments, program=TOUCHLINE, host="127.0.0.1", port=0, environment=None):
    """`run`, `hub` or `demo`, by default on a free port of loopback."""
    command = [*program, *map(str, arguments), "--host", host, "--port", str(port)]
    inherited = {name: value for name, value in os.environ.items() if name != "NOTIFY_SOCKET"}
    return subprocess.Popen(
        command, cwd=ROOT, env=inherited | (environment or {}), stdout=subprocess.PIPE, text=True
    )


def read_address(server):
    """The first line that a server prints has its host and port."""
    host, port = re.search(r"http://([^/]+):(\d+)/", server.stdout.readline()).groups()
    return host, int(port)


def read_pin(server):
    """The second has its PIN, unless it is the demo."""
    return server.stdout.readline().removeprefix("PIN: ").strip()
