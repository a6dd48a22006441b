"""The pages that list, teach, export and import boards. All of them need the PIN."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from device.box import Box
from device.storage.boards import archive
from device.storage.boards.workbench import Workbench
from referee.games import GAMES
from referee.messages import Message
from web.common.app import add_to_menu
from web.common.downloads import download
from web.common.guard import Denied, accepts
from web.teach.api import teach_api

NO_FILE = Message("no_board_file", "Choose a board's ZIP file first.")


def teach_pages(box: Box) -> Blueprint:
    pages, bench = Blueprint("teach", __name__), Workbench(box.shelf)
    pages.register_blueprint(teach_api(box, bench))
    add_to_menu(pages, "boards", Message("my_boards", "My boards"), "camera", 50)

    @pages.get("/boards")
    def boards() -> ResponseReturnValue:
        taught = {key: board for key, board in box.shelf.boards().items() if box.shelf.is_taught(key)}
        return render_template("teach/boards.html", boards=taught)

    @pages.get("/boards/new")
    def new() -> ResponseReturnValue:
        return render_template("teach/teach.html", games=list(GAMES), draft=None, board_id=None)

    @pages.get("/boards/<board_id>/edit")
    def edit(board_id: str) -> ResponseReturnValue:
        draft = bench.draft_of(box.shelf.get(board_id))
        return render_template("teach/teach.html", games=list(GAMES), draft=draft, board_id=board_id)

    @pages.get("/boards/<board_id>/export")
    def export(board_id: str) -> ResponseReturnValue:
        board = box.shelf.get(board_id)
        name = "".join(letter if letter.isalnum() else "-" for letter in board.name)
        return download(archive.export_board(board, bench), f"{name}.zip")

    @pages.post("/boards/import")
    @accepts(archive.LIMIT_BYTES)
    def upload() -> ResponseReturnValue:
        file = request.files.get("board")
        if not file or not file.filename:
            raise Denied(400, NO_FILE)
        archive.import_board(file.read(), file.filename, bench)
        return redirect(url_for(".boards"))

    @pages.post("/boards/<board_id>/delete")
    def delete(board_id: str) -> ResponseReturnValue:
        box.shelf.delete(board_id)
        return redirect(url_for(".boards"))

    return pages
