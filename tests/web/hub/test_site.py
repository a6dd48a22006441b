"""The hub's pages and API, without a browser."""

import csv
import io
import re
import shutil

import openpyxl
import pytest

from device.classroom.protocol.messages import MatchRules
from referee.board import KIT_FOLDER
from tests.device.classroom.room import finish, seat_tablets, send_to
from tests.device.gpio.bench import until
from tests.web.screens import FixedKeys, client_of
from touchline.simulator.pupils import Pupils

PUBLIC = {
    "/",
    "/projector",
    "/api/tables",
    "/api/events",
    "/tournament/leaders",
    "/tournament/teams",
    "/guide",
}


@pytest.fixture
def teacher(room):
    return client_of(room.app, FixedKeys.pin)


def begin(teacher, *names, size=1, kind="round_robin"):
    reply = teacher.post(
        "/tournament/class", data={"names": "\n".join(names), "size": size, "kind": kind, "checked": True}
    )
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
        if (
            rule.endpoint.split(".")[0] in ("room", "tournament", "joining", "drawing", "printing", "hosted")
            and "/join/" not in rule.rule
        ):
            path = re.sub(r"<any\((\w+).*?>", r"\1", rule.rule)
            for method in rule.methods & {"GET", "POST"}:
                with visitor.open(path, method=method) as reply:
                    assert reply.status_code == (200 if path in PUBLIC else 401), path
                    shown = next(reply.iter_encoded()).decode()
                assert not re.search(rf"Cleo|12345678|{room.hub.hosted['Table 1'].key}", shown), path
                checked += 1
    assert checked > 20
    assert "Cleo" in teacher.get("/tournament/teams").text


def test_pupils_names_are_on_no_public_page_not_even_a_late_team_of_one(room, teacher):
    begin(teacher, "Quokka A", "Quokka B", "Quokka C", kind="knock_out")
    said = teacher.post("/tournament/late", data={"pupils": "Quokka D", "as_team": "true"}).json["said"]
    assert said == "Quokka D has joined Dolphins."
    tables = seat_tablets(room.hub, 2)
    teacher.post("/tournament/send")
    until(lambda: all(table.snapshot.setup.fixture for table in tables))
    finish(tables[0], 1, 0)
    until(room.scores)
    visitor = client_of(room.app)
    own = [
        f"/tables/{hosted.id}/{path}"
        for hosted in room.hub.hosted.values()
        for path in ("", "api/state", "overlay")
    ]
    assert not [path for path in [*own, *PUBLIC - {"/api/events"}] if "Quokka" in visitor.get(path).text]
    assert "Dolphins" in visitor.get("/tournament/leaders").text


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
    begin(teacher, "Ana", "Ben")
    for number, name in enumerate(("=1+1", "007")):
        teacher.post("/tournament/team", data={"team": number, "name": name, "pupils": name})
    room.send_fixture(box)
    finish(box, 2, 0)
    until(room.scores)
    winner = "'=1+1"
    first, second = rows(teacher, "standings")[1:]
    assert first == ["1", winner, winner, "1", "1", "0", "0", "2", "0", "2", "3"]
    assert second[9] == "-2"
    assert rows(teacher, "results")[1] == ["1", winner, second[1], "2", "0", "0", "0", winner, "'@table", ""]
    book = openpyxl.load_workbook(io.BytesIO(teacher.get("/tournament/standings.xlsx").data))
    assert [(cell.value, cell.data_type) for cell in book.active["B"][1:]] == [("=1+1", "s"), ("007", "s")]


@pytest.mark.parametrize(
    ("data", "language", "said"),
    [
        (b"PK\3\4", "ja", "3B.csv: このファイルは名簿として読めません"),
        (b"Ana\n" * 100_000, "en", "too large"),
        (b"Nom\nAna", "fr", "au moins deux élèves"),
        (b"Ana,Roux\nBen,Holt", "en", "Check the columns"),
    ],
    ids=["not a list", "too large", "one pupil", "unchecked doubt"],
)
def test_a_bad_upload_is_explained_in_the_teachers_language(room, teacher, data, language, said):
    form = {"file": (io.BytesIO(data), "3B.csv"), "size": 2, "kind": "knock_out"}
    assert said in teacher.post(f"/tournament/class?lang={language}", data=form).json["error"]["text"]
    assert room.hub.sheet is None


