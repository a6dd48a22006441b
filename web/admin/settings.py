"""The settings page, with backup and restore."""

import secrets
import shutil
import tempfile
import threading
from datetime import date

from flask import Blueprint, render_template, request, send_file
from flask.typing import ResponseReturnValue

from device.admin import Admin
from device.cameras.usb import usb_camera_numbers
from device.doctor.parts import PARTS
from device.storage import backup
from device.storage.settings import Settings, load_settings, save_settings
from referee.inputs import Json, fold_keys, validate
from referee.messages import Message
from web.common.app import add_to_menu
from web.common.guard import accepts, json_body
from web.common.languages import say

REPLY_S = 0.3
"""Time for the reply to leave before the server stops."""


def settings_pages(admin: Admin) -> Blueprint:
    pages = Blueprint("settings", __name__, url_prefix="/care")
    add_to_menu(pages, "page", Message("settings", "Settings"), "settings", 70)
    data = admin.box.data
    start_id = secrets.token_hex(4)  # By its change a page knows that the restart is over.

    def restart() -> Json:
        threading.Timer(REPLY_S, admin.restart).start()
        return {"start": start_id}

    @pages.get("/settings")
    def page() -> ResponseReturnValue:
        settings = load_settings(data)
        chosen = [int(settings.camera)] if settings.camera.isdecimal() else []
        return render_template(
            "admin/settings.html",
            settings=settings,
            usb_cameras=sorted({*usb_camera_numbers(), *chosen}),
            parts=PARTS,
            limit_bytes=backup.LIMIT_BYTES,
        )

    @pages.get("/api/status")
    def status() -> Json:
        standing = admin.link.standing if admin.link else None
        return {"start": start_id, "hub": standing and {"code": standing.code, "text": say(standing)}}

    @pages.post("/api/settings")
    def save() -> Json:
        """Changes the keys that are given. Not the port: a busy one would leave the box with no pages."""
        settings = load_settings(data)
        changed = {**dict(settings), **fold_keys(json_body()), "port": settings.port}
        save_settings(data, validate(Settings, changed))
        return restart()

    @pages.get("/backup.zip")
    def download_backup() -> ResponseReturnValue:
        file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
        backup.write_backup(data, admin.box.journal, file)
        file.seek(0)
        return send_file(file, as_attachment=True, download_name=f"touchline-backup-{date.today()}.zip")

    @pages.post("/api/restore")
    @accepts(backup.LIMIT_BYTES)
    def restore() -> Json:
        with tempfile.TemporaryFile() as file:
            shutil.copyfileobj(request.stream, file)
            file.seek(0)
            backup.stage_restore(data, file)
        return restart()

    return pages
