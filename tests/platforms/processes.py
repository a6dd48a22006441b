"""The `touchline` command as a process."""

import re
import subprocess
import sys
from contextlib import contextmanager

from tests.platforms.client import Client

TOUCHLINE = [sys.executable, "-m", "touchline"]


@contextmanager
def serving(*arguments, host="127.0.0.1", port=0):
    """Gives a Client that has the PIN. The process ends as in a power cut."""
    command = [*TOUCHLINE, *map(str, arguments), "--host", host, "--port", str(port)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            client = Client(re.search(r"http://\S+", process.stdout.readline())[0])
            if arguments[0] != "demo":
                client.unlock(process.stdout.readline().removeprefix("PIN: ").strip())
            yield client
        finally:
            process.kill()
