"""The pages that list, teach, export and import boards. All of them need the PIN."""

from collections.abc import Callable, Iterable

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from device.box import Box
from device.storage.boards import archive
from device.storage.boards.shelf import Shelf
from device.storage.boards.workbench import Workbench
from referee.board import Board
from referee.games import GAMES
from referee.messages import Message
from vision.reports import Image
from web.common.app import add_to_menu
from web.common.downloads import download
from web.common.guard import Denied, accepts
from web.play.pictures import NO_PICTURE, latest_frame
from web.teach.api import layout_api, picture_api

NO_FILE = Message("no_board_file", "Choose a board's ZIP file first.")


def teach_pages(box: Box) -> Blueprint:
    return board_pages(box.shelf, lambda: [box.table.watched[0]], lambda: latest_frame(box).pixels)


def _no_camera() -> Image:
    raise Denied(404, NO_PICTURE)


def board_pages(
    shelf: Shelf, boards_in_play: Callable[[], Iterable[Board]], camera: Callable[[], Image] | None = None
) -> Blueprint:
    """Without a `camera`, as on a hub, boards are taught from photos, and no link leads to a table."""
    pages, bench = Blueprint("teach", __name__), Workbench(shelf, boards_in_play)
    pages.register_blueprint(picture_api(bench, camera or _no_camera))
    pages.register_blueprint(layout_api(bench))
    pages.context_processor(lambda: {"has_table": camera is not None, "games": list(GAMES)})
    add_to_menu(pages, "boards", Message("my_boards", "My boards"), "camera", 50)

    @pages.get("/boards")
    def boards() -> ResponseReturnValue:
        taught = {key: board for key, board in shelf.boards().items() if shelf.is_taught(key)}
        return render_template("teach/boards.html", boards=taught, damaged=shelf.damaged())

    @pages.get("/boards/new")
    def new() -> ResponseReturnValue:
        return render_template("teach/teach.html", draft=None, board_id=None)

    @pages.get("/boards/<board_id>/edit")
    def edit(board_id: str) -> ResponseReturnValue:
        draft = bench.draft_of(shelf.get(board_id))
        return render_template("teach/teach.html", draft=draft, board_id=board_id)

    @pages.get("/boards/<board_id>/export")
    def export(board_id: str) -> ResponseReturnValue:
        board = shelf.get(board_id)
        name = "".join(letter if letter.isalnum() else "-" for letter in board.name)
        return download(archive.export_board(board, bench), f"{name}.zip")

    @pages.post("/boards/import")
    @accepts(archive.LIMIT_BYTES)
    def upload() -> ResponseReturnValue:
        file = request.files.get("board")
        if not file or not file.filename:
            raise Denied(400, NO_FILE)
        archive.import_board(file.read(), file.filename, bench, shelf)
        return redirect(url_for(".boards"))

    @pages.post("/boards/<board_id>/delete")
    def delete(board_id: str) -> ResponseReturnValue:
        shelf.delete(board_id)
        return redirect(url_for(".boards"))

    return pages
