"""The addresses at which the box can be reached, found without sending anything."""

import re
import socket
from ipaddress import IPv4Address

import ifaddr

VIRTUAL_ADAPTER = re.compile(
    r"^(br|docker|tap|u?tun|veth|virbr|vmnet|wg|zt)|tailscale|virtual|vmware|vpn", re.I
)
"""Bridges and tunnels, by their names on Linux and macOS and their descriptions on Windows."""


def local_name() -> str:
    """The name that avahi answers for. It does not cross subnets, so show a numeric address too."""
    return f"{socket.gethostname().partition('.')[0].lower()}.local"


def numeric_addresses() -> list[str]:
    """IPv4 addresses as they are now, Wi-Fi and Ethernet before bridges and tunnels. Never loopback."""
    adapters = sorted(ifaddr.get_adapters(), key=lambda each: bool(VIRTUAL_ADAPTER.search(each.nice_name)))
    addresses = [IPv4Address(ip.ip) for adapter in adapters for ip in adapter.ips if ip.is_IPv4]
    usable = [address for address in addresses if not address.is_loopback]
    # Windows gives an unplugged adapter a link-local address, which is of use only where there is no other.
    return [str(address) for address in [each for each in usable if not each.is_link_local] or usable]


def page_urls(port: int) -> list[str]:
    """Where a tablet finds the pages, the surest first. Ask each time: Wi-Fi may come up after the box."""
    suffix = "" if port == 80 else f":{port}"
    return [f"http://{host}{suffix}/" for host in [*numeric_addresses(), local_name()]]
