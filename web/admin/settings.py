"""The settings page, with backup and restore."""

import io
import secrets
import shutil
import tempfile
import threading
from datetime import date
from pathlib import Path

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from device.admin import Admin
from device.doctor.parts import PARTS
from device.storage import backup
from device.storage import journal as journals
from device.storage.journal import Journal
from device.storage.settings import BoxSettings, load_settings, save_settings
from referee.inputs import Json, fold_keys, validate
from referee.messages import Message
from web.common.app import DISK_REFUSES, add_to_menu
from web.common.downloads import download
from web.common.guard import Denied, accepts, json_body
from web.common.languages import say

REPLY_S = 0.3
"""Time for the reply to leave before the server stops."""


def settings_pages(admin: Admin) -> Blueprint:
    pages = Blueprint("settings", __name__, url_prefix="/care")
    add_to_menu(pages, "page", Message("settings", "Settings"), "settings", 70)
    data = admin.box.data
    start_id = secrets.token_hex(4)  # By its change a page knows that the restart is over.

    def require_saved_matches() -> None:
        """A restart would lose whatever the journal holds only in memory."""
        if not admin.box.journal.retry():
            raise Denied(507, DISK_REFUSES)

    def restart(camera_chosen: bool = False) -> Json:
        threading.Timer(REPLY_S, admin.restart, [camera_chosen]).start()
        return {"start": start_id}

    @pages.get("/settings")
    def page() -> ResponseReturnValue:
        return render_template(
            "admin/settings.html",
            settings=load_settings(data),
            parts=PARTS,
            replaced=backup.replaced_copies(data),
            limit_bytes=backup.LIMIT_BYTES,
        )

    @pages.get("/api/status")
    def status() -> Json:
        standing = admin.link.standing if admin.link else None
        return {"start": start_id, "hub": standing and {"code": standing.code, "text": say(standing)}}

    @pages.post("/api/settings")
    def save() -> Json:
        """Changes the keys that are given. Not the port: a busy one would leave the box with no pages."""
        require_saved_matches()
        settings, given = load_settings(data), fold_keys(json_body())
        changed = {**dict(settings), **given, "port": settings.port}
        save_settings(data, validate(BoxSettings, changed))
        return restart("camera" in given)

    @pages.get("/backup.zip")
    def download_backup() -> ResponseReturnValue:
        return _backup_of(data, admin.box.journal, str(date.today()))

    @pages.get("/before-restore/<int:number>.zip")
    def download_replaced(number: int) -> ResponseReturnValue:
        folder = backup.replaced_copies(data).get(number) or abort(404)
        with Journal(folder / journals.FILE_NAME) as journal:
            return _backup_of(folder, journal, f"before-restore-{number}")

    @pages.post("/api/before-restore/<int:number>/delete")
    def delete_replaced(number: int) -> Json:
        if folder := backup.replaced_copies(data).get(number):
            shutil.rmtree(folder)
        return {}

    @pages.post("/api/restore")
    @accepts(backup.LIMIT_BYTES)
    def restore() -> Json:
        require_saved_matches()
        with tempfile.TemporaryFile() as file:
            shutil.copyfileobj(request.stream, file)
            file.seek(0)
            backup.stage_restore(data, file)
        return restart()

    return pages


def _backup_of(folder: Path, journal: Journal, name: str) -> ResponseReturnValue:
    """Made in memory, since a full disk is when a backup is wanted most."""
    archive = io.BytesIO()
    backup.write_backup(folder, journal, archive)
    return download(archive.getvalue(), f"touchline-backup-{name}.zip")
