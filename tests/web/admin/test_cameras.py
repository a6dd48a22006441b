import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from device.admin import Admin
from device.cameras import open_camera, webcam
from device.gpio import Panel
from device.storage.boards.shelf import Shelf
from device.storage.settings import BoxSettings, Pins, load_settings, save_settings
from device.watching.recorder.recorder import Recorder
from tests.device.cameras.fake_webcams import Ports
from tests.device.gpio.bench import mock_factory, until
from tests.web.screens import FixedKeys, address, assert_accessible, unlock
from touchline.box import running_box
from web.admin import admin_pages
from web.app import create_app
from web.common.server import serve


@pytest.fixture
def ports(monkeypatch, tmp_path):
    ports = Ports()
    monkeypatch.setattr(webcam, "enumerate_cameras", ports.list)
    monkeypatch.setattr(webcam, "DEVICES", tmp_path)
    monkeypatch.setattr(cv2, "VideoCapture", ports.capture)
    for number, name in enumerate(["Integrated Camera", "HD Pro <b>Webcam</b> C920", "Document Camera"]):
        ports.plug(number, name, pixels=np.full((90, 160, 3), (60, 60 + 60 * number, 40), np.uint8))
    ports.busy.add(2)
    return ports


@pytest.fixture
def port(ports, tmp_path):
    with (
        running_box(tmp_path, Shelf(), lambda _: open_camera("1", BoxSettings())) as box,
        Panel(box.table, Pins(), None, mock_factory()) as panel,
    ):
        app = create_app(box, FixedKeys())
        for pages in admin_pages(
            Admin(box, panel, Recorder(box.data, box.table, box.frame_loop), lambda _: None)
        ):
            app.register_blueprint(pages)
        until(lambda: box.frame_loop.latest)
        with serve(app, "127.0.0.1", 0) as port:
            yield port


def test_a_webcam_is_chosen_by_name_and_picture_and_none_is_opened_unasked(ports, port, screen, tmp_path):
    save_settings(tmp_path, BoxSettings(camera="webcam:left at home"))
    page = screen(f"{address(port)}/care/settings")
    unlock(page, FixedKeys.pin)
    choices = page.locator(".webcams .choice")
    expect(choices).to_have_text(
        [
            "HD Pro <b>Webcam</b> C920 In use",
            "Document Camera",
            "Integrated Camera",
            "left at home Not connected",
        ],
        use_inner_text=True,
    )
    assert ports.opened == [1]
    page.get_by_role("button", name="Show what each camera sees").click()
    expect(page.locator(".webcams img:visible")).to_have_count(2)
    expect(choices.nth(1)).to_contain_text("No picture")
    assert ports.opened == [1, 2, 0]
    assert_accessible(page)
    choices.nth(2).click()
    page.locator("#camera").get_by_role("button", name="Save").click()
    until(lambda: load_settings(tmp_path).camera == "webcam:integrated camera")
