import pytest

from tests.web.boxes import KEYS
from tests.web.screens import client_of
from web.app import create_app


@pytest.fixture
def client(site):
    return client_of(create_app(site.box, KEYS), KEYS.pin)
