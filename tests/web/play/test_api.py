import csv
import io

import pytest
from flask import g

from device.storage.boards.shelf import Shelf
from device.storage.journal import Journal
from device.storage.match_setup import MatchSetup
from device.table.table import Table
from tests.web.boxes import BILLON_GOAL, BILLON_OUT, KEYS, START, open_box
from tests.web.screens import client_of
from web.app import create_app
from web.common.app import make_app
from web.play.pages import table_pages
from web.play.screens import Screens

OPEN_TO_ALL = {
    *("/", "/overlay", "/screens", "/api/state", "/api/events", "/api/board", "/api/best"),
    *("/unlock", "/api/unlock", "/lock", "/language"),
}


@pytest.fixture
def box(tmp_path):
    with open_box(tmp_path) as box:
        yield box


@pytest.fixture
def app(box):
    return create_app(box, KEYS)


@pytest.fixture
def client(app):
    return client_of(app, KEYS.pin)


def play(client, *actions):
    for action in actions:
        version = client.get("/api/state").json["version"]
        reply = client.post("/api/tap", json={"action": action, "version": version})
    return reply.json


def test_only_the_score_is_open_without_the_pin(app):
    stranger = client_of(app)
    urls = app.url_map.bind("localhost")
    for rule in app.url_map.iter_rules():
        if rule.rule in OPEN_TO_ALL or rule.rule.startswith(("/static/", "/strings/", "/kit")):
            continue
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            url = urls.build(rule.endpoint, dict.fromkeys(rule.arguments, "1"), method=method)
            assert stranger.open(url, method=method, json={}).status_code == 401, url
    assert stranger.get("/api/state").json["state"]["awaiting"] == "start"


def test_a_demo_needs_no_pin(tmp_path):
    with open_box(tmp_path, demo=True) as box:
        assert play(client_of(create_app(box, KEYS)), START)["state"]["awaiting"] == "roll"


def test_a_stale_tap_changes_nothing(client):
    tap = {"action": START, "version": client.get("/api/state").json["version"]}
    assert client.post("/api/tap", json=tap).status_code == 200
    for url in ("/api/tap", "/api/roll", "/api/rematch"):
        body = tap if url == "/api/tap" else {"version": tap["version"]}
        assert client.post(url, json=body).json["error"]["code"] == "stale"
    assert client.get("/api/state").json["state"]["awaiting"] == "roll"


@pytest.mark.parametrize("action", [{}, {"do": "fly"}, {"do": "flick", "rest_mm": "far"}])
def test_a_malformed_action_is_refused(client, action):
    assert play(client, START, action)["calls"][0]["call"] == "refused"


@pytest.mark.parametrize("value", [[1e999, 2], "\ud800", [[[1]]], "x" * 1000], ids=range(4))
def test_an_action_that_could_break_the_screens_never_reaches_them(client, value):
    assert "error" in play(client, START, {"do": "flick", "rest_mm": value})
    assert client.get("/api/state").json["last"]["action"] == START


def test_the_state_is_in_the_language_asked_for(client):
    play(client, START)
    texts = {client.get(f"/api/state?lang={code}").json["instruction"]["text"] for code in ("en", "ja", "fr")}
    assert len(texts) == 3


def test_the_state_never_holds_a_hand(client):
    client.post("/api/match", json={"board": "striker"})
    play(client, START, {"do": "cards", "home": "feint", "away": "dribble"})
    assert "pass" not in client.get("/api/state").text


@pytest.mark.parametrize(
    "refused",
    [
        {"do": "cards", "home": "super_dribble", "away": "super_pass"},
        {"do": "cards", "home": "super_dribble", "away": "joker"},
        {"do": "shoot", "aim": "centre", "keepers": ["left"]},
    ],
)
def test_a_refused_play_gives_nothing_away(client, refused):
    match_id = client.post("/api/match", json={"board": "striker"}).json["match"]
    ruling = play(client, START, {"do": "cards", "home": "feint", "away": "super_pass"}, refused)
    assert ruling["calls"][0]["call"] == "refused"
    entries = client.get(f"/api/matches/{match_id}").json["entries"]
    for told in (
        ruling,
        entries,
        client.get("/api/state").json,
        client.get(f"/api/matches/{match_id}.csv").text,
    ):
        assert "super_dribble" not in str(told) and "centre" not in str(told)


def test_a_huge_refused_tap_is_not_journalled_whole(client, box):
    play(client, START, {"do": "flick", "x" * 20_000: list(range(2000))})
    assert box.journal.entries(box.table.snapshot.match_id)[-1].ruling["action"] == {"do": "flick"}


