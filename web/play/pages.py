"""The pages and JSON API of one table. Every address in them is relative, so they work under any prefix."""

from collections.abc import Callable
from typing import Annotated

from flask import Blueprint, g, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import Field

from device.storage.match_setup import MatchSetup
from device.table.table import Stale, Table
from referee.inputs import Json, Model
from referee.messages import Message
from web.common.app import under_table_prefix
from web.common.guard import PIN_NEEDED, Denied, public, read_body, unlocked
from web.common.languages import translator
from web.play.bests import personal_bests
from web.play.house_rules import RulesName, delete_rules, save_rules, saved_rules
from web.play.screens import Screens
from web.play.setup import saved_rules_from, setup_from

MOVED_ON = Message("stale", "The match had already moved on, so nothing was changed.")
NOTHING_TO_ROLL = Message("nothing_to_roll", "There is nothing to roll or toss just now.")
IN_PLAY = Message("in_play", "A match is being played. Leave it and start a new one?")
PRIVATE_PAGES = ("play.setup", "play.players")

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
    under_table_prefix(pages)

    @pages.before_request
    def check_control() -> None:
        if (request.method == "POST" or request.endpoint in PRIVATE_PAGES) and not may_control():
            raise Denied(401, PIN_NEEDED)

    @pages.context_processor
    def describe() -> Json:
        return {"may_control": may_control(), "hosted": bool(g.table_args)}

    @pages.errorhandler(Stale)
    def stale(_error: Stale) -> ResponseReturnValue:
        return {"error": MOVED_ON.as_json(translator())}, 409

    _add_watching(pages, screens, may_control)
    _add_setting_up(pages, screens)
    _add_controls(pages, screens)
    return pages


def _add_watching(pages: Blueprint, screens: Callable[[], Screens], may_control: Callable[[], bool]) -> None:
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
        return screens().broadcaster.response(controls=may_control())

    @pages.get("/api/board")
    @public
    def board() -> ResponseReturnValue:
        snapshot = screens().table.snapshot
        return {"match": snapshot.match_id, "board": snapshot.board.as_json()}

    @pages.get("/api/best")
    @public
    def best() -> ResponseReturnValue:
        """The result to beat in the drill that is being played."""
        table = screens().table
        snapshot = table.snapshot
        bests = personal_bests(table.journal, snapshot.setup.teams.home.name, leaving_out=snapshot.match_id)
        run = bests.get((snapshot.setup.board, snapshot.match.public_state().get("drill", {}).get("name")))
        return {"match": snapshot.match_id, "best": run and run["result"]}


def _replace_match(table: Table, setup: MatchSetup, version: int | None = None) -> None:
    if locked := table.snapshot.locked:
        raise Denied(409, locked)
    table.new_match(setup, version)


def _add_setting_up(pages: Blueprint, screens: Callable[[], Screens]) -> None:
    """Public only as far as the PIN goes: `check_control` stands before each."""

    @pages.route("/setup", methods=["GET", "POST"])
    @public
    def setup() -> ResponseReturnValue:
        table, shelf = screens().table, screens().shelf
        snapshot = table.snapshot
        if request.method == "GET":
            boards = {board_id: board for board_id, board in shelf.boards().items() if board.game}
            saved = saved_rules(table.journal)
            return render_template("setup/setup.html", snapshot=snapshot, boards=boards, saved=saved)
        if request.form.get("class_id") not in (None, "", snapshot.setup.class_id):
            raise Stale  # The form has the names of a class that has left this table.
        chosen = setup_from(request.form, shelf)
        if snapshot.in_play and not snapshot.locked and "leave" not in request.form:
            raise Denied(409, IN_PLAY)
        _replace_match(table, chosen, None if "leave" in request.form else snapshot.version)
        return {}

    @pages.post("/api/match")
    @public
    def new_match() -> ResponseReturnValue:
        only_the_hubs = {"fixture": None, "class_id": None}
        _replace_match(screens().table, read_body(MatchSetup).model_copy(update=only_the_hubs))
        return screens().as_json(translator())

    @pages.post("/api/rematch")
    @public
    def rematch() -> ResponseReturnValue:
        table = screens().table
        _replace_match(table, table.snapshot.setup.rematch(), read_body(VersionedBody).version)
        return {}

    @pages.post("/api/house-rules")
    @public
    def save_house_rules() -> ResponseReturnValue:
        journal = screens().table.journal
        save_rules(journal, saved_rules_from(request.form, screens().shelf))
        return {"saved": saved_rules(journal)}

    @pages.post("/api/house-rules/delete")
    @public
    def delete_house_rules() -> ResponseReturnValue:
        journal = screens().table.journal
        delete_rules(journal, read_body(RulesName))
        return {"saved": saved_rules(journal)}


def _add_controls(pages: Blueprint, screens: Callable[[], Screens]) -> None:
    """Public only as far as the PIN goes: `check_control` stands before each."""

    @pages.get("/api/players")
    @public
    def players() -> ResponseReturnValue:
        """The teams with their players, whom the public state leaves out for a class."""
        return screens().table.snapshot.setup.teams.model_dump()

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
