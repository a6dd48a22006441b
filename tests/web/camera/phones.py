"""Chromium as a phone, and a box that waits for one."""

import json
import re
import shutil
import ssl
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPSConnection
from urllib.parse import urlsplit

from device.box import Box
from device.cameras.phone import PhoneCamera
from device.storage.access import Access
from device.storage.boards.shelf import Shelf
from device.storage.match_setup import MatchSetup
from device.storage.settings import BoxSettings
from tests.device.cameras.handsets import body_of
from tests.web.camera.films import START
from tests.web.conftest import FLAGS
from tests.web.screens import address, unlock
from touchline.box import announcing, running_box
from vision.pictures import encode_jpeg

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
FILM_FPS = 30
"""The rate at which Chromium plays Motion JPEG."""


@dataclass
class PhoneBox:
    box: Box
    port: int
    pin: str

    def pairing_page(self, screen, **options):
        page = screen(address(self.port, "/unlock?next=/camera/pair"), **options)
        unlock(page, self.pin)
        return page


@contextmanager
def phone_box(data, game, camera=None, port=0):
    """A box as `touchline run --camera phone` makes it, with a match kicked off."""
    with (
        running_box(data, Shelf(), lambda _: camera or PhoneCamera()) as box,
        announcing(box, BoxSettings(), "127.0.0.1", port, restart=lambda _: None) as port,
    ):
        box.table.new_match(MatchSetup(board=game))
        box.table.tap(START)
        yield PhoneBox(box, port, Access(data).pin)


def write_film(path, frames):
    with path.open("wb") as file:
        for frame in frames:
            file.write(encode_jpeg(frame.pixels, 92))
    return path


def flags_to_film(film):
    """With these, Chromium's camera plays a Motion JPEG film, over and over."""
    fake = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    return [*FLAGS, *fake, f"--use-file-for-fake-video-capture={film}"]


def qr_link(pairing_page):
    return re.search(r"http://\S+key=\w+", pairing_page.locator(".qr").first.get_attribute("alt"))[0]


def pass_the_warning(page):
    """From the page that the QR code opens, through the browser's real warning."""
    page.locator("#go-on").click()
    page.locator("#details-button").click()
    page.locator("#proceed-link").click()
    page.wait_for_function("() => window.translations && document.readyState === 'complete'")
    assert page.url.startswith("https://touchline.local:")


class PostingPhone:
    """Talks to a server of ours as the page does, from a loopback address of the caller's choice."""

    def __init__(self, port, certificate, link, source="127.0.0.1"):
        parts = urlsplit(link)
        self._path, self._query = parts.path, parts.query
        context = ssl.create_default_context(cafile=certificate)
        context.verify_flags = ssl.VERIFY_DEFAULT
        self._connection = HTTPSConnection(
            "localhost", port, timeout=60, source_address=(source, 0), context=context
        )
        self._headers = {"Origin": f"https://localhost:{port}"}
        self._stream = ""

    def ask(self, name, body=None):
        """The status, and the reply if it is JSON."""
        url = f"{self._path}{name}?{self._query}&stream={self._stream}"
        self._connection.request("GET" if body is None else "POST", url, body, self._headers)
        with self._connection.getresponse() as response:
            data = response.read()
        return response.status, json.loads(data) if "json" in response.headers["Content-Type"] else None

    def begin(self, codec="h264"):
        status, answer = self.ask("/api/begin", json.dumps({"phone": "posting", "codec": codec}))
        assert status == 200, answer
        self._stream = answer["stream"]

    def post(self, packets, sent_s=None):
        status, answer = self.ask("/api/frames", body_of(packets, sent_s))
        assert status == 200, answer
        return answer

    def close(self):
        self._connection.close()
