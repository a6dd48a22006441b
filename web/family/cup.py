"""The page of a cup on one box."""

import re

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from device.storage.names import name_key
from device.table.cup import begin_cup, cup_progress, end_cup, play_fixture, stored_cup
from device.table.players import LastingPlayers
from device.table.table import Stale, Table
from web.common.guard import Denied
from web.history.pages import NOT_ERASED
from web.play.setup import setup_from

BETWEEN_NAMES = re.compile(r"[\r\n\t,;、，]")


def cup_pages(table: Table) -> Blueprint:
    pages = Blueprint("cup", __name__)

    @pages.app_template_global()
    def cup_is_on() -> bool:
        return stored_cup(table.journal) is not None

    @pages.get("/cup")
    def cup() -> ResponseReturnValue:
        snapshot = table.snapshot
        if progress := cup_progress(table):
            players = [LastingPlayers(table.journal).named(entrant.name) for entrant in progress.cup.entrants]
            return render_template("cup/cup.html", progress=progress, snapshot=snapshot, players=players)
        boards = {board_id: board for board_id, board in table.shelf.boards().items() if board.game}
        return render_template("cup/new.html", boards=boards, snapshot=snapshot)

    @pages.post("/cup")
    def begin() -> ResponseReturnValue:
        typed = [name for name in BETWEEN_NAMES.split(request.form.get("names", "")) if name.strip()]
        picked = [
            name for name in request.form.getlist("picked") if name_key(name) not in map(name_key, typed)
        ]
        begin_cup(table, picked + typed, request.form.get("kind", ""), setup_from(request.form, table.shelf))
        return {}

    @pages.post("/cup/play")
    def play() -> ResponseReturnValue:
        if locked := table.snapshot.locked:
            raise Denied(409, locked)
        try:
            play_fixture(table, request.form.get("fixture", ""), request.form.get("version", -1, int))
        except Stale:  # The page was outdated, and now shows how things stand.
            return redirect(url_for(".cup"))
        return redirect(url_for("play.scoreboard"))

    @pages.post("/cup/end")
    def end() -> ResponseReturnValue:
        if not end_cup(table.journal):
            raise Denied(507, NOT_ERASED)
        return redirect(url_for(".cup"))

    return pages
