"""The commands as processes, the way a laptop's user runs them. Any system can run this; wine.sh does."""

import html
import json
import re
import shutil
import subprocess
import sysconfig
import time
from contextlib import closing
from itertools import count
from urllib.parse import urlsplit

import pypdfium2
import pytest

from tests.device.cameras.handsets import Handset
from tests.device.cameras.played import FPS, roll_and_flick, write_film
from tests.device.gpio.bench import until
from tests.device.tables import START
from tests.platforms.client import PATIENCE_S
from tests.platforms.processes import serving
from tests.web.camera.phones import PostingPhone

INSTALLED = shutil.which("touchline", path=sysconfig.get_path("scripts"))


def touchline(*arguments):
    command = [INSTALLED, *map(str, arguments)]
    return subprocess.run(command, input="", capture_output=True, text=True, errors="replace", check=False)


def film_a_roll_and_a_flick(server, data, page_with_the_code):
    """As a phone would: by the QR code's link, over HTTPS, in H.264."""
    link = urlsplit(re.search(r"http://\S+key=\w+", server.fetch(page_with_the_code).decode())[0])
    warning = server.fetch(f"{link.path}?{link.query}").decode()
    secure = html.unescape(re.search(r'https://[^"]+key=[^"]+', warning)[0])
    frames, handset, began_at = roll_and_flick(), Handset(), time.monotonic()
    times_s = (number / FPS for number in count())
    with closing(PostingPhone(urlsplit(secure).port, data / "certificate.pem", secure)) as phone:

        def send(frame):
            time.sleep(max(began_at + (captured_s := next(times_s)) - time.monotonic(), 0))
            phone.post([handset.packet(frame.pixels, captured_s)])

        phone.begin()
        while not (phone.ask("/api/status")[1]["sight"] or {}).get("outline_px"):
            assert time.monotonic() - began_at < PATIENCE_S, "the board is never found"
            for _ in range(FPS):
                send(frames[0])
        for frame in [*frames, *frames[-1:] * FPS]:
            send(frame)


def test_a_box_plays_locks_its_folder_restarts_restores_and_outlives_being_killed(tmp_path):
    data = tmp_path / "données 試合"
    with serving("run", "--data", data) as box:
        box.tap(START)
        for path in ("/", "/setup", "/history", "/kit", "/care/settings", "/care/doctor", "/care/api/checks"):
            assert box.fetch(path)
        assert "in use by another Touchline" in touchline("run", "--data", data, "--port", "0").stderr
        backup = box.fetch("/care/backup.zip")
        box.tap({"do": "correct", "score": {"home": 3, "away": 0}})
        box.restart_by("/care/api/restore", backup)
        assert box.state()["state"]["score"]["home"] == 0
        box.restart_by("/care/api/settings", {"mains_hz": 60})
        box.tap({"do": "correct", "score": {"home": 2, "away": 0}})
    with serving("run", "--data", data) as box:
        assert box.state()["state"]["score"]["home"] == 2


def test_a_film_is_refereed_and_recorded(tmp_path):
    film = write_film(tmp_path / "film.avi", roll_and_flick()).rename(tmp_path / "試合.avi")
    watched = touchline("watch", film, "--board", "billon", "--json")
    rulings = [json.loads(line) for line in watched.stdout.splitlines()]
    assert [ruling["action"]["do"] for ruling in rulings] == ["start", "roll", "flick"], watched.stderr
    recorded = touchline(
        "record", tmp_path / "記録", "--board", "billon", "--camera", film, "--data", tmp_path
    )
    assert recorded.returncode == 0 and (tmp_path / "記録/film.avi").exists(), recorded.stderr


@pytest.mark.parametrize("game", ["billon", "striker"])
def test_the_demo_referees(game):
    with serving("demo", "--game", game) as box:
        until(lambda: (box.state()["last"] or {}).get("source") == "camera", PATIENCE_S)
        assert box.fetch("/api/camera.jpg").startswith(b"\xff\xd8")


def test_a_box_referees_through_a_phone(tmp_path):
    with serving("run", "--camera", "phone", "--data", tmp_path) as box:
        box.tap(START)
        film_a_roll_and_a_flick(box, tmp_path, "/camera/pair")
        until(lambda: box.state()["last"]["action"]["do"] == "flick")


def test_a_hub_with_no_broker_referees_a_table_through_a_phone(tmp_path):
    with serving("hub", "--data", tmp_path) as hub:
        hub.submit("/add", count=1)
        table = re.search(r"/tables/\w+", hub.fetch("/cameras").decode())[0]
        hub.ask(f"{table}/api/tap", {"action": START, "version": hub.ask(f"{table}/api/state")["version"]})
        film_a_roll_and_a_flick(hub, tmp_path, "/cameras")
        until(lambda: hub.ask(f"{table}/api/state")["last"]["action"]["do"] == "flick")


def test_the_kit_is_made_in_japanese(tmp_path):
    made = touchline("kit", "billon", "--lang", "ja", "--out", tmp_path / "印刷")
    assert made.returncode == 0, made.stderr
    with closing(pypdfium2.PdfDocument((tmp_path / "印刷/billon-a4-ja.pdf").read_bytes())) as kit:
        assert any("ゴール" in page.get_textpage().get_text_bounded() for page in kit)


def test_the_doctor_finds_no_pins_and_a_sound_disk(tmp_path):
    examined = touchline("doctor", "--json", "--data", tmp_path)
    found = {line["check"]: line["verdict"] for line in map(json.loads, examined.stdout.splitlines())}
    assert (found.get("pins"), found.get("disk")) == ("untested", "good"), examined.stderr
