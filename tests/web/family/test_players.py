import io
import json
import sqlite3
from collections import Counter
from contextlib import closing

import pytest
from playwright.sync_api import expect

from device.storage.backup import finish_restore, stage_restore, write_backup
from device.storage.journal import FILE_NAME, Journal
from device.table.players import LastingPlayers
from tests.device.storage.disks import read_only
from tests.device.storage.test_settings import FORMAT_1
from tests.web.boxes import BILLON_GOAL, KEYS, START, open_box
from tests.web.family.matches import billon_two_nil, result, striker_match, teams
from tests.web.screens import PHONE, assert_accessible, client_of, press
from web.app import create_app
from web.family import careers
from web.history.games import story_of

UNDO = {"do": "undo"}


def add(site, *names):
    return [LastingPlayers(site.box.journal).add(name, "fox") for name in names]


def played_by(journal, player):
    return careers.appearances(player, careers.counted_matches(journal))


def files_with(data, name):
    spellings = [name.encode(), json.dumps(name)[1:-1].encode()]
    files = [file for file in data.rglob("*") if file.is_file() and file.suffix != ".lock"]
    return [
        file.name for file in files if any(each.lower() in file.read_bytes().lower() for each in spellings)
    ]


def test_a_record_counts_the_finished_matches_whose_names_agree(site):
    result(site, " ＭＩＡ ", "Dad", (1, 0))
    result(site, ["Dad", "Léo"], ["mia"], (1, 1))
    result(site, "Léo", "Mia", (1, 0))
    result(site, ["Mia", "Dad"], "", (1, 0))
    result(site, "Mia", "Mia", (1, 0))
    result(site, "Miami", "Dad", (1, 0))
    result(site, "Mia", "Dad", (1, 0))
    site.play(UNDO)
    mia, dad = add(site, "Mia", "Dad")
    played = played_by(site.box.journal, mia)
    assert careers.outcomes(played) == {"won": 2, "drawn": 1, "lost": 1}
    assert careers.outcomes(played, dad) == {"won": 1, "drawn": 1}


def test_a_class_and_practice_count_for_nobody_and_no_pupil_is_offered(site, client):
    result(site, "Mia", "Grandpa", (1, 0))
    site.new_match(board="striker", teams=teams("Mia", ""), rules={"computer": "easy"})
    site.table.tap(START)
    site.table.tap({"do": "time_up"})
    assert site.table.snapshot.match.over
    in_class = result(site, ["Mia", "Haruto"], ["Sota"], (1, 0), class_id="3b")
    result(site, ["Haruto"], ["Sota"], (1, 0))  # Carried on from the lesson.
    site.new_match()
    result(site, ["Sota"], "", (1, 0))  # A friendly, which the first release did not mark as a class's.
    page = client.get("/players").text
    assert "Grandpa" in page and "Haruto" not in page and "Sota" not in page
    (mia,) = add(site, "Mia")
    assert len(played_by(site.box.journal, mia)) == 1
    client.post(f"/players/{mia.id}/delete")
    assert site.box.journal.match(in_class).setup.teams.home.players == ("Mia", "Haruto")


def test_figures_leave_out_undone_plays_and_head_starts(site):
    site.new_match(teams=teams("Mia", "Dad"), rules={"head_start_home": 1})
    site.play(START, *BILLON_GOAL, UNDO, BILLON_GOAL[-1])
    billon_two_nil(site, "Mia", "Dad")
    match_id = striker_match(site, "Dad", "Mia")
    journal, (mia, dad) = site.box.journal, add(site, "Mia", "Dad")
    striker, billon = careers.figures(journal, played_by(journal, mia))
    assert (billon.shots, billon.goals, billon.habit_counts) == ([1, 2], [1, 2], [0, 6, 0, 0, 0])
    assert careers.figures(journal, played_by(journal, dad))[1].habit_counts == [0, 0, 1, 0, 0]
    actions = [entry.ruling["action"] for entry in journal.entries(match_id)]
    cards = Counter(action["away"] for action in actions if action["do"] == "cards")
    assert (
        dict(zip((label.code for label in striker.story.habit_labels), striker.habit_counts, strict=True))
        == cards
    )


