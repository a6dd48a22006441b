"""The addresses at which the box can be reached, found without sending anything."""

import re
import socket
from contextlib import suppress
from ipaddress import IPv4Address
from pathlib import Path

import ifaddr

VIRTUAL_ADAPTER = re.compile(
    r"^(br|docker|tap|u?tun|veth|virbr|vmnet|wg|zt)|tailscale|virtual|vmware|vpn", re.I
)
"""Bridges and tunnels, by their names on Linux and macOS and their descriptions on Windows."""


def local_name() -> str:
    """The name that avahi answers for. It does not cross subnets, so show a numeric address too."""
    return f"{socket.gethostname().partition('.')[0].lower()}.local"


def _is_unplugged(adapter_name: str) -> bool:
    """Linux keeps a fixed address on a link whose cable has been pulled."""
    with suppress(OSError):
        return Path("/sys/class/net", adapter_name, "operstate").read_text().strip().endswith("down")
    return False


def numeric_addresses() -> list[str]:
    """IPv4 addresses as they are now, Wi-Fi and Ethernet before bridges and tunnels. Never loopback."""
    adapters = [each for each in ifaddr.get_adapters() if not _is_unplugged(each.name)]
    adapters.sort(key=lambda each: bool(VIRTUAL_ADAPTER.search(each.nice_name)))
    addresses = [IPv4Address(ip.ip) for adapter in adapters for ip in adapter.ips if ip.is_IPv4]
    usable = [address for address in addresses if not address.is_loopback]
    # Windows gives an unplugged adapter a link-local address, which is of use only where there is no other.
    return [str(address) for address in [each for each in usable if not each.is_link_local] or usable]


def page_urls(port: int) -> list[str]:
    """Where a tablet finds the pages, the surest first. Ask each time: Wi-Fi may come up after the box."""
    suffix = "" if port == 80 else f":{port}"
    return [f"http://{host}{suffix}/" for host in [*numeric_addresses(), local_name()]]
