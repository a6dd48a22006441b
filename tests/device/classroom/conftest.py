import pytest

from tests.device.classroom.room import Room
from tests.device.gpio.bench import until


@pytest.fixture
def room(tmp_path):
    """With its hub connected."""
    with Room(tmp_path) as room:
        room.start_hub()
        until(lambda: room.link.problem is None)
        yield room
