"""A server in a process of its own, with a client for it."""

from contextlib import contextmanager

from tests.platforms.client import Client
from tests.touchline.processes import read_address, read_pin, start_server


@contextmanager
def serving(command, *arguments, **where):
    """Gives a Client that has the PIN. The process ends as in a power cut."""
    with start_server(command, *arguments, **where) as server:
        try:
            client = Client("http://{}:{}".format(*read_address(server)))
            if command != "demo":
                client.unlock(read_pin(server))
            yield client
        finally:
            server.kill()
