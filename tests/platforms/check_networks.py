"""A hub on a laptop with Ethernet, Wi-Fi and a container bridge. Run it through isolated.sh."""

import re
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from tests.device.gpio.bench import until
from tests.platforms.processes import serving

NETWORKS = {"docker0": "172.17.0", "eth0": "10.20.30", "wlan0": "192.168.40"}
"""The hub is .1 on each and a tablet is .2, with no route to the other networks."""
VISIT = """
import sys
from tests.platforms.client import Client
tablet = Client(sys.argv[1])
if pin := sys.argv[3]:
    tablet.unlock(pin)
sys.stdout.buffer.write(tablet.fetch(sys.argv[2]))
"""


@pytest.fixture(scope="module")
def plug_in(ip):
    def plug(name):
        ip(f"netns add {name}")
        ip(f"link add {name} type veth peer name tablet netns {name}")
        ip(f"address add {NETWORKS[name]}.1/24 dev {name}")
        ip(f"link set {name} up")
        ip(f"-n {name} address add {NETWORKS[name]}.2/24 dev tablet")
        ip(f"-n {name} link set tablet up")

    return plug


@pytest.fixture(scope="module")
def hub(plug_in, tmp_path_factory):
    plug_in("docker0")
    plug_in("eth0")
    with serving("hub", "--data", tmp_path_factory.mktemp("hub"), host="0.0.0.0") as hub:
        plug_in("wlan0")  # As Wi-Fi that comes up after the hub.
        hub.submit("/add", count=1)
        yield hub


def visit(network, url, pin=""):
    """What a tablet on that network gets."""
    parts = urlsplit(url)
    command = [sys.executable, "-c", VISIT, f"http://{parts.netloc}", parts.path, pin]
    return subprocess.run(["ip", "netns", "exec", network, *command], capture_output=True, check=True).stdout


def table_link(page):
    return re.search(r'http://[^"<]+/join/[\w-]+', page.decode())[0]


@pytest.mark.parametrize("network", ["eth0", "wlan0"])
def test_a_teacher_on_either_network_gets_codes_that_work_on_it(hub, network):
    page = visit(network, f"http://{NETWORKS[network]}.1:{urlsplit(hub.url).port}/add", hub.pin)
    assert b'id="pad"' in visit(network, table_link(page))


def test_a_teacher_at_the_laptop_gets_codes_for_a_real_network(hub):
    assert b'id="pad"' in visit("eth0", table_link(hub.fetch("/add")))


def test_the_codes_follow_when_the_cable_is_pulled(hub, ip):
    ip("-n eth0 link set tablet down")
    until(lambda: NETWORKS["eth0"] not in table_link(hub.fetch("/add")))
    assert b'id="pad"' in visit("wlan0", table_link(hub.fetch("/add")))
