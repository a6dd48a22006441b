"""The pages, their sounds and their QR codes in WebKit and Firefox, and a tablet that sleeps.

Run it through isolated.sh. It needs selenium, geckodriver on the path, and Debian's webkit2gtk-driver,
gstreamer1.0-plugins-good, firefox-esr, xvfb, pulseaudio and pulseaudio-utils.
"""

import base64
import os
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
import pypdfium2
import pytest
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.device.gpio.bench import until
from tests.device.tables import START
from tests.platforms.processes import serving

ADDRESS = "192.168.77.1"
"""Unlike localhost it is no secure context, just as a real box is not."""
PATIENCE_S = 60
RATE_HZ = 16_000
WHISTLE_HZ = 2700
ASLEEP_S = 12
"""Longer than a page waits for a silent stream."""


@pytest.fixture(scope="session")
def desktop(ip, background, tmp_path_factory):
    """A screen, and a loudspeaker that can be recorded."""
    ip(f"address add {ADDRESS}/32 dev lo")
    home = tmp_path_factory.mktemp("desktop")
    screen = background("Xvfb", "-displayfd", 1, "-nolisten", "unix", stdout=subprocess.PIPE, text=True)
    environment = os.environ | {
        "HOME": str(home),
        "XDG_RUNTIME_DIR": str(home),
        "DISPLAY": f":{screen.stdout.readline().strip()}",
        "PULSE_SERVER": f"unix:{home}/sound",
    }
    modules = ["module-null-sink", f"module-native-protocol-unix auth-anonymous=1 socket={home}/sound"]
    background("pulseaudio", "-n", "--exit-idle-time=-1", *(f"--load={m}" for m in modules), env=environment)
    until((home / "sound").exists, PATIENCE_S)
    return environment


@pytest.fixture(scope="module", params=["webkit", "firefox"])
def driver(request, desktop):
    # In a session of its own, all of a browser can be put to sleep.
    apart = {"env": desktop, "popen_kw": {"start_new_session": True}}
    if request.param == "webkit":
        options = webdriver.WebKitGTKOptions()
        options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
        options.add_argument("--automation")
        service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), **apart)
        driver = webdriver.WebKitGTK(options=options, service=service)
    else:
        options = webdriver.FirefoxOptions()
        options.binary_location = shutil.which("firefox-esr")
        options.accept_insecure_certs = True
        for preference in ("media.navigator.streams.fake", "media.navigator.permission.disabled"):
            options.set_preference(preference, True)
        driver = webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver"), **apart))
    driver.set_window_size(1024, 900)
    yield driver
    driver.quit()


def eventually(driver, condition):
    return WebDriverWait(driver, PATIENCE_S, ignored_exceptions=[WebDriverException]).until(
        lambda _: condition()
    )


def find(driver, selector):
    return driver.find_element(By.CSS_SELECTOR, selector)


def tap(driver, selector):
    eventually(driver, lambda: find(driver, selector).is_enabled() and find(driver, selector).click() is None)


def unlock(driver, box, path="/"):
    driver.get(f"{box.url}/unlock?next={path}")
    find(driver, "input[name=pin]").send_keys(box.pin, Keys.ENTER)
    eventually(driver, lambda: "/unlock" not in driver.current_url)


def expect_score(driver, score):
    eventually(driver, lambda: "".join(find(driver, ".goals").text.split()) == score)


def correct(box, home):
    box.tap({"do": "correct", "score": {"home": home, "away": 0}})