def test_matches_of_the_first_release_count(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as db:
        db.executescript((FORMAT_1 / "journal.sql").read_text("utf-8"))
    with open_box(tmp_path) as box:
        client = client_of(create_app(box, KEYS), KEYS.pin)
        box.table.tap({"do": "time_up"})
        assert careers.unclaimed_names(box.journal, []) == ["Étoiles"]
        player = LastingPlayers(box.journal).add("青チーム", "owl")
        (billon,) = careers.figures(box.journal, played_by(box.journal, player))
        assert billon.goals == [box.table.snapshot.match.state.score.home] and sum(billon.habit_counts)
        assert client.get(f"/players/{player.id}").status_code == 200
        for record in box.journal.matches():
            assert story_of(record, box.journal.entries(record.id)).plays


@pytest.mark.parametrize("name", ["Zéphyrine", "さくらこ"])
def test_a_deleted_player_leaves_no_byte_of_the_name_and_the_others_keep_their_records(site, client, name):
    data, journal = site.box.data, site.box.journal
    player, dad = add(site, name, "Dad")
    shared = billon_two_nil(site, name.upper(), "Dad")
    alone = result(site, [name], "", (1, 0))
    result(site, f"{name}チーム" if name > "z" else f"{name}'s team", ["Dad", name], (0, 1))
    client.post("/api/house-rules", data={"board": "billon", "rules_name": f"{name} v Dad"})
    client.post("/cup", data={"board": "billon", "kind": "round_robin", "names": f"{name}\nDad"})
    (data / "before-restore").mkdir()
    for copy in (data / "before-restore" / FILE_NAME, data / "journal.damaged-1.sqlite"):
        copy.write_bytes(journal.snapshot())
    site.new_match(teams=teams(name, ""))
    site.play(START)
    assert len(files_with(data, name)) >= 3

    assert client.post(f"/players/{player.id}/delete").status_code == 302
    site.play(START)
    assert files_with(data, name) == []
    for path in ("/api/state", "/setup", "/players", "/cup", "/history"):
        assert client.get(path).status_code == 200 and name not in client.get(path).text
    assert journal.match(shared) and not journal.match(alone) and not journal.warning
    assert careers.outcomes(played_by(journal, dad)) == {"won": 1, "lost": 1}
    assert [rules["name"] for rules in journal.preference("house_rules")] == ["… v Dad"]
    assert client.post(f"/players/{player.id}/delete").status_code == 404


def test_a_deletion_that_the_disk_refuses_says_so(site, client):
    (player,) = add(site, "Zéphyrine")
    with read_only(site.box.journal._db):
        assert client.post(f"/players/{player.id}/delete").status_code == 507
    assert site.box.journal.retry() and files_with(site.box.data, player.name) == []


def test_players_are_in_backups(site, tmp_path_factory):
    players, archive, data = add(site, "Dad", "Mia"), io.BytesIO(), tmp_path_factory.mktemp("other")
    write_backup(site.box.data, site.box.journal, archive)
    stage_restore(data, archive)
    finish_restore(data)
    with Journal(data / FILE_NAME) as journal:
        assert LastingPlayers(journal).all() == players


def test_names_need_the_pin(site):
    (mia,) = add(site, "Mia")
    match_id, stranger = billon_two_nil(site, "Mia", "Dad"), client_of(create_app(site.box, KEYS))
    pages = ["/players", f"/players/{mia.id}", "/cup", f"/history/{match_id}/print"]
    for path in (*pages, f"/api/matches/{match_id}/goals/4.mp4"):
        assert stranger.get(path).status_code == 401
    for path in ("/players", f"/players/{mia.id}/delete", "/cup", "/cup/play", "/cup/end"):
        assert stranger.post(path).status_code == 401


@pytest.mark.parametrize("name", ["", " \u200b", "x" * 41, "ＭＩＡ"])
def test_an_empty_long_or_taken_name_is_refused(site, client, name):
    players = add(site, "Mia")
    assert client.post("/players", data={"name": name}).status_code == 400
    assert LastingPlayers(site.box.journal).all() == players


def test_a_player_is_made_picked_followed_and_deleted_in_a_browser(site, screen):
    billon_two_nil(site, "<b>Mia</b>", "Dad")
    page = site.controller(screen, "/players", size=PHONE)
    press(page, "Dad")
    expect(page.locator(".squad a")).to_have_count(1)
    page.get_by_label("Name", exact=True).fill("<b>mia</b>")
    page.locator("[value=owl]").check()
    press(page, "Add the player")
    expect(page.locator(".squad a").first).to_contain_text("🦉<b>mia</b>")
    assert_accessible(page)

    page.goto(page.url.replace("players", "setup"))
    expect(page.locator("#picker .away [aria-pressed=true]")).to_contain_text("Dad")
    press(page, "Dad", "#picker .home")
    press(page, "To the pitch!")
    page.wait_for_url("**/")
    home, away = (team for _, team in site.table.snapshot.setup.teams)
    assert (home.name, home.players, away.name) == ("", ("<b>Mia</b>", "Dad"), "")

    page.goto(f"{page.url}players")
    page.locator(".squad a").first.click()
    expect(page.locator("#rivals .won b")).to_have_text("1")
    expect(page.locator("#billon .plot td:last-child")).to_have_text(["0", "4", "0", "0", "0"])
    assert_accessible(page)
    page.locator("summary").click()
    press(page, "Delete the player")
    press(page, "Yes")
    expect(page.locator(".squad a")).to_have_count(1)
    assert site.table.snapshot.setup.teams.home.players == ("Dad",)
