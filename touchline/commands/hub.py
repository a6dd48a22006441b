"""`touchline hub`."""

import os
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import click

from device.addresses import Broker
from device.classroom.hub.hub import Hub
from device.classroom.hub.hub_link import HubLink
from device.storage.access import Access
from device.storage.certificate import kept_certificate
from device.storage.files import sole_user_of
from device.storage.folders import default_data_folder
from touchline import options
from touchline.lifetime import Lifetime
from touchline.serving import serving
from web.hub.app import create_hub_app
from web.hub.joining import BrokerCodes


@click.command()
@click.option("--broker", metavar="HOST:PORT", help="The MQTT broker, if any table has its own box.")
@click.option("--port", type=click.IntRange(0, 65535), default=8081, metavar="P", help="By default, 8081.")
@options.host
@click.option(
    "--data",
    type=options.FILE,
    default=default_data_folder("touchline-hub"),
    metavar="DIR",
    help="The folder for the class, its results and the hosted tables.",
)
def hub(broker: str | None, port: int, host: str, data: Path) -> None:
    """Run a classroom: its tournament, and the tables that have just a tablet or no device.

    If the broker needs passwords, set TOUCHLINE_HUB_PASSWORD and TOUCHLINE_JOIN_CODE.
    """
    lifetime, address = Lifetime(), None if broker is None else Broker.parse(broker)
    password = os.getenv("TOUCHLINE_HUB_PASSWORD", "")
    codes = BrokerCodes(os.getenv("TOUCHLINE_JOIN_CODE", ""), os.getenv("TOUCHLINE_WATCHER_PASSWORD", ""))
    with (
        sole_user_of(data),
        Hub(data) as room,
        HubLink(room, address, password) if address else nullcontext() as link,
    ):
        access = Access(data)
        make_app = partial(create_hub_app, room, link, access, codes)
        with serving(make_app, host, port, access.pin, kept_certificate(data)):
            lifetime.wait()