def test_pupils_cannot_replace_a_fixture_until_it_is_over(client, box):
    box.table.new_match(MatchSetup(fixture="final"))
    version = {"version": box.table.snapshot.version}
    replies = [
        client.post("/api/match", json={}),
        client.post("/api/rematch", json=version),
        client.post("/setup", data={"board": "billon", "leave": "true"}),
    ]
    assert [reply.json["error"]["code"] for reply in replies] == ["in_tournament"] * 3
    play(client, START, {"do": "time_up"})
    assert client.post("/api/match", json={}).status_code == 200


@pytest.mark.parametrize(
    "form", [{"rules_name": " "}, {"billon.head_start_home": "2"}, {"time_limit_min": "nan"}]
)
def test_rules_that_cannot_be_played_or_named_are_not_saved(client, form):
    assert (
        client.post("/api/house-rules", data={"board": "billon", "rules_name": "Ours"} | form).status_code
        == 400
    )


def test_the_form_sets_up_a_match(client, box):
    form = {
        "board": "billon",
        "home.name": " Lions ",
        "home.players": ["Ana", " ", "さくら"],
        "billon.flicks": "3",
        "billon.goal_needs_green": ["false", "true"],
        "billon.golden_goal_in_pairs": "false",
        "striker.turns": "4",
        "time_limit_s": "300",
        "coach": "true",
    }
    assert client.post("/setup", data=form).status_code == 200
    setup = box.table.snapshot.setup
    assert setup.teams.home.model_dump() == {"name": "Lions", "players": ("Ana", "さくら")}
    assert (setup.rules, setup.time_limit_s, setup.coach) == (
        {"flicks": 3, "goal_needs_green": True},
        300,
        True,
    )


@pytest.mark.parametrize(
    "form",
    [
        {"board": "../billon"},
        {"board": "striker", "striker.turns": "40"},
        {"board": "billon", "time_limit_s": "soon"},
        {"board": "billon", "home.name": "x" * 41},
    ],
)
def test_a_bad_set_up_keeps_the_match(client, box, form):
    before = box.table.snapshot.match_id
    assert client.post("/setup", data=form).status_code == 400
    assert box.table.snapshot.match_id == before


def test_a_screen_cannot_claim_a_fixture(client):
    assert client.post("/api/match", json={"fixture": "final"}).json["setup"]["fixture"] is None


def test_exports_mark_what_was_undone_and_keep_names_as_text(client):
    teams = {"home": {"name": "=1+1"}, "away": {"name": "<script>"}}
    match_id = client.post("/api/match", json={"teams": teams}).json["match"]
    play(client, START, *BILLON_GOAL, {"do": "undo"}, BILLON_GOAL[-1], *BILLON_OUT)

    def rows(url):
        return list(csv.DictReader(io.StringIO(client.get(url).data.decode("utf-8-sig"))))

    goals = [row for row in rows(f"/api/matches/{match_id}.csv") if row["call"] == "goal"]
    assert [(row["team"], row["stands"]) for row in goals] == [("'=1+1", "0"), ("'=1+1", "1")]
    (summary,) = rows("/api/matches.csv")
    assert (summary["home"], summary["away"], summary["home_goals"]) == ("'=1+1", "<script>", "1")
    report = client.get(f"/api/matches/{match_id}").json
    assert (report["format"], report["setup"]["teams"]["home"]["name"]) == (1, "=1+1")
    assert "&lt;script&gt;" in client.get("/history").text


def test_a_deleted_match_is_gone(client):
    play(client, START)
    (match,) = client.get("/api/matches").json["matches"]
    client.post(f"/history/{match['id']}/delete")
    assert client.get("/api/matches").json["matches"] == []
    assert client.get(f"/history/{match['id']}").status_code == 404


def test_a_missing_replay_or_picture_says_so(client):
    assert client.get("/api/replays/nothing").json["error"]["code"] == "no_replay"
    assert client.get("/api/camera/check?board=billon").json["error"]["code"] == "no_picture"


def test_the_kit_downloads(client):
    assert "/kit/striker-letter.pdf" in client.get("/kit").text
    assert client.get("/kit/billon-a4.pdf?lang=ja").data.startswith(b"%PDF")
    assert client.get("/kit/billon-a9.pdf").status_code == 400


def test_under_a_prefix_each_table_has_its_own_match_and_its_own_permission():
    screens = {name: Screens(Table(Journal()), Shelf()) for name in "ab"}
    app = make_app("hub", KEYS)
    pages = table_pages(lambda: screens[g.table_args["name"]], lambda: g.table_args["name"] == "a")
    app.register_blueprint(pages, url_prefix="/tables/<name>")
    client = client_of(app)
    for name, status in (("a", 200), ("b", 401)):
        tap = {"action": START, "version": screens[name].table.snapshot.version}
        assert client.post(f"/tables/{name}/api/tap", json=tap).status_code == status
        assert client.get(f"/tables/{name}/setup").status_code == status
    assert [client.get(f"/tables/{name}/api/state").json["can_undo"] for name in "ab"] == [True, False]
