"""Every table on one page, the projector view, and the teacher's commands."""

from typing import Annotated, Literal

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import Field

from device.classroom.hub.hub import Hub
from device.classroom.hub.hub_link import HubLink
from device.classroom.hub.records import Scoring
from device.classroom.protocol.messages import MatchRules
from referee.board import load_board
from referee.games import GAMES
from referee.inputs import Model, validate
from referee.messages import Message
from web.common.app import add_to_menu
from web.common.guard import Denied, public, read_body
from web.common.streams import Broadcaster
from web.hub.forms import read_form
from web.hub.overview import screen_json, tables_json
from web.play.setup import rules_from

CHOOSE_A_GAME = Message("choose_a_game", "Choose a game")
NOBODY_TOLD = Message("nobody_told", "No table could be reached, so nothing was done.")
NOTHING_TO_START = Message(
    "nothing_to_start", "No table is ready to start. Have the tablets scanned their QR codes?"
)


class TableOrder(Model):
    do: Literal["start", "pause", "finish", "mute", "unmute"]
    table: str | None = None
    """Without it, all tables."""


class Countdown(Model):
    minutes: Annotated[float, Field(gt=0, le=180)] | None = None
    """Without it, no countdown."""


class RoomChoices(Model):
    scoring: Scoring | None = None


def room_pages(hub: Hub, link: HubLink | None) -> Blueprint:
    pages = Blueprint("room", __name__)
    add_to_menu(pages, "tables", Message("tables", "Tables"), "pitch", 10)
    add_to_menu(pages, "rules", Message("rules", "Rules"), "whistle", 12)
    add_to_menu(pages, "projector", Message("projector", "Projector"), "screen", 15)
    broadcaster = Broadcaster(lambda translate: screen_json(hub, link.problem if link else None, translate))
    hub.subscribe(broadcaster.publish)

    @pages.app_template_global()
    def game_names() -> dict[str, str]:
        return {game: load_board(game).name for game in GAMES}

    @pages.get("/")
    @public
    def tables() -> ResponseReturnValue:
        return render_template("hub/tables.html")

    @pages.get("/projector")
    @public
    def projector() -> ResponseReturnValue:
        return render_template("hub/projector.html")

    @pages.get("/api/tables")
    @public
    def listing() -> ResponseReturnValue:
        return tables_json(hub.overview)

    @pages.get("/api/events")
    @public
    def events() -> ResponseReturnValue:
        return broadcaster.response()

    @pages.post("/api/command")
    def command() -> ResponseReturnValue:
        order = read_body(TableOrder)
        delivery = hub.command(order.do, order.table)
        if not delivery.told:
            raise Denied(
                409, NOTHING_TO_START if order.do == "start" and not delivery.missed else NOBODY_TOLD
            )
        return {"told": len(delivery.told), "missed": delivery.missed}

    @pages.post("/countdown")
    def countdown() -> ResponseReturnValue:
        minutes = read_form(Countdown).minutes
        hub.set_countdown(minutes and minutes * 60)
        return {}

    @pages.route("/rules", methods=["GET", "POST"])
    def rules() -> ResponseReturnValue:
        if request.method == "POST":
            chosen, form = _rules_from_form(), read_form(RoomChoices, others_allowed=True)
            board = request.form.get(f"board.{chosen.game}") or None
            if board and hub.tables.shelf.get(board).game != chosen.game:
                raise Denied(400, CHOOSE_A_GAME)
            hub.set_rules(chosen, form.scoring, board)
            return {}
        lesson, boards = hub.overview.lesson, hub.tables.shelf.boards()
        return render_template(
            "hub/rules.html", chosen=lesson.match_rules or MatchRules(), lesson=lesson, boards=boards
        )

    return pages


def _rules_from_form() -> MatchRules:
    form = request.form
    if (game := form.get("game", "")) not in GAMES:
        raise Denied(400, CHOOSE_A_GAME)
    limit_s, coach = form.get("time_limit_s") or None, form.get("coach", False)
    chosen = {"game": game, "rules": rules_from(form, game), "time_limit_s": limit_s, "coach": coach}
    return validate(MatchRules, chosen)
