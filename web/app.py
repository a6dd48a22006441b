"""The box's own site."""

from collections.abc import Collection

from flask import Blueprint, Flask, render_template
from flask.typing import ResponseReturnValue

from device.box import Box
from referee.messages import Message
from web.common.app import Urls, add_to_menu, make_app
from web.common.guard import Keys, public
from web.family.cup import cup_pages
from web.family.players import player_pages
from web.history.pages import history_pages
from web.kit import pages as kit
from web.play.alone import alone_pages
from web.play.pages import table_pages
from web.play.pictures import picture_pages
from web.play.screens import Screens
from web.teach.pages import teach_pages


def create_app(box: Box, keys: Keys | None, urls: Urls = tuple, hosts: Collection[str] = ()) -> Flask:
    """A demo asks for no PIN."""
    app = make_app("box", None if box.demo else keys, hosts, urls)
    app.jinja_env.globals.update(demo=box.demo)
    screens = Screens(box.table, box.shelf)
    play = table_pages(lambda: screens)
    add_to_menu(play, "scoreboard", Message("scoreboard", "Scoreboard"), "pitch", 10)
    add_to_menu(play, "setup", Message("new_match", "New match"), "whistle", 20)
    history = history_pages(lambda: (box.table, box.journal), box.replays)
    add_to_menu(history, "matches", Message("history", "Past matches"), "flag", 30)
    players, cup = player_pages(box.table), cup_pages(box.table)
    add_to_menu(players, "everyone", Message("players", "Players"), "people", 28)
    add_to_menu(cup, "cup", Message("cup", "Cup"), "trophy", 26)
    for pages in (
        play,
        alone_pages(screens),
        picture_pages(box),
        history,
        players,
        cup,
        teach_pages(box),
        _screens_page(),
        kit.pages,
    ):
        app.register_blueprint(pages)
    return app


def _screens_page() -> Blueprint:
    pages = Blueprint("screens", __name__)
    add_to_menu(pages, "join", Message("more_screens", "More screens"), "qr", 35)

    @pages.get("/screens")
    @public
    def join() -> ResponseReturnValue:
        return render_template("setup/screens.html")

    return pages
