"""Adding tables: a tablet joins a hosted table by its QR code, and a box joins with the join code."""

import secrets
import threading
from typing import Annotated
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

from flask import Blueprint, g, redirect, render_template, session, url_for
from flask.typing import ResponseReturnValue
from pydantic import Field

from device.addresses import MQTT_PORT, Broker
from device.classroom.hub.hosting import MOST_HOSTED, HostedTable
from device.classroom.hub.hub import Hub
from device.storage.boards.shelf import Shelf
from referee.inputs import Model
from referee.messages import Message
from web.common.app import add_to_menu
from web.common.guard import Denied, public, unlocked
from web.common.languages import say
from web.hub.forms import read_form
from web.play.screens import Screens

TABLE_GONE = Message("table_gone", "This table is no longer there. Ask the teacher for a new QR code.")


class Addition(Model):
    count: Annotated[int, Field(ge=1, le=MOST_HOSTED)]


class Removal(Model):
    table: str


class Tablets:
    """Answers for the hosted table that the current request is about."""

    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._screens: WeakKeyDictionary[HostedTable, Screens] = WeakKeyDictionary()
        self._lock = threading.Lock()

    def screens(self) -> Screens:
        hosted = self._hosted()
        with self._lock:
            if hosted not in self._screens:
                screens = self._screens[hosted] = Screens(hosted.table, Shelf())
                hosted.attended = lambda: screens.watching > 0
            return self._screens[hosted]

    def may_control(self) -> bool:
        return unlocked() or _same(session.get("table", ""), self._hosted().key)

    def _hosted(self) -> HostedTable:
        for hosted in self._hub.hosted.values():
            if hosted.id == g.table_args["table_id"]:
                g.table_name = hosted.name
                return hosted
        raise Denied(404, TABLE_GONE)


def joining_pages(hub: Hub, broker: Broker, join_code: str) -> Blueprint:
    pages = Blueprint("joining", __name__)
    add_to_menu(pages, "add", Message("add_tables", "Add tables"), "qr", 40)

    def hub_address(page_url: str) -> str:
        """To the hub its broker may be on loopback, but to a table it is then at the hub's address."""
        outside = Broker(urlsplit(page_url).hostname or "", broker.port) if broker.is_loopback else broker
        return str(outside).removesuffix(f":{MQTT_PORT}")

    @pages.get("/add")
    def add() -> ResponseReturnValue:
        return render_template(
            "hub/add.html",
            tables=hub.overview.tables,
            room_for=MOST_HOSTED - len(hub.hosted),
            hub_address=hub_address,
            join_code=join_code,
        )

    @pages.post("/add")
    def host() -> ResponseReturnValue:
        hub.host_tables(
            read_form(Addition).count, lambda n: say(Message("tablet_name", "Table %(n)s", {"n": n}))
        )
        return {}

    @pages.post("/remove")
    def remove() -> ResponseReturnValue:
        hub.remove_table(read_form(Removal).table)
        return {}

    @pages.get("/join/<key>")
    @public
    def join(key: str) -> ResponseReturnValue:
        """A tablet holds one table's key at a time."""
        for hosted in hub.hosted.values():
            if _same(key, hosted.key):
                session["table"] = key
                return redirect(url_for("play.scoreboard", table_id=hosted.id))
        raise Denied(404, TABLE_GONE)

    return pages


def _same(given: str, key: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), key.encode())
