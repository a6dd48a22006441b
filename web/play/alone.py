"""The page that starts a guided match, a match against the computer or a drill."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from referee.inputs import Json
from referee.messages import Message
from web.common.app import add_to_menu
from web.play.bests import personal_bests
from web.play.screens import Screens


def alone_pages(screens: Screens) -> Blueprint:
    """Its tiles post to the set-up page, like any other new match."""
    pages = Blueprint("alone", __name__)
    add_to_menu(pages, "choose", Message("alone", "Learn and practise"), "star", 22)

    @pages.app_template_global()
    def bests_of(player: str) -> list[Json]:
        bests = personal_bests(screens.table.journal, player)
        return [{"board": board, **drill} for (board, _), drill in sorted(bests.items())]

    @pages.get("/alone")
    def choose() -> ResponseReturnValue:
        boards = {board_id: board for board_id, board in screens.shelf.boards().items() if board.game}
        return render_template("solo/alone.html", snapshot=screens.table.snapshot, boards=boards)

    @pages.get("/api/bests")
    def bests() -> ResponseReturnValue:
        return {"bests": bests_of(request.args.get("name", ""))}

    return pages
