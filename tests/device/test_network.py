import socket

import ifaddr
import pytest

from device import network

LINUX = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": ("fe80::1", 0, 0), "wlan0": "192.168.1.20"}
WINDOWS = {
    "Hyper-V Virtual Ethernet Adapter": "172.17.0.1",
    "Bluetooth Device": "169.254.3.4",
    "Intel(R) Wi-Fi 6": "192.168.1.20",
}


@pytest.mark.parametrize("addresses", [LINUX, WINDOWS])
def test_addresses_come_from_the_interfaces_with_wifi_and_ethernet_first(monkeypatch, addresses):
    adapters = [ifaddr.Adapter("none", name, [ifaddr.IP(ip, 24, name)]) for name, ip in addresses.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(socket, "gethostname", lambda: "Touchline.lan")
    hosts = ["192.168.1.20", "172.17.0.1", "touchline.local"]
    assert network.page_urls(8080) == [f"http://{host}:8080/" for host in hosts]
    assert network.page_urls(80)[-1] == "http://touchline.local/"


def test_the_real_interfaces_never_give_loopback():
    assert "127.0.0.1" not in network.numeric_addresses()
