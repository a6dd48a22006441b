"""The hub's pages and API, without a browser."""

import csv
import io
import re

import pytest

from tests.device.classroom.room import finish
from tests.device.gpio.bench import until
from tests.web.screens import FixedKeys, client_of

PUBLIC = {"/", "/projector", "/api/tables", "/api/events", "/tournament/leaders"}


@pytest.fixture
def teacher(room):
    return client_of(room.app, FixedKeys.pin)


def begin(teacher, *names, size=1, kind="round_robin"):
    reply = teacher.post("/tournament/class", data={"names": "\n".join(names), "size": size, "kind": kind})
    assert reply.status_code == 200, reply.json


def rows(teacher, name):
    return list(csv.reader(io.StringIO(teacher.get(f"/tournament/{name}.csv").data.decode("utf-8-sig"))))


def test_anyone_may_list_the_tables(room):
    box = room.joined_box("窓/#1")
    finish(box, 1, 0)
    room.wait_for("窓/#1", lambda state: state.state.winner)
    (table,) = client_of(room.app).get("/api/tables").json["tables"]
    assert (table["name"], table["online"], table["status"]) == ("窓/#1", True, "finished")
    assert table["state"] == box.snapshot.match.public_state()
    assert "session" not in table


def test_all_but_watching_needs_the_pin_and_watching_shows_no_class_list(room, teacher):
    begin(teacher, "Ana", "Ben", "Cleo", "Dai", size=2)
    teacher.post("/add", data={"count": 1})
    visitor, checked = client_of(room.app), 0
    for rule in room.app.url_map.iter_rules():
        if rule.endpoint.split(".")[0] in ("room", "tournament", "joining") and "/join/" not in rule.rule:
            path = re.sub("<.*>", "results", rule.rule)
            for method in rule.methods & {"GET", "POST"}:
                with visitor.open(path, method=method) as reply:
                    assert reply.status_code == (200 if path in PUBLIC else 401), path
                    shown = next(reply.iter_encoded()).decode()
                assert not re.search(rf"Cleo|12345678|{room.hub.hosted['Table 1'].key}", shown), path
                checked += 1
    assert checked > 20
    assert "Cleo" in teacher.get("/tournament/leaders").text


def test_a_tablet_controls_its_own_table_alone(room, teacher):
    teacher.post("/add", data={"count": 2})
    own, other = room.hub.hosted.values()
    tablet = client_of(room.app)
    assert tablet.get(f"/join/{own.key}").location == f"/tables/{own.id}/"

    def mute(table, client=tablet):
        return client.post(f"/tables/{table.id}/api/mute", json={"on": True}).status_code

    assert (mute(own), mute(other)) == (200, 401)
    assert (own.table.snapshot.muted, other.table.snapshot.muted) == (True, False)
    assert tablet.post("/api/command", json={"do": "finish"}).status_code == 401
    assert mute(other, teacher) == 200
    teacher.post("/remove", data={"table": own.name})
    assert (mute(own), tablet.get(f"/join/{own.key}").status_code, tablet.get("/join/é").status_code) == (
        404,
    ) * 3


def test_names_stay_text_in_the_spreadsheets(room, teacher):
    box = room.joined_box("@table")
    begin(teacher, "=1+1", "-2+3")
    room.send_fixture(box)
    finish(box, 2, 0)
    until(room.scores)
    winner = f"'{box.snapshot.setup.teams.home.name}"
    first, second = rows(teacher, "standings")[1:]
    assert first == ["1", winner, winner, "1", "1", "0", "0", "2", "0", "2", "3"]
    assert second[9] == "-2"
    assert rows(teacher, "results")[1] == ["1", winner, second[1], "2", "0", "0", "0", winner, "'@table"]


@pytest.mark.parametrize(
    ("data", "language", "said"),
    [
        ("氏名\n山田\n佐藤".encode("shift_jis"), "ja", "3B.csv: このファイルは UTF-8"),
        (b"Ana\n" * 100_000, "en", "too large"),
        (b"Nom\nAna", "fr", "au moins deux élèves"),
    ],
    ids=["shift_jis", "too large", "one pupil"],
)
def test_a_bad_upload_is_explained_in_the_teachers_language(room, teacher, data, language, said):
    form = {"file": (io.BytesIO(data), "3B.csv"), "size": 2, "kind": "knock_out"}
    assert said in teacher.post(f"/tournament/class?lang={language}", data=form).json["error"]["text"]
    assert room.hub.sheet is None


@pytest.mark.parametrize(
    ("path", "form"),
    [
        ("/tournament/class", {"names": "Eli\nFay", "size": 1, "kind": "knock_out"}),
        ("/tournament/draw", {"kind": "swiss"}),
        ("/tournament/result", {"fixture": "9.9.9", "home": 1, "away": 0}),
        ("/tournament/result", {"fixture": "1.0.1", "home": -1, "away": 0}),
        ("/tournament/team", {"team": -1, "name": "Owls"}),
        ("/tournament/team", {"team": 0, "name": "Owls", "pupils": "a\nb\nc\nd"}),
        ("/tournament/late", {"pupils": " ", "as_team": "true"}),
        ("/tournament/late", {"pupils": "a\nb\nc\nd\ne"}),
        ("/tournament/send", {}),
        ("/rules", {"game": "chess"}),
        ("/rules", {"game": "billon", "billon.flicks": 99}),
        ("/countdown", {"minutes": "nan"}),
        ("/add", {"count": 31}),
    ],
)
def test_a_bad_form_is_refused_and_changes_nothing(room, teacher, path, form):
    begin(teacher, "Ana", "Ben")
    before = room.hub.overview
    assert teacher.post(path, data=form).status_code in (400, 409)
    after = room.hub.overview
    assert (after.sheet, after.tables, after.match_rules, after.left_s) == (before.sheet, [], None, None)


def test_a_new_draw_keeps_the_pupils_and_drops_the_results(room, teacher):
    begin(teacher, "Ana", "Ben", "Cleo", "Dai")
    teacher.post("/tournament/result", data={"fixture": room.hub.sheet.fixtures[0].key, "home": 1, "away": 0})
    teacher.post("/tournament/switch", data={"ended": "true"})
    assert len(room.hub.sheet.champions) == 1
    teacher.post("/tournament/draw", data={"size": 2, "kind": "knock_out"})
    teams = room.hub.sheet.tournament.teams
    assert sorted(pupil for team in teams for pupil in team.pupils) == ["Ana", "Ben", "Cleo", "Dai"]
    assert (len(teams), room.scores(), room.hub.sheet.champions) == (2, [], [])
