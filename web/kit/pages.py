"""The print-and-play kit, as downloads. They hold nothing private, so they need no PIN."""

from functools import cache

from flask import Blueprint, abort, render_template, request, send_file
from flask.typing import ResponseReturnValue

from referee.board import load_board
from referee.messages import Message
from web.common.app import add_to_menu
from web.common.downloads import download
from web.common.guard import public
from web.common.languages import current_language, translator
from web.kit.designs import DESIGNS, design_of
from web.kit.palette import DEFAULT_INK, INKS
from web.kit.pdf import PAPERS, kit_pdf, rules_pdf

LETTER_COUNTRIES = {"BZ", "CA", "CL", "CO", "CR", "GT", "MX", "NI", "PA", "PH", "PR", "SV", "US", "VE"}

pages = Blueprint("kit", __name__)
add_to_menu(pages, "choose", Message("print_a_game", "Print a game"), "print", 40)


def local_paper() -> str:
    """By the country of the browser's first language. Many list American English after their own."""
    tags = [tag.upper().split("-") for tag in request.accept_languages.values()]
    country = next((tag[-1] for tag in tags if len(tag) > 1 and tag[0] == tags[0][0]), None)
    return "letter" if country in LETTER_COUNTRIES else "a4"


def _chosen_ink() -> str:
    ink = request.args.get("ink", DEFAULT_INK).lower()
    return ink if ink in INKS else abort(404)


@pages.get("/kit")
@public
def choose() -> ResponseReturnValue:
    return render_template(
        "setup/kit.html",
        boards={game: load_board(game) for game in DESIGNS},
        papers=sorted(PAPERS, key=lambda paper: paper != local_paper()),
        inks=INKS,
        ink=_chosen_ink(),
    )


@pages.get("/kit/<game>.png")
@public
def preview(game: str) -> ResponseReturnValue:
    board = design_of(game, _chosen_ink()).board if game in DESIGNS else abort(404)
    assert board.photo
    return send_file(board.path.parent / board.photo.file)


@pages.get("/kit/<game>.pdf")
@pages.get("/kit/<game>-<paper>.pdf")
@pages.get("/kit/rules/<game>.pdf", defaults={"only_rules": True}, endpoint="rules")
@public
def pdf(game: str, paper: str | None = None, only_rules: bool = False) -> ResponseReturnValue:
    choices = (game.lower(), (paper or local_paper()).lower(), current_language(), _chosen_ink())
    name = "-".join(choice for choice in choices if choice != DEFAULT_INK)
    return download(_drawn(*choices, only_rules), f"touchline-{name}{'-rules' * only_rules}.pdf")


@cache
def _drawn(game: str, paper: str, language: str, ink: str, only_rules: bool) -> bytes:
    """Kept, so that onlookers cannot take the camera's processor time by asking again and again."""
    return (rules_pdf if only_rules else kit_pdf)(game, paper, translator(language), ink)