@contextmanager
def listening(desktop, path):
    """Gives a function that tells whether a whistle has come from the loudspeaker."""

    def whistled():
        samples = np.frombuffer(path.read_bytes(), np.uint8).astype(float) - 128
        window = RATE_HZ // 10
        spectra = np.abs(np.fft.rfft(samples[: len(samples) // window * window].reshape(-1, window)))
        return any(peak.max() > window and abs(10 * peak.argmax() - WHISTLE_HZ) < 200 for peak in spectra)

    command = ["parec", "--format=u8", "--channels=1", f"--rate={RATE_HZ}", "--latency-msec=100"]
    with path.open("wb") as file, subprocess.Popen(command, stdout=file, env=desktop) as recorder:
        try:
            until(lambda: path.stat().st_size, PATIENCE_S)
            yield whistled
        finally:
            recorder.kill()


def scan(pixels):
    return cv2.QRCodeDetectorAruco().detectAndDecode(pixels)[0]


@pytest.fixture
def box(desktop, tmp_path):
    with serving("run", "--camera", "none", "--data", tmp_path, host=ADDRESS) as box:
        yield box


@pytest.mark.parametrize("game", ["billon", "striker"])
def test_a_match_is_set_up_and_kicked_off_by_taps_and_the_whistle_is_heard(
    driver, desktop, box, tmp_path, game
):
    unlock(driver, box, "/setup")
    assert not driver.execute_script("return isSecureContext")
    tap(driver, f"label:has(input[name=board][value={game}])")
    tap(driver, "form button.primary")
    expect_score(driver, "0–0")
    with listening(desktop, tmp_path / "sound.raw") as whistled:
        assert not whistled()
        tap(driver, "#pad button")
        until(lambda: box.state()["state"]["awaiting"] != "start", PATIENCE_S)
        assert box.ask("/api/board")["board"]["game"] == game
        until(whistled, 30)
    correct(box, 2)
    expect_score(driver, "2–0")
    driver.save_screenshot(str(tmp_path / "scoreboard.png"))
    tap(driver, "#undo")
    expect_score(driver, "0–0")


def test_every_page_of_the_menu_loads_its_scripts_and_fits(driver, box):
    unlock(driver, box)
    links = driver.execute_script("return [...document.querySelectorAll('dialog a[href]')].map(a => a.href)")
    pages = {link for link in links if "?" not in link}
    assert len(pages) >= 5
    for page in sorted(pages):
        driver.get(page)
        # Importing a module again fails as it did the first time.
        faults = driver.execute_async_script("""
            const scripts = [...document.querySelectorAll("script[type=module][src]")];
            Promise.all(scripts.map(({ src }) => import(src).then(() => "", (error) => `${src}: ${error}`)))
              .then((faults) => arguments[0](faults.filter(Boolean)));
        """)
        assert not faults, page
        assert driver.execute_script("return document.documentElement.scrollWidth <= innerWidth"), page


def test_a_tablet_that_sleeps_through_a_restart_catches_up_plays_on_and_is_heard(
    driver, desktop, box, tmp_path
):
    box.tap(START)
    unlock(driver, box)
    expect_score(driver, "0–0")
    tap(driver, "#score")
    os.killpg(driver.service.process.pid, signal.SIGSTOP)
    try:
        correct(box, 1)
        box.restart_by("/care/api/settings", {"mains_hz": 60})
        correct(box, 3)
        time.sleep(ASLEEP_S)
    finally:
        os.killpg(driver.service.process.pid, signal.SIGCONT)
    expect_score(driver, "3–0")
    eventually(driver, lambda: not find(driver, "#offline").is_displayed())
    tap(driver, "#undo")
    expect_score(driver, "1–0")
    with listening(desktop, tmp_path / "sound.raw") as whistled:
        box.tap({"do": "time_up"})
        until(whistled, 30)


def test_a_tables_printed_code_leads_to_that_table(driver, desktop, tmp_path):
    with serving("hub", "--data", tmp_path, host=ADDRESS) as hub:
        unlock(driver, hub, "/add")
        tap(driver, "form[action='/add'] button.primary")
        eventually(driver, lambda: find(driver, ".codes .qr").get_property("complete"))
        if driver.name == "firefox":
            sheet = pypdfium2.PdfDocument(base64.b64decode(driver.print_page()))[0].render(2).to_numpy()
        else:  # WebKit's driver cannot print.
            driver.execute_script("document.querySelector('.codes .qr').scrollIntoView({ block: 'center' })")
            driver.save_screenshot(str(tmp_path / "screen.png"))
            sheet = cv2.resize(cv2.imread(str(tmp_path / "screen.png")), None, fx=2, fy=2)
        link = scan(sheet)
        assert link.startswith(f"{hub.url}/join/")
        driver.delete_all_cookies()
        driver.get(link)
        eventually(driver, lambda: find(driver, "#pad button").is_displayed())
        assert "/tables/" in driver.current_url


def test_firefox_films_as_a_phone(driver, desktop, tmp_path):
    if driver.name != "firefox":
        pytest.skip("only Firefox is given a fake camera here")
    with serving("run", "--camera", "phone", "--data", tmp_path, host=ADDRESS) as box:
        unlock(driver, box, "/camera")
        tap(driver, "#go-on")
        eventually(
            driver,
            lambda: driver.execute_script("return isSecureContext && document.readyState") == "complete",
        )
        tap(driver, "#start")
        assert until(lambda: box.ask("/camera/api/status")["sight"], PATIENCE_S)["outline_px"] is None
        tap(driver, "#stop")
        until(lambda: box.state()["camera"]["status"] == "none", PATIENCE_S)
