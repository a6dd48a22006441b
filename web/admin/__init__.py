"""Looking after the box: the doctor, recording, settings and backups. All of it needs the PIN."""

from flask import Blueprint

from device.admin import Admin
from web.admin.cameras import camera_pages
from web.admin.doctor import doctor_pages
from web.admin.settings import settings_pages


def admin_pages(admin: Admin) -> list[Blueprint]:
    return [camera_pages(admin), doctor_pages(admin), settings_pages(admin)]
