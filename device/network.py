"""The addresses at which the box can be reached, found without sending anything."""

import fcntl
import ipaddress
import socket
import struct

SIOCGIFADDR = 0x8915
"""Linux's request for an interface's IPv4 address. Elsewhere it fails, which leaves the .local name."""


def local_name() -> str:
    """The name that avahi answers for. It does not cross subnets, so show a numeric address too."""
    return f"{socket.gethostname().partition('.')[0].lower()}.local"


def numeric_addresses() -> list[str]:
    """IPv4 addresses as they are now, Wi-Fi and Ethernet before bridges and tunnels. Never loopback."""
    names = sorted((name for _, name in socket.if_nameindex()), key=lambda name: name[0] not in "we")
    addresses = []
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
        for name in names:
            try:
                reply = fcntl.ioctl(handle, SIOCGIFADDR, struct.pack("40s", name.encode()))
            except OSError:  # The interface has no address.
                continue
            addresses.append(ipaddress.IPv4Address(reply[20:24]))
    return [str(address) for address in addresses if not address.is_loopback]


def page_urls(port: int) -> list[str]:
    """Where a tablet finds the pages, the surest first. Ask each time: Wi-Fi may come up after the box."""
    suffix = "" if port == 80 else f":{port}"
    return [f"http://{host}{suffix}/" for host in [*numeric_addresses(), local_name()]]
