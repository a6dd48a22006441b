"""Phones at a hub's tables, without a browser."""

import multiprocessing
from contextlib import ExitStack, closing
from itertools import count
from urllib.parse import urlsplit

import pytest

from device.cameras import phone
from device.storage.boards.shelf import Shelf
from device.storage.journal import Journal
from device.table.table import Table
from device.watching.phone_tables import Load, PhoneTables
from tests.device.cameras.handsets import Handset
from tests.device.gpio.bench import until
from tests.web.camera.films import rulings, scripted
from tests.web.camera.hubs import CameraHub
from tests.web.camera.phones import PostingPhone
from tests.web.screens import client_of
from touchline.simulator.conditions import Conditions
from web.camera.pages import BATCH_LIMIT_BYTES


@pytest.fixture
def room(tmp_path):
    with CameraHub(tmp_path, 2) as room:
        yield room


def test_a_hosted_table_is_refereed_in_a_process_that_ends_with_it(room, monkeypatch):
    monkeypatch.setattr(phone, "MOST_WAIT_S", 600)
    room.kick_off(0, "billon")
    played = scripted("billon", 4, Conditions(size_px=(960, 544)), lead_in_s=0.4)
    frames, handset, times = list(played.frames()), Handset(), (n / 30 for n in count())
    others, hosted = set(multiprocessing.active_children()), room.hosted[0]
    with closing(PostingPhone(room.tls_port, room.certificate, room.links[0])) as filming:
        filming.begin()
        frame_loop = room.watched(0).frame_loop

        def board_is_found():
            filming.post([handset.packet(frames[0].pixels, next(times))])
            return (seen := until(lambda: frame_loop.latest)).view and seen

        until(board_is_found, 120)
        for frame in frames:
            filming.post([handset.packet(frame.pixels, next(times))])
        until(lambda: rulings(hosted.table.watched[1]) == rulings(played.match), 120)
        (worker,) = set(multiprocessing.active_children()) - others
        tablet = client_of(room.app)
        tablet.get(f"/join/{hosted.key}")
        still = f"/tables/{hosted.id}/api/replays/{hosted.table.snapshot.last.replay}/still.jpg"
        assert (tablet.get(still).status_code, client_of(room.app).get(still).status_code) == (200, 401)
        assert room.teacher.get("/api/cameras").json["tables"][room.hosted[1].id]["code"] == "no_phone"
        room.hub.remove_table(hosted.name)
        until(lambda: not worker.is_alive())
        assert filming.ask("/api/status")[0] == 404


def test_a_codes_key_lets_a_phone_film_its_own_table_and_do_nothing_else(room):
    visitor, (own, other) = client_of(room.app), [f"/tables/{hosted.id}" for hosted in room.hosted]
    key = urlsplit(room.links[0]).query
    for path in (f"{own}/camera", f"{own}/camera?key=%C3%A9", f"{other}/camera?{key}", f"/api/cameras?{key}"):
        assert visitor.get(path).status_code in (401, 403), path
    assert room.watched(0) is room.watched(1) is None
    assert f"https://localhost:{room.tls_port}{own}/camera?{key}" in visitor.get(f"{own}/camera?{key}").text
    for path in ("camera/pair", "api/camera.jpg", "api/camera/check", "setup"):
        assert visitor.get(f"{own}/{path}?{key}").status_code == 401, path
    with closing(PostingPhone(room.tls_port, room.certificate, f"{own}/camera?key=wrong")) as stranger:
        assert stranger.ask("/api/frames", b"x")[1]["error"]["code"] == "old_code"


def test_a_tables_tablet_may_pair_a_phone_with_that_table_alone(room):
    tablet, (own, other) = client_of(room.app), room.hosted
    tablet.get(f"/join/{own.key}")
    assert urlsplit(room.links[0]).query in tablet.get(f"/tables/{own.id}/camera/pair").text
    assert tablet.get(f"/tables/{other.id}/camera/pair").status_code == 401


def test_bad_bodies_are_refused_and_only_another_device_shows_that_the_firewall_is_open(room):
    def reached(source):
        with closing(PostingPhone(room.tls_port, room.certificate, room.links[0], source)) as visitor:
            assert visitor.ask("")[0] == 200
            return visitor.ask("/api/status")[1]["reached"]

    assert (reached("127.0.0.1"), reached("127.0.0.2")) == (None, "secure")
    with closing(PostingPhone(room.tls_port, room.certificate, room.links[0])) as filming:
        filming.begin()
        assert filming.ask("/api/frames", b"junk")[0] == 400
    too_large = room.teacher.post(
        f"/tables/{room.hosted[0].id}/camera/api/frames", data=bytes(BATCH_LIMIT_BYTES + 1)
    )
    assert too_large.status_code == 413


@pytest.mark.parametrize(
    ("shares", "load"),
    [([], Load(0, None, False)), ([0.1, 0.2], Load(2, 7, False)), ([0.4, 0.4, 0.4], Load(3, 0, False))],
)
def test_the_room_for_more_cameras_follows_from_the_time_that_frames_take(monkeypatch, shares, load):
    monkeypatch.setattr(phone, "SILENCE_S", 600)
    monkeypatch.setattr(phone, "AVERAGING_S", 1e9)
    tables = PhoneTables(cores=2)
    with ExitStack() as equipment:
        for share in shares:
            camera = tables.equip(Table(equipment.enter_context(Journal())), Shelf(), equipment).camera
            camera.begin("phone", "h264")
            camera.busy_share = share
        assert tables.load == load
