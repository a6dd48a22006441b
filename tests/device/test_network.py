import socket

from device import network


def test_addresses_come_from_the_interfaces_with_wifi_and_ethernet_first(monkeypatch):
    addresses = {b"lo": "127.0.0.1", b"docker0": "172.17.0.1", b"eth0": None, b"wlan0": "192.168.1.20"}

    def ioctl(_handle, _request, packed):
        if (address := addresses[packed.rstrip(b"\0")]) is None:
            raise OSError
        return bytes(20) + socket.inet_aton(address)

    monkeypatch.setattr(socket, "if_nameindex", lambda: [(0, name.decode()) for name in addresses])
    monkeypatch.setattr(socket, "gethostname", lambda: "Touchline.lan")
    monkeypatch.setattr("fcntl.ioctl", ioctl)
    hosts = ["192.168.1.20", "172.17.0.1", "touchline.local"]
    assert network.page_urls(8080) == [f"http://{host}:8080/" for host in hosts]
    assert network.page_urls(80)[-1] == "http://touchline.local/"


def test_the_real_interfaces_never_give_loopback():
    assert "127.0.0.1" not in network.numeric_addresses()
