"""Chromium as the phone, over HTTPS and under a name that is not localhost."""

import base64
import re
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path

import pytest
from playwright.sync_api import expect

from device.cameras import phone
from tests.device.gpio.bench import until
from tests.touchline.boxes import run_box
from tests.web.camera.films import refereed_directly, rulings, scripted
from tests.web.camera.phones import CHROMIUM, flags_to_film, pass_the_warning, phone_box, qr_link, write_film
from tests.web.screens import PHONE, address, assert_accessible, press, unlock
from touchline.simulator.conditions import Conditions
from vision.pictures import encode_jpeg

WHOLE_BOARD = "The camera sees the whole board."
TURN_UPRIGHT = """document.querySelector("video").srcObject.getTracks()[0]
    .applyConstraints({ width: 320, height: 432 })"""
HIDE = """hidden => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture(scope="module")
def browser(browser, tmp_path_factory):
    """Its camera shows a board at rest, in a small picture to save time."""
    frames = islice(scripted("billon", 0, Conditions(size_px=(768, 432))).frames(), 5)
    film = write_film(tmp_path_factory.mktemp("film") / "board.mjpeg", frames)
    launcher = browser.browser_type
    filming = launcher.launch(executable_path=CHROMIUM, args=flags_to_film(film))
    yield filming
    filming.close()


def open_phone(screen, link, script=""):
    page = screen(link, size=PHONE)
    page.add_init_script(script)
    pass_the_warning(page)
    return page


class SteppedPhone:
    """Shows the page a frame, and waits until the referee has seen it, if the page sent it."""

    def __init__(self, screen, site, without_h264=False):
        script = "delete window.VideoEncoder;" * without_h264
        script += Path(__file__).with_name("stepped-camera.js").read_text("utf-8")
        self.page = open_phone(screen, qr_link(pairing := site.pairing_page(screen)), f"{{{script}}}")
        pairing.close()
        self.seen, self.t = [], 0
        site.box.frame_loop.follow(lambda seen: self.seen.append(seen.view))
        press(self.page, "Start the camera")
        self.page.wait_for_function("() => window.isFilming")

    def show(self, pixels, after_s):
        self.t += after_s
        jpeg = base64.b64encode(encode_jpeg(pixels, 92)).decode()
        encoded = self.page.evaluate("([jpeg, ms]) => show(jpeg, ms)", [jpeg, 1000 * self.t])
        until(lambda: len(self.seen) >= encoded)

    def aim(self, pixels):
        for _ in range(2000):
            self.show(pixels, 0.07)
            if self.seen[-1]:
                return
        raise AssertionError("The board was not found.")


@pytest.mark.parametrize(("game", "play_s", "without_h264"), [("billon", 4, False), ("striker", 3, True)])
def test_a_film_through_the_phone_gets_the_rulings_that_it_gets_directly(
    screen, tmp_path, monkeypatch, game, play_s, without_h264
):
    monkeypatch.setattr(phone, "MOST_WAIT_S", 600)
    frames = list(scripted(game, play_s, Conditions(size_px=(960, 544)), lead_in_s=0.4).frames())
    expected = rulings(refereed_directly(game, frames))
    assert len(expected) >= 2
    with phone_box(tmp_path, game) as site:
        stepped = SteppedPhone(screen, site, without_h264)
        stepped.aim(frames[0].pixels)
        sent_before = len(stepped.seen)
        for frame in frames:
            stepped.show(frame.pixels, 1 / 30)
        until(lambda: len(rulings(site.box.table.watched[1])) >= len(expected))
        assert rulings(site.box.table.watched[1]) == expected
        assert without_h264 or len(stepped.seen) - sent_before < 0.8 * len(frames)


def test_a_phone_pairs_and_films_on_through_a_reload_a_turn_lost_wifi_a_lock_and_a_rival(screen, tmp_path):
    with phone_box(tmp_path, "billon") as site:
        frame_loop, tablet = site.box.frame_loop, site.pairing_page(screen)
        first = open_phone(screen, qr_link(tablet))
        press(first, "Start the camera")
        for page in (first, tablet):
            expect(page.locator("#advice")).to_contain_text(WHOLE_BOARD)
        assert_accessible(first)

        times = []
        frame_loop.follow(lambda seen: times.append(seen.frame.t))
        first.reload()
        expect(first.locator("#advice")).to_contain_text(WHOLE_BOARD)

        first.evaluate(TURN_UPRIGHT)
        expect(first.locator("#toast")).to_contain_text("The phone was turned.")
        until(lambda: (seen := frame_loop.latest) and seen.frame.pixels.shape[:2] == (432, 320))

        first.context.set_offline(True)
        until(lambda: site.box.table.snapshot.sight.trouble == phone.SILENT)
        expect(first.locator("#advice")).to_contain_text("Touchline does not answer.")
        first.context.set_offline(False)
        until(lambda: site.box.table.snapshot.sight.camera == "watching")

        first.evaluate(HIDE, True)
        until(lambda: site.box.table.snapshot.sight.trouble == phone.ASLEEP)
        first.evaluate(HIDE, False)
        expect(tablet.locator("#advice")).to_contain_text(WHOLE_BOARD)

        second = open_phone(screen, qr_link(tablet))
        press(second, "Start the camera")
        expect(second.locator("#advice")).to_have_text("Another phone is the camera now.")
        press(second, "Use this phone instead")
        expect(first.locator("#advice")).to_have_text("Another phone is the camera now.")
        expect(second.locator("#advice")).to_contain_text(WHOLE_BOARD)
        press(second, "Stop the camera")
        until(lambda: site.box.table.snapshot.sight.camera == "none")
        assert len(times) > 2 and times == sorted(set(times))


def test_a_box_without_a_camera_offers_a_phone_and_suspects_a_firewall_if_none_comes(screen, tmp_path):
    with run_box(tmp_path, "--camera", "none") as box:
        page = screen(address(box.port, "/"))
        page.get_by_role("link", name="Use a phone as the camera").click()
        unlock(page, box.pin)
        page.wait_for_url("**/camera/pair")
        press(page, "Use a phone as the camera")
        expect(page.locator("#advice")).to_contain_text(re.compile("Waiting for the phone|No phone has got"))
        page.clock.set_system_time(datetime.now() + timedelta(minutes=1))
        expect(page.locator("#advice")).to_contain_text("No phone has got through.")
        expect(page.get_by_text("Allow an app through Windows Firewall")).to_be_visible()
        assert_accessible(page)
