"""Puts the hub's site together."""

from collections.abc import Callable, Sequence

from flask import Flask

from device.classroom.hub.hub import Hub
from device.classroom.hub.hub_link import HubLink
from web.common.app import make_app
from web.common.guard import Keys
from web.hub.drawing import drawing_pages
from web.hub.hosted import add_hosted_pages
from web.hub.joining import BrokerCodes, joining_pages
from web.hub.printing import printing_pages
from web.hub.room import room_pages
from web.hub.tournament import tournament_pages
from web.kit import pages as kit


def create_hub_app(
    hub: Hub,
    link: HubLink | None,
    keys: Keys | None,
    codes: BrokerCodes | None = None,
    urls: Callable[[], Sequence[str]] = tuple,
) -> Flask:
    """Without a `link` no box can join, and without `keys` there is no PIN.

    `urls` gives the addresses at which tablets can reach the hub.
    """
    app = make_app("hub", keys, urls=urls)
    for pages in (
        room_pages(hub, link),
        drawing_pages(hub),
        tournament_pages(hub),
        printing_pages(hub),
        joining_pages(hub, link.broker if link else None, codes or BrokerCodes()),
        kit.pages,
    ):
        app.register_blueprint(pages)
    add_hosted_pages(app, hub)
    return app
