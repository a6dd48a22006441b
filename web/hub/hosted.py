"""The pages of the tables that the hub hosts."""

import secrets
import threading
from weakref import WeakKeyDictionary

from flask import Blueprint, Flask, g, redirect, render_template, session, url_for
from flask.typing import ResponseReturnValue

from device.classroom.hub.hosting import TABLE_GONE, HostedTable
from device.classroom.hub.hub import Hub
from device.storage.journal import Journal
from device.table.table import Table
from referee.messages import Message
from web.camera.hosted import add_hosted_cameras
from web.common.app import add_to_menu
from web.common.guard import Denied, public, unlocked
from web.history.pages import history_pages
from web.play.pages import table_pages
from web.play.screens import Screens
from web.teach.pages import board_pages

TABLE_PREFIX = "/tables/<table_id>"
MATCHES_A_TABLE = 5
"""On the page of all tables. Each links to its own whole history."""


class Tablets:
    """Answers for the hosted table that the current request is about."""

    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._screens: WeakKeyDictionary[HostedTable, Screens] = WeakKeyDictionary()
        self._lock = threading.Lock()

    def screens(self) -> Screens:
        hosted = self.hosted()
        with self._lock:
            if hosted not in self._screens:
                screens = self._screens[hosted] = Screens(hosted.table, hosted.table.shelf)
                by_others = hosted.attended
                hosted.attended = lambda: screens.watching > 0 or by_others()
            return self._screens[hosted]

    def may_control(self) -> bool:
        # The page that says that a table is gone asks too, and must not be refused in its turn.
        return unlocked() or ("table_gone" not in g and _same(session.get("table", ""), self.hosted().key))

    def hosted(self) -> HostedTable:
        for hosted in self._hub.hosted.values():
            if hosted.id == g.table_args["table_id"]:
                g.table_name = hosted.name
                return hosted
        g.table_gone = True
        raise Denied(404, TABLE_GONE)


def add_hosted_pages(app: Flask, hub: Hub) -> None:
    pages, tablets = Blueprint("hosted", __name__), Tablets(hub)

    @pages.get("/join/<key>")
    @public
    def join(key: str) -> ResponseReturnValue:
        """A tablet holds one table's key at a time."""
        for hosted in hub.hosted.values():
            if _same(key, hosted.key):
                session["table"] = key
                return redirect(url_for("play.scoreboard", table_id=hosted.id))
        raise Denied(404, TABLE_GONE)

    @pages.get("/history")
    def matches() -> ResponseReturnValue:
        hosted = hub.hosted
        in_order = [hosted[table.name] for table in hub.overview.tables if table.name in hosted]
        return render_template(
            "hub/matches.html", tables=[(h, h.journal.matches(MATCHES_A_TABLE)) for h in in_order]
        )

    def history() -> tuple[Table, Journal]:
        return tablets.hosted().table, tablets.hosted().journal

    add_to_menu(pages, "matches", Message("history", "Past matches"), "trophy", 30)
    app.register_blueprint(pages)
    app.register_blueprint(
        board_pages(hub.tables.shelf, lambda: [h.table.watched[0] for h in hub.hosted.values()])
    )
    app.register_blueprint(history_pages(history), url_prefix=TABLE_PREFIX)
    app.register_blueprint(table_pages(tablets.screens, tablets.may_control), url_prefix=TABLE_PREFIX)
    add_hosted_cameras(app, hub, tablets.hosted, tablets.may_control)


def _same(given: str, key: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), key.encode())
