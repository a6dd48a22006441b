import http.client
import json
import os
import socket
import ssl
import sys
import threading
from contextlib import ExitStack, closing

import pytest
from flask import request

from device.storage.certificate import kept_certificate
from referee.inputs import InputError
from tests.device.gpio.bench import until
from tests.web.screens import FixedKeys, client_of
from touchline.serving import serving
from web.common import connections, server, streams
from web.common.app import make_app
from web.common.asgi import plain_asgi, read_all, reply
from web.common.guard import accepts, json_body, public
from web.common.server import serve
from web.common.streams import Broadcaster

LOOPBACK = "127.0.0.1"


class Site:
    """An app with a stream, an upload and a plain ASGI route."""

    def __init__(self, stack):
        self.stack, self.state, self.renderings = stack, "", 0
        self.app, self.broadcaster = make_app("box", FixedKeys()), Broadcaster(self.render)
        self.app.get("/events", endpoint="events")(public(lambda: self.broadcaster.response()))
        self.app.post("/echo", endpoint="echo")(public(lambda: json_body()))
        self.app.post("/upload", endpoint="upload")(accepts(3 << 20)(lambda: {"n": len(request.get_data())}))

        @self.app.post("/frames/<name>")
        @accepts(1000)
        @plain_asgi
        def frames(name):
            async def take(_scope, receive, send):
                body = await read_all(receive)
                await reply(send, 413 if body is None else 200, json.dumps([name, len(body or "")]).encode())

            return take

    def render(self, _translate):
        self.renderings += 1
        return {"n": self.renderings, "state": self.state}

    def start(self, certificate=None):
        self.port = self.stack.enter_context(serve(self.app, LOOPBACK, 0, certificate))
        cookie = client_of(self.app, FixedKeys().pin).get_cookie("touchline_box")
        self.unlocked = {"Cookie": f"{cookie.key}={cookie.value}"}
        return self

    def ask(self, path, body=None, headers=(), connection=None):
        connection = connection or http.client.HTTPConnection(LOOPBACK, self.port, timeout=30)
        self.stack.callback(connection.close)
        method = "GET" if path == "/events" else "POST"
        connection.request(method, path, body, {"Content-Type": "application/json", **dict(headers)})
        return connection.getresponse()

    def connect(self, sending=b""):
        peer = self.stack.enter_context(socket.create_connection((LOOPBACK, self.port), timeout=30))
        peer.sendall(sending)
        return peer


@pytest.fixture
def site():
    with ExitStack() as stack:
        yield Site(stack)


def next_state(stream):
    return next(json.loads(line[6:])["n"] for line in stream if line.startswith(b'data: {"'))


def test_streams_share_one_rendering_hold_no_thread_and_end_with_the_server(site):
    with serve(site.app, LOOPBACK, 0) as site.port:
        open_streams = []
        for n in range(1, 2 * server.VIEW_THREADS):
            open_streams.append(site.ask("/events"))
            assert next_state(open_streams[-1]) == n
        site.broadcaster.publish()
        assert {next_state(stream) for stream in open_streams} == {n + 1}
        assert open_streams[0].headers["X-Content-Type-Options"] == "nosniff"
    assert not any(b'data: {"' in stream.read() for stream in open_streams)


def test_an_unlocked_screen_gets_a_stream_however_many_are_open(site):
    site.app.extensions["streams"].limit = 2
    site.start()
    onlookers = [site.ask("/events") for _ in range(2)]
    assert [next_state(stream) for stream in onlookers] == [1, 2]
    assert site.ask("/events").status == 503
    oldest, *newer = [site.ask("/events", headers=site.unlocked) for _ in range(3)]
    oldest.read()
    site.broadcaster.publish()
    assert [next_state(stream) for stream in [*newer, *newer, *onlookers]] == [4, 5, 6, 6, 6, 6]


def test_a_closed_screen_frees_its_place(site, monkeypatch):
    monkeypatch.setattr(streams, "HEARTBEAT_S", 600)
    peer = site.start().connect(b"GET /events HTTP/1.1\r\nHost: localhost\r\n\r\n")
    until(lambda: len(site.broadcaster) == 1)
    peer.close()
    until(lambda: len(site.broadcaster) == 0)


@pytest.mark.parametrize("limit", [(streams, "STREAM_AGE_S"), (connections, "BLOCKED_S")])
def test_a_stream_that_is_not_read_ends_at_its_limit(site, monkeypatch, limit):
    monkeypatch.setattr(*limit, 0.5)
    monkeypatch.setattr(streams, "HEARTBEAT_S", 0.05)
    site.state = "x" * (16 << 20)
    site.start().connect(b"GET /events HTTP/1.1\r\nHost: localhost\r\n\r\n").recv(1)
    until(lambda: len(site.broadcaster) == 1)
    until(lambda: len(site.broadcaster) == 0, limit_s=15)


