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
from web.play.seat import Seat
from web.play.setup import setup_from

MOVED_ON = Message("stale", "The match had already moved on, so nothing was changed.")
NOTHING_TO_ROLL = Message("nothing_to_roll", "There is nothing to roll or toss just now.")

Plain = bool | int | float | Annotated[str, Field(max_length=40)] | None


class Seen(Model):
    """The version of the match that the screen showed."""

    version: int


class Tap(Seen):
    action: Annotated[dict[str, Plain | list[Plain] | dict[str, Plain]], Field(max_length=12)]
    """Even a refused action is journalled and sent to every screen, so its shape is bounded here."""


class Answer(Model):
    question: str
    choice: int


class Switch(Model):
    on: bool


def table_pages(seat: Callable[[], Seat], may_control: Callable[[], bool] = unlocked) -> Blueprint:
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

    _add_watching(pages, seat)
    _add_controls(pages, seat)
    return pages


def _add_watching(pages: Blueprint, seat: Callable[[], Seat]) -> None:
    @pages.get("/")
    @public
    def scoreboard() -> ResponseReturnValue:
        seat()
        return render_template("play/scoreboard.html")

    @pages.get("/overlay")
    @public
    def overlay() -> ResponseReturnValue:
        return render_template("play/overlay.html")

    @pages.get("/api/state")
    @public
    def state() -> ResponseReturnValue:
        return seat().as_json(translator())

    @pages.get("/api/events")
    @public
    def events() -> ResponseReturnValue:
        return seat().broadcaster.response()

    @pages.get("/api/board")
    @public
    def board() -> ResponseReturnValue:
        snapshot = seat().table.snapshot
        return {"match": snapshot.match_id, "board": snapshot.board.as_json()}


def _add_controls(pages: Blueprint, seat: Callable[[], Seat]) -> None:
    """Public only as far as the PIN goes: `check_control` stands before each."""

    @pages.route("/setup", methods=["GET", "POST"])
    @public
    def setup() -> ResponseReturnValue:
        table, shelf = seat().table, seat().shelf
        if request.method == "POST":
            table.new_match(setup_from(request.form, shelf))
            return {}
        boards = {board_id: board for board_id, board in shelf.boards().items() if board.game}
        return render_template("setup/setup.html", snapshot=table.snapshot, boards=boards)

    @pages.post("/api/match")
    @public
    def new_match() -> ResponseReturnValue:
        seat().table.new_match(read_body(MatchSetup).rematch())  # Only the hub hands out fixtures.
        return seat().as_json(translator())

    @pages.post("/api/rematch")
    @public
    def rematch() -> ResponseReturnValue:
        table = seat().table
        table.new_match(table.snapshot.setup.rematch(), read_body(Seen).version)
        return {}

    @pages.post("/api/tap")
    @public
    def tap() -> ResponseReturnValue:
        tapped = read_body(Tap)
        return seat().table.tap(tapped.action, tapped.version).as_json(translator())

    @pages.post("/api/roll")
    @public
    def roll() -> ResponseReturnValue:
        ruling = seat().table.roll(read_body(Seen).version, source="tap")
        if ruling is None:
            raise Denied(409, NOTHING_TO_ROLL)
        return ruling.as_json(translator())

    @pages.post("/api/answer")
    @public
    def answer() -> ResponseReturnValue:
        given = read_body(Answer)
        seat().table.answer(given.question, given.choice)
        return {}

    @pages.post("/api/pause")
    @public
    def pause() -> ResponseReturnValue:
        table = seat().table
        (table.pause if read_body(Switch).on else table.resume)()
        return {}

    @pages.post("/api/mute")
    @public
    def mute() -> ResponseReturnValue:
        seat().table.mute(read_body(Switch).on)
        return {}
