"""`touchline hub`."""

import os
from pathlib import Path

import click

from device.addresses import Broker
from device.classroom.hub.hub import Hub
from device.classroom.hub.hub_link import HubLink
from device.storage.access import Access
from device.storage.files import sole_user_of
from touchline import options
from touchline.lifetime import Lifetime
from touchline.serving import serving
from web.hub.app import create_hub_app


@click.command()
@click.option("--broker", required=True, metavar="HOST:PORT", help="The MQTT broker that the tables use.")
@click.option("--port", type=click.IntRange(0, 65535), default=8081, metavar="P", help="By default, 8081.")
@options.host
@click.option(
    "--data",
    type=options.FILE,
    default=Path(click.get_app_dir("touchline-hub")),
    metavar="DIR",
    help="The folder for the class, its results and the hosted tables.",
)
def hub(broker: str, port: int, host: str, data: Path) -> None:
    """Serve the classroom page.

    If the broker needs passwords, set TOUCHLINE_HUB_PASSWORD and TOUCHLINE_JOIN_CODE.
    """
    lifetime, address = Lifetime(), Broker.parse(broker)
    password, join_code = os.getenv("TOUCHLINE_HUB_PASSWORD", ""), os.getenv("TOUCHLINE_JOIN_CODE", "")
    with sole_user_of(data), Hub(data) as room, HubLink(room, address, password) as link:
        access = Access(data)
        with serving(
            lambda urls: create_hub_app(room, link, access, join_code, urls), host, port, access.pin
        ):
            lifetime.wait()
