"""The pages and JSON API of one table. Every address in them is relative, so they work under any prefix."""

from collections.abc import Callable
from typing import Annotated, Any

from flask import Blueprint, g, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import Field

from device.table.setup import MatchSetup
from device.table.table import Stale
from referee.inputs import Json, Model
from referee.messages import Message
from web.common.guard import PIN_NEEDED, Denied, public, read_body, unlocked
from web.common.languages import translator
from web.play.screens import Screens
from web.play.setup import setup_from

MOVED_ON = Message("stale", "The match had already moved on, so nothing was changed.")
NOTHING_TO_ROLL = Message("nothing_to_roll", "There is nothing to roll or toss just now.")

Plain = bool | int | float | Annotated[str, Field(max_length=40)] | None


class VersionedBody(Model):
    """The version of the match that the screen showed."""

    version: int


class TapBody(VersionedBody):
    action: Annotated[dict[str, Plain | list[Plain] | dict[str, Plain]], Field(max_length=12)]
    """Even a refused action is journalled and sent to every screen, so its shape is bounded here."""


class AnswerBody(Model):
    question: str
    choice: int


class Switch(Model):
    on: bool


def table_pages(screens: Callable[[], Screens], may_control: Callable[[], bool] = unlocked) -> Blueprint:
    """Both callables are asked during a request, with the prefix's URL variables in `g.table_args`."""
    pages = Blueprint("play", __name__)

    @pages.url_value_preprocessor
    def take_prefix(_endpoint: str | None, values: dict[str, Any] | None) -> None:
        g.table_args = dict(values or {})
        if values:
            values.clear()

    @pages.url_defaults
    def keep_prefix(_endpoint: str, values: dict[str, Any]) -> None:
        values.update(g.get("table_args", {}) | values)

    @pages.before_request
    def check_control() -> None:
        if (request.method == "POST" or request.endpoint == "play.setup") and not may_control():
            raise Denied(401, PIN_NEEDED)

    @pages.context_processor
    def describe() -> Json:
        return {"may_control": may_control(), "hosted": bool(g.table_args)}

    @pages.errorhandler(Stale)
    def stale(_error: Stale) -> ResponseReturnValue:
        return {"error": MOVED_ON.as_json(translator())}, 409

    _add_watching(pages, screens)
    _add_controls(pages, screens)
    return pages


def _add_watching(pages: Blueprint, screens: Callable[[], Screens]) -> None:
    @pages.get("/")
    @public
    def scoreboard() -> ResponseReturnValue:
        screens()
        return render_template("play/scoreboard.html")

    @pages.get("/overlay")
    @public
    def overlay() -> ResponseReturnValue:
        return render_template("play/overlay.html")

    @pages.get("/api/state")
    @public
    def state() -> ResponseReturnValue:
        return screens().as_json(translator())

    @pages.get("/api/events")
    @public
    def events() -> ResponseReturnValue:
        return screens().broadcaster.response()

    @pages.get("/api/board")
    @public
    def board() -> ResponseReturnValue:
        snapshot = screens().table.snapshot
        return {"match": snapshot.match_id, "board": snapshot.board.as_json()}


def _add_controls(pages: Blueprint, screens: Callable[[], Screens]) -> None:
    """Public only as far as the PIN goes: `check_control` stands before each."""

    @pages.route("/setup", methods=["GET", "POST"])
    @public
    def setup() -> ResponseReturnValue:
        table, shelf = screens().table, screens().shelf
        if request.method == "POST":
            table.new_match(setup_from(request.form, shelf))
            return {}
        boards = {board_id: board for board_id, board in shelf.boards().items() if board.game}
        return render_template("setup/setup.html", snapshot=table.snapshot, boards=boards)

    @pages.post("/api/match")
    @public
    def new_match() -> ResponseReturnValue:
        screens().table.new_match(read_body(MatchSetup).rematch())  # Only the hub hands out fixtures.
        return screens().as_json(translator())

    @pages.post("/api/rematch")
    @public
    def rematch() -> ResponseReturnValue:
        table = screens().table
        table.new_match(table.snapshot.setup.rematch(), read_body(VersionedBody).version)
        return {}

    @pages.post("/api/tap")
    @public
    def tap() -> ResponseReturnValue:
        tapped = read_body(TapBody)
        return screens().table.tap(tapped.action, tapped.version).as_json(translator())

    @pages.post("/api/roll")
    @public
    def roll() -> ResponseReturnValue:
        ruling = screens().table.roll(read_body(VersionedBody).version, source="tap")
        if ruling is None:
            raise Denied(409, NOTHING_TO_ROLL)
        return ruling.as_json(translator())

    @pages.post("/api/answer")
    @public
    def answer() -> ResponseReturnValue:
        given = read_body(AnswerBody)
        screens().table.answer(given.question, given.choice)
        return {}

    @pages.post("/api/pause")
    @public
    def pause() -> ResponseReturnValue:
        table = screens().table
        (table.pause if read_body(Switch).on else table.resume)()
        return {}

    @pages.post("/api/mute")
    @public
    def mute() -> ResponseReturnValue:
        screens().table.mute(read_body(Switch).on)
        return {}
