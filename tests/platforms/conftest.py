import os
import subprocess
from contextlib import ExitStack

import pytest


@pytest.fixture(scope="session")
def ip():
    """The `ip` command, which must never be let loose on the computer's own network."""
    if not os.environ.get("TOUCHLINE_ISOLATED"):
        pytest.skip("run it through tests/platforms/isolated.sh")
    return lambda words: subprocess.run(["ip", *words.split()], check=True)


@pytest.fixture(scope="session")
def background():
    """Starts a program that runs until the checks end."""
    with ExitStack() as stack:

        def start(*command, **options):
            process = stack.enter_context(subprocess.Popen(list(map(str, command)), **options))
            stack.callback(process.kill)
            return process

        yield start
