import http.client
import io
import zipfile
from contextlib import closing

import pytest
from playwright.sync_api import expect

from device.admin import Admin
from device.classroom.member.link import LOOKING
from device.gpio import Panel
from device.storage.boards.shelf import Shelf
from device.storage.settings import Pins, load_settings
from device.watching.recorder.recorder import Recorder
from tests.device.gpio.bench import heard, mock_factory, press, until
from tests.device.storage.disks import read_only
from tests.device.tables import START
from tests.touchline.boxes import run_box
from tests.web.screens import FixedKeys, address, assert_accessible, client_of, unlock
from touchline.box import running_box
from touchline.mosquitto import Mosquitto
from web.admin import admin_pages
from web.app import create_app
from web.common.server import serve

PIN = FixedKeys().pin


@pytest.fixture
def factory():
    return mock_factory()


@pytest.fixture
def admin(tmp_path, factory):
    with (
        running_box(tmp_path, Shelf(), lambda _: None) as box,
        Panel(box.table, Pins(), None, factory) as panel,
    ):
        yield Admin(box, panel, Recorder(box.data, box.table, box.frame_loop), restart=lambda _: None)


@pytest.fixture
def app(admin):
    app = create_app(admin.box, FixedKeys())
    for pages in admin_pages(admin):
        app.register_blueprint(pages)
    return app


def test_all_of_it_needs_the_pin(app):
    rules = [rule for rule in app.url_map.iter_rules() if rule.rule.startswith("/care")]
    assert len(rules) > 10
    for rule in rules:
        _, path = rule.build(dict.fromkeys(rule.arguments, 1) | {"verb": "start"}, append_unknown=False)
        assert (
            client_of(app).open(path, method="POST" if "POST" in rule.methods else "GET").status_code == 401
        )


def test_saving_changes_only_what_is_given_and_never_the_port(app, tmp_path):
    client = client_of(app, PIN)
    for change in ({"pins": {"buzzer": "none"}}, {"mains_hz": "60", "Port": 81}):
        assert client.post("/care/api/settings", json=change).status_code == 200
    settings = load_settings(tmp_path)
    assert (settings.pins.buzzer, settings.mains_hz, settings.port) == (None, 60, 8080)


@pytest.mark.parametrize(
    ("path", "body", "said"),
    [
        ("/care/api/settings", {"json": {"mains_hz": 5}}, "mains_hz"),
        ("/care/api/restore", {"data": io.BytesIO(bytes(100_000))}, "pas une sauvegarde"),
        ("/care/api/recording/start", {"json": {}}, "Rien n’a été enregistré"),
    ],
)
def test_what_cannot_be_done_is_said_in_the_readers_language(app, path, body, said):
    reply = client_of(app, PIN).post(f"{path}?lang=fr", **body)
    assert reply.status_code == 400 and said in reply.json["error"]["text"]


def test_the_doctors_page_tries_each_part(app, admin, factory, screen):
    with serve(app, "127.0.0.1", 0) as port:
        page = screen(address(port, "/care/doctor"))
        unlock(page, PIN)
        expect(page.locator("[data-check=camera]")).to_contain_text("switched off")
        page.click("#try-buzzer")
        until(lambda: heard(factory.pin(12)) == ["goal"])
        page.click("#no-buzzer")
        expect(page.locator("[data-check=buzzer][data-verdict=bad]")).to_contain_text("Check its wires")
        page.click("#try-start_button")
        expect(page.get_by_text("Press it now.")).to_be_visible()
        press(factory.pin(5))
        expect(page.locator("[data-check=start_button][data-verdict=good]")).to_be_visible()
        assert admin.box.table.snapshot.match.depth == 0
        assert_accessible(page)


def test_settings_and_a_restore_take_effect_on_a_real_box(tmp_path, screen):
    with run_box(tmp_path / "data", "--camera", "none") as box, Mosquitto(tmp_path) as mosquitto:
        box.tap(START)
        page = screen(address(box.port, "/care/settings"))
        unlock(page, box.pin)
        assert_accessible(page)
        with page.expect_download() as download:
            page.get_by_text("Download a backup").click()
        download.value.save_as(tmp_path / "backup.zip")
        box.tap({"do": "time_up"})

        page.select_option("[name=buzzer]", "17")
        page.click("#pins .primary")
        expect(page.locator("#pins [role=alert]")).to_contain_text("both on pin 17")

        page.select_option("[name=buzzer]", "13")
        page.check("[name=mains_hz][value='60']")
        page.fill("[name=address]", str(mosquitto.broker))
        page.fill("[name=table]", '"><script>')
        page.click("#hub .primary")
        expect(page.locator("#standing")).to_have_text(str(LOOKING))
        expect(page.locator("[name=table]")).to_have_value('"><script>')
        saved = load_settings(tmp_path / "data")
        assert (saved.pins.buzzer, saved.mains_hz) == (13, 60)

        page.set_input_files("#backup input", tmp_path / "backup.zip")
        page.click("#confirm [value=yes]")
        expect(page.locator("#toast")).to_have_text("The backup is restored.")
        expect(page.locator("[name=table]")).to_have_value("")
        state = box.ask("/api/state")
        assert (state["state"]["awaiting"], state["paused"]) == ("roll", True)

        with page.expect_download() as download:
            page.click(".replaced [data-download]")
        assert b"script" in zipfile.ZipFile(download.value.path()).read("settings.toml")
        page.click(".replaced [data-delete]")
        page.click("#confirm [value=yes]")
        expect(page.locator(".replaced")).to_have_count(0)
        assert not (tmp_path / "data" / "before-restore").exists()


def test_no_restart_throws_away_matches_that_the_disk_has_refused(app, admin, tmp_path):
    client = client_of(app, PIN)
    with read_only(admin.box.journal._db):
        admin.box.table.tap(START)
        for path in ("/care/api/settings", "/care/api/restore"):
            assert client.post(path, json={"mains_hz": 60}).status_code == 507
    assert load_settings(tmp_path).mains_hz == 50
    assert client.post("/care/api/settings", json={"mains_hz": 60}).status_code == 200


def test_a_backup_that_fails_says_so_and_saves_no_file(app, tmp_path, screen):
    with serve(app, "127.0.0.1", 0) as port:
        page = screen(address(port, "/care/settings"))
        unlock(page, PIN)
        (tmp_path / "settings.toml").write_text("port =")
        page.get_by_text("Download a backup").click()
        expect(page.locator("#backup [role=alert]")).to_contain_text("settings.toml: is not valid TOML")


def test_every_upload_is_refused_unread_without_the_pin(app):
    uploads = [r for r in app.url_map.iter_rules() if hasattr(app.view_functions[r.endpoint], "limit_bytes")]
    assert len(uploads) >= 3
    with serve(app, "127.0.0.1", 0) as port:
        for rule in uploads:
            _, path = rule.build(dict.fromkeys(rule.arguments, 1))
            headers = {"Content-Length": "2000000", "Origin": f"http://127.0.0.1:{port}"}
            with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=20)) as connection:
                connection.request(min(rule.methods & {"POST", "PUT"}), path, None, headers)
                assert connection.getresponse().status == 401, path