def test_idle_and_slow_connections_make_room_and_cost_no_stream(site, monkeypatch):
    monkeypatch.setattr(connections, "MOST_CONNECTIONS", 60)
    stream = site.start().ask("/events")
    idle = [site.connect() for _ in range(100)]
    for _ in range(2 * server.VIEW_THREADS):
        site.connect(b"POST /echo HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{")
    assert json.load(site.ask("/echo", b'{"a": 1}')) == {"a": 1}
    assert idle[0].recv(1) == b""
    site.broadcaster.publish()
    assert [next_state(stream), next_state(stream)] == [1, 2]


@pytest.mark.parametrize(
    ("path", "size", "unlocked", "status"),
    [
        ("/upload", 10, False, 401),
        ("/upload", 2_000_000, False, 401),
        ("/upload", 4_000_000, True, 413),
        ("/frames/a", 10, False, 401),
        ("/frames/a", 2000, True, 413),
        ("/echo", 2_000_000, False, 413),
    ],
)
def test_a_body_is_refused_before_any_of_it_is_sent(site, path, size, unlocked, status):
    site.start()
    refusal = site.ask(path, None, {"Content-Length": str(size), **(site.unlocked if unlocked else {})})
    assert (refusal.status, list(json.load(refusal))) == (status, ["error"])


def test_a_body_may_come_whole_or_in_chunks_within_its_limit(site):
    site.start()
    for body in (bytes(2_000_000), iter([bytes(1_000_000)] * 2)):
        assert json.load(site.ask("/upload", body, site.unlocked)) == {"n": 2_000_000}
    assert json.load(site.ask("/echo", iter([b'{"a"', b": 1}"]))) == {"a": 1}
    assert site.ask("/echo", iter([b" " * 40_000] * 2)).status == 413
    assert site.ask("/frames/a", iter([bytes(600)] * 2), site.unlocked).status == 413


def test_a_plain_asgi_route_stands_behind_the_whole_guard(site):
    answer = site.start().ask("/frames/left", bytes(700), site.unlocked)
    assert (json.load(answer), answer.headers["Cache-Control"]) == (["left", 700], "no-store")
    for header, status in (({"Origin": "http://other.example"}, 403), ({"Host": "other.example"}, 400)):
        assert site.ask("/frames/left", b"x", site.unlocked | header).status == status


def test_plain_http_and_tls_serve_one_app_and_a_silent_peer_freezes_neither(site, tmp_path):
    certificate = kept_certificate(tmp_path)
    plain = site.start(certificate).ask("/events")
    port, context = site.app.config["TLS_PORT"], ssl.create_default_context(cafile=certificate)
    context.check_hostname, context.verify_flags = False, ssl.VERIFY_DEFAULT
    with socket.create_connection((LOOPBACK, port)):
        secure = site.ask("/events", connection=http.client.HTTPSConnection(LOOPBACK, port, context=context))
    site.broadcaster.publish()
    assert [next_state(stream) for stream in (plain, secure, plain, secure)] == [1, 2, 3, 3]


def test_a_view_that_never_returns_keeps_neither_the_server_nor_its_port(site):
    entered, release = threading.Event(), threading.Event()
    site.app.get("/stuck")(public(lambda: (entered.set(), release.wait(), {})[-1]))
    with serve(site.app, LOOPBACK, 0) as site.port:
        peer = site.connect(b"GET /stuck HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert entered.wait(30)
    with closing(peer), serve(site.app, LOOPBACK, site.port):
        assert peer.recv(1) == b""
        assert site.ask("/echo", b"{}").status == 200
    assert all(thread.daemon for thread in threading.enumerate() if thread.name in ("view", "web"))
    release.set()


def test_the_pin_is_printed_for_a_person_but_not_into_the_services_log(site, capfd, monkeypatch):
    def printed():
        with serving(lambda _urls: site.app, LOOPBACK, 0, "246810"):
            return capfd.readouterr().out

    assert "PIN: 246810" in printed()
    log = os.fstat(sys.stdout.fileno())
    monkeypatch.setenv("JOURNAL_STREAM", f"{log.st_dev}:{log.st_ino}")
    assert "246810" not in printed()


def test_a_busy_port_and_a_bad_certificate_are_clear_errors(site, tmp_path):
    site.start()
    with pytest.raises(InputError, match=str(site.port)):
        serve(site.app, LOOPBACK, site.port).__enter__()
    with pytest.raises(InputError, match=r"none\.pem: cannot be read"):
        serve(site.app, LOOPBACK, 0, tmp_path / "none.pem").__enter__()
