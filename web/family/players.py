"""The pages of the players who last."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from device.table.players import LastingPlayer, LastingPlayers, delete_player
from device.table.table import Table
from referee.board import load_board
from referee.inputs import InputError, Json
from referee.messages import Message
from web.common.guard import Denied, unlocked
from web.common.languages import translator
from web.family import careers
from web.history.pages import NOT_ERASED

NAMES_OFFERED = 12
BADGES = {
    "lion": ("🦁", Message("badge", "Lion")),
    "panda": ("🐼", Message("badge", "Panda")),
    "fox": ("🦊", Message("badge", "Fox")),
    "dolphin": ("🐬", Message("badge", "Dolphin")),
    "tiger": ("🐯", Message("badge", "Tiger")),
    "penguin": ("🐧", Message("badge", "Penguin")),
    "koala": ("🐨", Message("badge", "Koala")),
    "owl": ("🦉", Message("badge", "Owl")),
    "rabbit": ("🐰", Message("badge", "Rabbit")),
    "turtle": ("🐢", Message("badge", "Turtle")),
    "unicorn": ("🦄", Message("badge", "Unicorn")),
    "dragon": ("🐲", Message("badge", "Dragon")),
}

NO_SUCH_PLAYER = Message("no_such_player", "That player is not on this box.")


def emoji(player: LastingPlayer) -> str:
    return BADGES[player.badge][0] if player.badge in BADGES else "⚽"


def player_pages(table: Table) -> Blueprint:
    pages = Blueprint("players", __name__)
    journal, players = table.journal, LastingPlayers(table.journal)
    pages.add_app_template_filter(emoji)

    @pages.app_template_global()
    def lasting_players() -> list[LastingPlayer]:
        return players.all() if unlocked() else []

    @pages.context_processor
    def describe() -> Json:
        return {"badges": BADGES, "outcomes": careers.outcomes}

    def player_of(player_id: str) -> LastingPlayer:
        for player in players.all():
            if player.id == player_id:
                return player
        raise Denied(404, NO_SUCH_PLAYER)

    def chosen_badge() -> str:
        """The one in the form, or else the one that the fewest players have."""
        worn = [player.badge for player in players.all()]
        return badge if (badge := request.form.get("badge", "")) in BADGES else min(BADGES, key=worn.count)

    @pages.route("/players", methods=["GET", "POST"])
    def everyone() -> ResponseReturnValue:
        problem = None
        if request.method == "POST":
            try:
                players.add(request.form.get("name", ""), chosen_badge())
                return redirect(url_for(".everyone"))
            except InputError as error:
                problem = error.say(translator())
        records, lasting = careers.counted_matches(journal), players.all()
        page = render_template(
            "players/everyone.html",
            careers=[(player, careers.appearances(player, records)) for player in lasting],
            offered=careers.unclaimed_names(journal, lasting)[:NAMES_OFFERED],
            badge=chosen_badge(),
            problem=problem,
        )
        return page, 400 if problem else 200

    @pages.get("/players/<player_id>")
    def career(player_id: str) -> ResponseReturnValue:
        player = player_of(player_id)
        played = careers.appearances(player, careers.counted_matches(journal))
        figures = [(load_board(each.game).name, each) for each in careers.figures(journal, played)]
        return render_template("players/career.html", player=player, played=played, figures=figures)

    @pages.post("/players/<player_id>/badge")
    def badge(player_id: str) -> ResponseReturnValue:
        players.change_badge(player_of(player_id).name, chosen_badge())
        return redirect(url_for(".career", player_id=player_id))

    @pages.post("/players/<player_id>/delete")
    def delete(player_id: str) -> ResponseReturnValue:
        if not delete_player(table, player_of(player_id)):
            raise Denied(507, NOT_ERASED)
        return redirect(url_for(".everyone"))

    return pages
