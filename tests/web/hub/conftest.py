import pytest

from tests.device.classroom.room import Room
from tests.web.screens import FixedKeys
from web.hub.app import create_hub_app
from web.hub.joining import BrokerCodes


@pytest.fixture
def room(tmp_path):
    """With the hub's site as `app`."""
    with Room(tmp_path) as room:
        room.start_hub(rest_s=0)
        room.app = create_hub_app(room.hub, room.link, FixedKeys(), BrokerCodes("12345678"))
        yield room
