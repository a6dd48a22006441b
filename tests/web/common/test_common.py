import errno
import mimetypes
import re
from pathlib import Path

import pytest
from flask import request

from device.storage.access import Access
from referee.inputs import Model
from tests.web.screens import FixedKeys, client_of
from web.common.app import make_app
from web.common.guard import Denied, Guesses, accepts, public, read_body

PAGE = {"Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,image/webp,*/*;q=0.8"}


class Count(Model):
    n: int


@pytest.fixture
def keys():
    return FixedKeys()


@pytest.fixture
def app(keys):
    app = make_app("box", keys, hosts=["pi.school.example"])
    app.add_url_rule("/open", "open", public(lambda: {}))
    app.add_url_rule("/shut", "shut", lambda: {})
    app.add_url_rule("/count", "count", lambda: read_body(Count).model_dump(), methods=["POST"])
    upload = accepts(3 << 20)(lambda: {"n": len(request.get_data())})
    app.add_url_rule("/upload", "upload", upload, methods=["POST"])
    return app


def test_a_script_is_served_as_one_whatever_the_system_calls_it(keys):
    mimetypes.add_type("text/plain", ".js")  # As the registry of many a Windows laptop does.
    app = make_app("box", keys)
    script = next(Path(app.static_folder).rglob("*.js")).relative_to(app.static_folder)
    with client_of(app).get(f"/static/{script.as_posix()}") as response:
        assert response.mimetype == "text/javascript"


def test_a_view_needs_the_pin_unless_it_is_public(app, keys):
    client = client_of(app)
    assert client.get("/open").status_code == 200
    assert client.get("/shut").json["error"]["code"] == "pin_needed"
    assert client.get("/shut", headers=PAGE).location == "/unlock?next=/shut"
    assert client.post("/unlock", data={"pin": "２４６ ８１０", "next": "/shut"}).location == "/shut"
    assert client.get("/shut").status_code == 200
    client.post("/lock")
    assert client.get("/shut").status_code == 401


def test_a_copy_of_the_cookie_is_locked_with_its_screen_and_stays_so_after_a_restart(tmp_path):
    def started():
        app = make_app("box", Access(tmp_path))
        app.add_url_rule("/shut", "shut", lambda: {})
        return app

    def status(app, cookie):
        client = client_of(app)
        client.set_cookie("touchline_box", cookie)
        return client.get("/shut").status_code

    app, pin = started(), Access(tmp_path).pin
    locking, other = client_of(app, pin), client_of(app, pin)
    cookies = [client.get_cookie("touchline_box").value for client in (locking, other)]
    locking.post("/lock")
    for box in (app, started()):
        assert [status(box, cookie) for cookie in cookies] == [401, 200]
    locking.post("/api/unlock", json={"pin": pin})
    assert (locking.get("/shut").status_code, status(app, cookies[0])) == (200, 401)


def test_a_cookie_of_the_first_release_works_until_one_like_it_is_locked(app, keys):
    first, second = client_of(app, keys.pin), client_of(app, keys.pin)
    for client in (first, second):
        with client.session_transaction() as session:
            del session["id"]
    assert second.get("/shut").status_code == 200
    first.post("/lock")
    assert second.get("/shut").status_code == 401


def test_a_new_pin_locks_every_screen(app, keys):
    client = client_of(app, keys.pin)
    keys.pin = "111111"
    assert client.get("/shut").status_code == 401


def test_the_pin_shows_only_until_it_is_used(app, keys):
    keys.revealed = True
    assert keys.pin in client_of(app).get("/unlock").text
    client_of(app, keys.pin)
    assert keys.pin not in client_of(app).get("/unlock").text


def test_after_five_wrong_guesses_even_the_right_one_waits(app, keys):
    client = client_of(app)
    statuses = [client.post("/api/unlock", json={"pin": pin}).status_code for pin in ["1"] * 5 + [keys.pin]]
    assert statuses == [403] * 5 + [429]


