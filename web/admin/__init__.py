"""Looking after the box: its cameras, the doctor, recording, settings and backups."""

from flask import Blueprint

from device.admin import Admin
from referee.messages import Message
from web.admin.cameras import camera_pages
from web.admin.doctor import doctor_pages
from web.admin.settings import settings_pages
from web.camera.pages import phone_pages
from web.common.app import add_to_menu


def admin_pages(admin: Admin) -> list[Blueprint]:
    phone = phone_pages(lambda: admin.box.frame_loop)
    add_to_menu(phone, "pair", Message("phone_camera", "Phone camera"), "camera", 36)
    return [phone, camera_pages(admin), doctor_pages(admin), settings_pages(admin)]
