"""The doctor's page, and recording a wrong call."""

from flask import Blueprint, abort, render_template, send_file
from flask.typing import ResponseReturnValue

from device.admin import Admin
from device.doctor.machine import check_machine
from device.doctor.parts import check_parts
from device.doctor.sight import check_sight
from device.gpio.buttons import BUTTONS
from device.watching.recorder.recorder import LIMIT_S
from device.watching.recorder.recording import NO_FRAMES
from referee.inputs import InputError, Json
from referee.messages import Message
from web.common.app import add_to_menu
from web.common.languages import translator

TRY_BUTTONS_S = 10


def doctor_pages(admin: Admin) -> Blueprint:
    pages = Blueprint("doctor", __name__, url_prefix="/care")
    add_to_menu(pages, "page", Message("check_the_box", "Check the box"), "health", 60)
    panel, recorder = admin.panel, admin.recorder

    @pages.get("/doctor")
    def page() -> ResponseReturnValue:
        return render_template("admin/doctor.html", minutes=LIMIT_S // 60)

    @pages.get("/api/checks")
    def checks() -> Json:
        findings = [*check_sight(admin.box.frame_loop), *check_machine(admin.box.data)]
        return {"findings": [finding.as_json(translator()) for finding in findings]}

    @pages.get("/api/bench")
    def bench() -> Json:
        """What changes while the page is open, and is quick to tell."""
        running_s, problem = recorder.running_s, recorder.problem
        return {
            "parts": [finding.as_json(translator()) for finding in check_parts(panel)],
            "recording": {
                "running_s": running_s,
                "saved": running_s is None and recorder.archive.exists(),
                "problem": problem and problem.cause.say(translator()),
            },
        }

    @pages.post("/api/try/<part>")
    def try_part(part: str) -> Json:
        if part not in panel.pins.fitted():
            abort(404)
        if part in BUTTONS:
            panel.presses[part] = 0
            panel.try_buttons(TRY_BUTTONS_S)
        else:
            panel.try_out(part)
        return {"for_s": TRY_BUTTONS_S}

    @pages.post("/api/recording/<any(start, stop, delete):verb>")
    def record(verb: str) -> Json:
        if verb == "start" and admin.box.frame_loop.latest is None:
            raise InputError(NO_FRAMES)
        {"start": recorder.start, "stop": recorder.stop, "delete": recorder.delete}[verb]()
        return bench()

    @pages.get("/recording.zip")
    def recording() -> ResponseReturnValue:
        if not recorder.archive.exists():
            abort(404)
        return send_file(
            recorder.archive.absolute(), as_attachment=True, download_name="touchline-recording.zip"
        )

    return pages