def test_guesses_are_limited_over_all_addresses_and_forgotten_after_a_minute():
    now = [0.0]
    guesses = Guesses(lambda: now[0])
    assert not any(guesses.check("1", "2", f"screen {n}") for n in range(20))
    with pytest.raises(Denied):
        guesses.check("2", "2", "another screen")
    now[0] = 61
    assert guesses.check("2", "2", "screen 1")


@pytest.mark.parametrize("origin", ["http://other.example", "http://localhost:81", "null"])
def test_another_site_cannot_post(app, keys, origin):
    reply = client_of(app, keys.pin).post("/count", json={"n": 1}, headers={"Origin": origin})
    assert reply.json["error"]["code"] == "other_site"


def test_without_an_origin_only_json_may_be_posted(app, keys):
    script = app.test_client()
    assert script.post("/unlock", data={"pin": keys.pin}).status_code == 403
    assert script.post("/api/unlock", json={"pin": keys.pin}).status_code == 200


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("pi.local:8080", 200),
        ("10.42.0.1", 200),
        ("[::1]:80", 200),
        ("raspberrypi", 200),
        ("PI.school.example", 200),
        ("other.example", 400),
        ("pi.local.other.example:8080", 400),
    ],
)
def test_only_local_names_are_answered(app, host, status):
    assert app.test_client().get("/open", headers={"Host": host}).status_code == status


@pytest.mark.parametrize("target", ["//other.example", "http://other.example", "/\\other.example", "/\t/x"])
def test_unlocking_never_leads_to_another_site(app, keys, target):
    assert client_of(app).post("/unlock", data={"pin": keys.pin, "next": target}).location == "/"


@pytest.mark.parametrize("body", [b"{", b"[1]", b'{"n": "x"}', b"\xff", b"[" * 50_000], ids=range(5))
def test_a_bad_body_is_a_clear_400(app, keys, body):
    reply = client_of(app, keys.pin).post("/count", data=body)
    assert reply.status_code == 400
    assert reply.json["error"]["text"]


def test_each_view_has_its_size_limit(app, keys):
    client = client_of(app, keys.pin)
    assert "64 kB" in client.post("/count", data=b" " * 100_000).json["error"]["text"]
    assert client.post("/upload", data=b" " * 100_000).json == {"n": 100_000}
    assert client.post("/upload", data=b" " * 4_000_000).status_code == 413


def test_a_box_and_a_hub_keep_their_cookies_apart(app, keys):
    assert app.config["SESSION_COOKIE_NAME"] != make_app("hub", keys).config["SESSION_COOKIE_NAME"]


def test_the_language_is_the_browsers_until_one_is_chosen(app):
    client, french = client_of(app), {"Accept-Language": "de, fr-CA;q=0.8, en;q=0.5"}
    assert 'lang="fr" class' in client.get("/unlock", headers=french).text
    client.post("/language", data={"language": "ja"})
    assert 'lang="ja" class' in client.get("/unlock", headers=french).text


def test_a_change_of_language_on_the_pin_page_remembers_where_one_was_going(app, keys):
    client = client_of(app)
    wrong_pin = client.post("/unlock", data={"pin": "1", "next": "/shut?page=2"})
    for page in (client.get("/shut?page=2", headers=PAGE, follow_redirects=True), wrong_pin):
        back = re.search(r'action="/language">\s*<input[^>]*value="([^"]*)"', page.text)[1]
        again = client.post("/language", data={"language": "fr", "next": back}, follow_redirects=True)
        assert 'name="next" value="/shut?page=2"' in again.text and 'lang="fr" class' in again.text


def test_a_disk_that_refuses_is_named_as_the_cause(app, keys):
    def full():
        raise OSError(errno.ENOSPC, "No space left on device")

    app.add_url_rule("/full", "full", full)
    reply = client_of(app, keys.pin).get("/full")
    assert (reply.status_code, reply.json["error"]["code"]) == (507, "disk_refuses")