@pytest.mark.parametrize(
    ("path", "form"),
    [
        ("/tournament/class", {"names": "Eli\nFay", "size": 1, "kind": "knock_out"}),
        ("/tournament/draw", {"kind": "ladder"}),
        ("/tournament/result", {"fixture": "9.9.9", "home": 1, "away": 0}),
        ("/tournament/result", {"fixture": "1.0.1", "home": -1, "away": 0}),
        ("/tournament/team", {"team": -1, "name": "Owls"}),
        ("/tournament/team", {"team": 0, "name": "Owls", "pupils": "a\n" * 7}),
        ("/tournament/late", {"pupils": " ", "as_team": "true"}),
        ("/tournament/late", {"pupils": "a\n" * 11}),
        ("/tournament/save", {"name": " "}),
        ("/tournament/open", {"class_id": "none"}),
        ("/tournament/delete", {"class_id": "none"}),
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
    assert (after.sheet, after.tables, after.lesson.match_rules, after.left_s) == (
        before.sheet,
        [],
        None,
        None,
    )


def test_a_new_draw_keeps_the_pupils_and_drops_the_results(room, teacher):
    begin(teacher, "Ana", "Ben", "Cleo", "Dai")
    teacher.post("/tournament/result", data={"fixture": room.hub.sheet.fixtures[0].key, "home": 1, "away": 0})
    teacher.post("/tournament/switch", data={"ended": "true"})
    assert len(room.hub.sheet.champions) == 1
    teacher.post("/tournament/draw", data={"size": 2, "kind": "knock_out"})
    teams = room.hub.sheet.tournament.teams
    assert sorted(pupil for team in teams for pupil in team.pupils) == ["Ana", "Ben", "Cleo", "Dai"]
    assert (len(teams), room.scores(), room.hub.sheet.champions) == (2, [], [])


def test_the_class_list_api_reads_and_changes_nothing(room, teacher):
    def read(data):
        return teacher.post("/api/class-list", data={"file": (io.BytesIO(data), "3B.csv")}).json

    listed = read("3年2組\n氏名\n山田 花子\n森 翔".encode("cp932"))
    assert listed == {"pupils": ["山田 花子", "森 翔"], "skipped": ["3年2組", "氏名"], "sure": True}
    assert not (doubted := read(b"Ana,Roux\nBen,Holt"))["sure"] and doubted["causes"]
    assert room.hub.sheet is None


def test_a_correction_that_cancels_later_matches_has_to_be_confirmed(room, teacher):
    begin(teacher, "Ana", "Ben", "Cleo", "Dai", kind="knock_out")
    for key in ("1.0.3", "1.1.2", "2.0.1"):
        teacher.post("/tournament/result", data={"fixture": key, "home": 1, "away": 0})
    assert (
        teacher.post("/tournament/result", data={"fixture": "1.0.3", "home": 2, "away": 0}).status_code == 200
    )
    reversal = {"fixture": "1.0.3", "home": 0, "away": 1}
    for path, form in (("result", reversal), ("again", {"fixture": "1.0.3"})):
        assert "Lions – Pandas" in teacher.post(f"/tournament/{path}", data=form).json["error"]["text"]
    assert room.hub.sheet.champions == [0]
    teacher.post("/tournament/result", data=reversal | {"confirmed": True})
    assert room.hub.sheet.champions == []


def test_sixty_teams_make_a_small_page(teacher):
    begin(teacher, *(f"Pupil {number}" for number in range(120)), size=2)
    assert len(teacher.get("/tournament/progress").data) < 70_000
    assert 'id="round-59"' in teacher.get("/tournament/progress?round=59").text


def test_a_league_goes_on_in_the_next_lesson(room, teacher):
    def play_the_lesson():
        while not room.hub.sheet.finished:
            room.hub.send_out()
            for fixture in room.hub.sheet.at_tables.values():
                teacher.post("/tournament/result", data={"fixture": fixture.key, "home": 1, "away": 0})
        return len(room.scores())

    form = {
        "names": "\n".join(f"Pupil {n}" for n in range(20)),
        "minutes": 20,
        "table_kind": "paper",
        "checked": True,
    }
    teacher.post("/tournament/class", data=form)
    assert play_the_lesson() == 15
    teacher.post("/tournament/save", data={"name": "3B"})
    assert room.hub.sheet is None and "3B" in teacher.get("/tournament").text
    teacher.post("/tournament/open", data={"class_id": room.hub.overview.saved_classes[0].id})
    teacher.post("/tournament/lesson", data={"minutes": 20})
    assert play_the_lesson() == 30


@pytest.mark.parametrize(("game", "do"), [("billon", "roll"), ("striker", "cards")])
def test_the_worksheet_counts_the_classs_own_plays(room, teacher, game, do):
    (table,) = seat_tablets(room.hub, 1)
    room.hub.set_rules(MatchRules(game=game, rules={"turns": 3} if game == "striker" else {}), "every_play")
    begin(teacher, "Ana", "Ben")
    send_to(room.hub, table)
    with Pupils([table], pace_s=0.001):
        until(room.scores)
    plays = sum(action["do"] == do for action in table.snapshot.match.actions_since(0))
    counts = re.findall(r'class="count">(\d+)', teacher.get("/tournament/worksheet").text)
    assert sum(map(int, counts)) == plays + 1 > 1, "the plays, and the one match"
    assert table.snapshot.match_id in teacher.get("/history").text


def test_hosted_tables_play_on_a_board_from_the_hubs_own_shelf(room, teacher):
    (table,) = seat_tablets(room.hub, 1)
    shutil.copytree(KIT_FOLDER / "striker", room.folder / "hub" / "boards" / "0123abcd")
    assert "0123abcd" in teacher.get("/rules").text and "0123abcd" in teacher.get("/boards").text
    assert teacher.post("/rules", data={"game": "billon", "board.billon": "0123abcd"}).status_code == 400
    teacher.post("/rules", data={"game": "striker", "board.striker": "0123abcd"})
    until(lambda: table.snapshot.setup.board == "0123abcd")
    assert client_of(room.app).get("/kit").status_code == 200


def test_a_lesson_does_not_begin_until_a_table_is_there_and_tablets_that_come_late_are_seated(room, teacher):
    teacher.post(
        "/tournament/class",
        data={"names": "\n".join(f"Pupil {n}" for n in range(12)), "minutes": 15, "checked": True},
    )
    assert teacher.post("/tournament/send").status_code == 409 and room.hub.overview.left_s is None
    teacher.post("/tournament/draw", data={"kind": "swiss", "minutes": 15})
    room.hub.hosted["Table 1"].attended = lambda: True
    room.wait_for("Table 1")
    teacher.post("/tournament/send")
    assert len(room.hub.sheet.fixtures) == 1 and room.hub.overview.left_s > 0
    seat_tablets(room.hub)
    until(lambda: len(room.hub.sheet.at_tables) == 3)
