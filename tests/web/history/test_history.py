import csv
import io
import itertools
import math
import sqlite3
from contextlib import closing

import openpyxl
import pytest
from playwright.sync_api import expect

from device.storage.journal import Journal
from device.storage.match_setup import MatchSetup
from tests.device.storage.disks import read_only
from tests.device.storage.test_settings import FORMAT_1
from tests.web.boxes import BILLON_GOAL, BILLON_OUT, KEYS, START, open_box
from tests.web.family.matches import result
from tests.web.screens import assert_accessible, client_of, press
from web.app import create_app
from web.common.app import make_app
from web.history.pages import history_pages
from web.play.pages import table_pages

TEAMS = {"home": {"name": "1-2"}, "away": {"name": "007"}}
MISS = [*BILLON_GOAL[:-1], {"do": "flick", "rest_mm": [335, 138]}]


@pytest.fixture
def client(site):
    return client_of(create_app(site.box, KEYS), KEYS.pin)


def play_to_a_penalty(site):
    """Home scores, misses from the same place, and scores the first penalty after a correction to 2-2."""
    site.new_match(teams=TEAMS)
    site.play(START, *BILLON_GOAL, *BILLON_OUT)
    site.play({"do": "correct", "ball": [196, 104], "attacker": "home"}, *MISS)
    site.play({"do": "correct", "score": {"home": 2, "away": 2}})
    snapshot = site.table.snapshot
    defender = {"home": "away", "away": "home"}[snapshot.match.state.attacker]
    site.play({"do": "flick", "rest_mm": snapshot.board.as_json()["billon"]["ends"][defender]["goal_mm"]})
    return snapshot.match_id


def test_the_report_shows_every_shot_and_the_score_that_each_call_made(site, screen):
    page = site.controller(screen, f"/history/{play_to_a_penalty(site)}")
    expect(page.locator("#shots .shot")).to_have_count(2)
    marks = page.locator("#shots .shot circle").evaluate_all(
        "all => all.map((mark) => ['cx', 'cy', 'r'].map((name) => Number(mark.getAttribute(name))))"
    )
    assert all(math.dist(a[:2], b[:2]) >= a[2] + b[2] for a, b in itertools.combinations(marks, 2))
    made = page.locator("#timeline .made").all_inner_texts()
    assert made[:3] == ["1 – 0", "1 – 0", "2 – 2"] and made[3] in ("Shoot-out 1 – 0", "Shoot-out 0 – 1")
    assert_accessible(page)


def test_exports_add_period_and_shootout_after_the_columns_that_programs_know(site, client):
    match_id = play_to_a_penalty(site)
    heading, *rows = csv.reader(io.StringIO(client.get(f"/api/matches/{match_id}.csv").text))
    assert heading[8:] == ["home_goals", "away_goals", "stands", "period", "home_shootout", "away_shootout"]
    goals = [(row[11], int(row[12]) + int(row[13])) for row in rows if row[4] == "goal"]
    assert goals == [("play", 0), ("shootout", 1)]
    _, listed = openpyxl.load_workbook(io.BytesIO(client.get("/api/matches.xlsx").data)).active.values
    assert (listed[4:8], listed[12]) == (("1-2", "007", 2, 2), "shootout")
    assert (
        openpyxl.load_workbook(io.BytesIO(client.get(f"/api/matches/{match_id}.xlsx").data)).active.max_row
        > 9
    )


def test_an_export_says_which_rules_a_match_of_either_release_was_played_under(tmp_path):
    with closing(sqlite3.connect(tmp_path / "journal.sqlite")) as db:
        db.executescript((FORMAT_1 / "journal.sql").read_text("utf-8"))
    with open_box(tmp_path) as box:
        box.table.new_match(MatchSetup())
        box.table.tap(START)
        matches = client_of(create_app(box, KEYS), KEYS.pin).get("/api/matches").json["matches"]
    assert [match["setup"]["rules"].get("cross_by_colour") for match in matches] == [True, False, None]


def test_deleting_a_live_match_says_that_it_is_live_even_if_it_was_over_when_the_page_opened(site, screen):
    site.play(START, *BILLON_GOAL, {"do": "time_up"})
    page = site.controller(screen, f"/history/{site.table.snapshot.match_id}")
    site.play({"do": "undo"})
    press(page, "Delete")
    page.click("#confirm [value=yes]")
    expect(page.locator("#live")).to_contain_text("Nothing was deleted")
    press(page, "Delete")
    expect(page.locator("#confirm")).to_contain_text("being played now")
    page.click("#confirm [value=yes]")
    expect(page.locator("main")).to_contain_text("No matches yet")


def test_a_deletion_that_the_disk_refuses_is_not_reported_as_done(site, client):
    site.play(START)
    with read_only(site.box.journal._db):
        reply = client.post(f"/history/{site.table.snapshot.match_id}/delete")
    assert (reply.status_code, reply.json["error"]["code"]) == (507, "not_erased")


def test_the_history_tells_of_damage_and_lists_the_rest(tmp_path):
    with open_box(tmp_path) as box:
        for _ in range(3):
            box.table.new_match(box.table.snapshot.setup)
            for action in (START, *BILLON_GOAL):
                box.table.tap(action)
        newest, _, oldest = (match.id for match in box.journal.matches())
    with closing(sqlite3.connect(tmp_path / "journal.sqlite")) as db, db:
        db.execute("UPDATE matches SET state = replace(state, '1', '3') WHERE id = ?", [newest])
        db.execute("UPDATE entries SET ruling = x'ff' WHERE match_id = ? AND number = 2", [oldest])
    with open_box(tmp_path) as box:
        client = client_of(create_app(box, KEYS), KEYS.pin)
        listing = client.get("/history").text
        assert (listing.count('class="result"'), "a match may be missing" in listing) == (2, True)
        assert "some plays are missing" in client.get(f"/history/{oldest}").text
        assert "missing" not in client.post("/history/delete-damaged", follow_redirects=True).text
    assert not list(tmp_path.glob("*damaged*"))


def test_the_hub_can_serve_a_tables_history_under_a_prefix(site):
    app, match_id = make_app("hub", None), site.table.snapshot.match_id
    for pages in (history_pages(lambda: (site.table, site.box.journal)), table_pages(lambda: None)):
        app.register_blueprint(pages, url_prefix="/tables/<table_id>")
    client = app.test_client()
    assert 'href="/tables/a/setup"' in client.get("/tables/a/history").text
    site.play(START)
    assert f'href="/tables/a/api/matches/{match_id}.xlsx"' in client.get(f"/tables/a/history/{match_id}").text


def test_a_deleted_match_leaves_the_copies_too(site, client):
    data, journal = site.box.data, site.box.journal
    kept = result(site, "Dad", "", (1, 0))
    (data / "journal.damaged-1.sqlite").write_bytes(journal.snapshot())
    deleted = result(site, "Zephyrine", "", (1, 0))
    site.new_match()
    (data / "before-restore").mkdir()
    for name in ("before-restore/journal.sqlite", "journal.damaged-2.sqlite"):
        (data / name).write_bytes(journal.snapshot())
    assert "that file is deleted too" in client.get(f"/history/{deleted}").text
    assert client.post(f"/history/{deleted}/delete").status_code == 302
    assert not any(b"Zephyrine" in file.read_bytes() for file in data.rglob("journal*"))
    assert [copy.name for copy in journal.damaged_copies()] == ["journal.damaged-1.sqlite"]
    with Journal(data / "before-restore" / "journal.sqlite") as replaced:
        assert [record.id for record in replaced.matches()] == [kept]
