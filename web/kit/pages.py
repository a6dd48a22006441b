"""The print-and-play kit, as downloads."""

from flask import Blueprint, render_template, send_from_directory
from flask.typing import ResponseReturnValue

from referee.board import KIT_FOLDER, load_board
from referee.messages import Message
from web.common.app import add_to_menu
from web.common.downloads import download
from web.common.languages import current_language, translator
from web.kit.designs import DESIGNS
from web.kit.pdf import PAPERS, kit_pdf

pages = Blueprint("kit", __name__)
add_to_menu(pages, "choose", Message("print_a_game", "Print a game"), "print", 40)


@pages.get("/kit")
def choose() -> ResponseReturnValue:
    return render_template(
        "setup/kit.html", boards={game: load_board(game) for game in DESIGNS}, papers=PAPERS
    )


@pages.get("/kit/<game>.png")
def preview(game: str) -> ResponseReturnValue:
    return send_from_directory(KIT_FOLDER, f"{game}/board.png")


@pages.get("/kit/<game>-<paper>.pdf")
def pdf(game: str, paper: str) -> ResponseReturnValue:
    return download(kit_pdf(game, paper, translator()), f"touchline-{game}-{paper}-{current_language()}.pdf")
