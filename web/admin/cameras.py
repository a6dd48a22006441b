"""Choosing a camera by its name and its picture. The choices are part of the settings page."""

import sys
import threading

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue

from device.admin import Admin
from device.cameras.live import BUSY, LiveCamera, NoCamera
from device.cameras.webcam import BY_NAME, find_webcam, glimpse, webcams
from device.storage.settings import load_settings
from referee.inputs import Json
from vision.reports import Image
from web.common.guard import Denied
from web.play.pictures import preview

TURN_LIMIT_S = 10


def camera_pages(admin: Admin) -> Blueprint:
    pages = Blueprint("cameras", __name__, url_prefix="/care")
    frame_loop = admin.box.frame_loop
    one_at_a_time = threading.Lock()  # USB carries few streams, and a driver that hangs keeps its thread.

    def name_in_use() -> str | None:
        camera = frame_loop.camera
        return camera.name if isinstance(camera, LiveCamera) and not camera.problem else None

    def picture_from(spec: str) -> Image:
        webcam = find_webcam(spec)
        if webcam.name == name_in_use() and (seen := frame_loop.latest):
            return seen.frame.pixels
        if not one_at_a_time.acquire(timeout=TURN_LIMIT_S):
            raise NoCamera(BUSY)
        try:
            return glimpse(webcam, load_settings(admin.box.data).mains_hz)
        finally:
            one_at_a_time.release()

    @pages.app_template_global()
    def camera_choices(chosen: str) -> Json:
        listed = webcams()
        names_a_webcam = chosen.isdecimal() or chosen.startswith(BY_NAME)
        unplugged = names_a_webcam and not any(webcam.answers_to(chosen) for webcam in listed)
        return {
            "webcams": listed,
            "in_use": name_in_use(),
            "unplugged": chosen.removeprefix(BY_NAME) if unplugged else None,
            "offer_ribbon": sys.platform == "linux" or chosen == "pi",
        }

    @pages.get("/webcam.jpg")
    def webcam_picture() -> ResponseReturnValue:
        try:
            return Response(preview(picture_from(request.args.get("camera", ""))), mimetype="image/jpeg")
        except NoCamera as failure:
            raise Denied(404, failure.why) from None

    return pages
