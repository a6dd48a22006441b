"""Puts the hub's site together."""

from collections.abc import Callable, Sequence

from flask import Flask

from device.classroom.hub.hub import Hub
from device.classroom.hub.hub_link import HubLink
from web.common.app import make_app
from web.common.guard import Keys
from web.hub.joining import Tablets, joining_pages
from web.hub.room import room_pages
from web.hub.tournament import tournament_pages
from web.play.pages import table_pages


def create_hub_app(
    hub: Hub, link: HubLink, keys: Keys | None, join_code: str = "", urls: Callable[[], Sequence[str]] = tuple
) -> Flask:
    """`urls` gives the addresses at which tablets can reach the hub. Without `keys` there is no PIN."""
    app = make_app("hub", keys, urls=urls)
    tablets = Tablets(hub)
    for pages in (room_pages(hub, link), tournament_pages(hub), joining_pages(hub, link.broker, join_code)):
        app.register_blueprint(pages)
    app.register_blueprint(table_pages(tablets.screens, tablets.may_control), url_prefix="/tables/<table_id>")
    return app
