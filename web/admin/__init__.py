"""Looking after the box: the doctor, recording, settings and backups. All of it needs the PIN."""

from flask import Blueprint

from device.care import Care
from web.admin.doctor import doctor_pages
from web.admin.settings import settings_pages


def care_pages(care: Care) -> list[Blueprint]:
    return [doctor_pages(care), settings_pages(care)]
