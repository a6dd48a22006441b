"""Phone cameras for the tables that a hub hosts, and the teacher's view of them."""

from collections.abc import Callable

from flask import Blueprint, Flask, render_template, url_for
from flask.typing import ResponseReturnValue

from device.cameras.phone import NO_PHONE
from device.classroom.hub.hosting import HostedTable
from device.classroom.hub.hub import Hub
from device.watching.frame_loop import FrameLoop
from device.watching.phone_tables import Load, PhoneTable, PhoneTables
from referee.inputs import Json
from referee.messages import Message
from web.camera.pages import camera_key, phone_pages
from web.common.app import add_to_menu
from web.common.guard import Denied
from web.common.languages import say, translator
from web.play.pictures import NO_PICTURE, table_picture_pages

FILMING = Message("filming", "Filming")
FULL = Message(
    "full", "This computer is full: it cannot watch another camera. Other tables can play by tapping."
)
OVERFULL = Message(
    "overfull", "This computer has too many cameras, so calls come late. Stop one, or close other programs."
)


def add_hosted_cameras(
    app: Flask, hub: Hub, hosted: Callable[[], HostedTable], may_control: Callable[[], bool]
) -> None:
    """Both callables answer for the table that the current request is about."""
    tables = app.extensions["phone_tables"] = PhoneTables()

    def frame_loop() -> FrameLoop:
        own = hosted()
        return tables.equip(own.table, own.table.shelf, own.equipment).frame_loop

    def watched() -> PhoneTable:
        if found := tables.get(hosted().table):
            return found
        raise Denied(404, NO_PICTURE)

    for pages in (phone_pages(frame_loop, may_control), table_picture_pages(watched, may_control)):
        app.register_blueprint(pages, url_prefix="/tables/<table_id>")
    app.register_blueprint(_teacher_pages(hub, tables))


def _teacher_pages(hub: Hub, tables: PhoneTables) -> Blueprint:
    pages = Blueprint("hosted_cameras", __name__)
    add_to_menu(pages, "codes", Message("cameras", "Cameras"), "camera", 16)

    def standing(hosted: HostedTable) -> Message:
        if (found := tables.get(hosted.table)) is None:
            return NO_PHONE
        return found.camera.problem or hosted.table.snapshot.sight.trouble or FILMING

    @pages.get("/cameras")
    def codes() -> ResponseReturnValue:
        hosted = hub.hosted
        in_order = [hosted[table.name] for table in hub.overview.tables if table.name in hosted]
        paths = {each: url_for("phone.film", table_id=each.id, key=camera_key(each.id)) for each in in_order}
        return render_template("camera/tables.html", paths=paths)

    @pages.get("/api/cameras")
    def listing() -> Json:
        load = tables.load
        return {
            "filming": load.filming,
            "room_for": load.room_for,
            "load": (words := _in_words(load)) and say(words),
            "tables": {each.id: standing(each).as_json(translator()) for each in hub.hosted.values()},
        }

    return pages


def _in_words(load: Load) -> Message | None:
    if load.room_for is None:
        return None
    if load.room_for == 0:
        return OVERFULL if load.overloaded else FULL
    values = {"filming": load.filming, "more": load.room_for}
    return Message(
        "room_for", "Cameras filming: %(filming)s. This computer has room for about %(more)s more.", values
    )
