import pytest
from playwright.sync_api import expect

from device.storage.match_setup import MatchSetup
from device.table.cup import begin_cup, cup_progress, play_fixture
from device.table.table import Stale
from tests.web.boxes import START, Site, open_box
from tests.web.family.matches import finish
from tests.web.screens import PHONE, assert_accessible, press

NAMES = ["Mia", "Dad", "はな"]
UNDO = {"do": "undo"}


def play_next(site):
    fixture = cup_progress(site.table).to_play[0]
    play_fixture(site.table, fixture.key, site.table.snapshot.version)
    return fixture


def points(site):
    return {line.team: line.points for line in cup_progress(site.table).standings if line.points}


def test_a_league_follows_undo_corrections_and_deletions_across_a_restart(tmp_path):
    with open_box(tmp_path) as box:
        site = Site(box, 0)
        begin_cup(site.table, NAMES, "round_robin", MatchSetup())
        first = play_next(site)
        match_id = finish(site, 1, 0)
    with open_box(tmp_path) as box:
        site = Site(box, 0)
        assert points(site) == {first.home: 3}
        site.play({"do": "correct", "score": {"home": 1, "away": 1}})
        assert points(site) == {first.home: 1, first.away: 1}
        site.play(UNDO, UNDO)
        assert (points(site), cup_progress(site.table).at_table) == ({}, first)
        site.play({"do": "correct", "score": {"home": 0, "away": 2}})
        site.table.start_or_pause()  # The rematch is a friendly.
        finish(site, 2, 0)
        assert points(site) == {first.away: 3}
        site.table.delete_match(match_id)
        assert len(cup_progress(site.table).to_play) == 3
        for goals in (1, 2, 3):
            last = play_next(site)
            finish(site, goals, 0)
        assert cup_progress(site.table).champions == [last.home]
        assert box.journal.undelivered() == []


@pytest.mark.parametrize("rules", [{}, {"score_only": True}])
@pytest.mark.parametrize("game", ["billon", "striker"])
def test_a_level_knock_out_match_goes_to_a_shoot_out(site, game, rules):
    begin_cup(site.table, NAMES, "knock_out", MatchSetup(board=game, rules=rules, time_limit_s=180))
    semi_final = play_next(site)
    site.play(START, {"do": "time_up"})
    assert site.table.snapshot.match.state.period == "shootout"
    assert cup_progress(site.table).at_table == semi_final
    site.play({"do": "correct", "shootout": {"home": 0, "away": 1}, "end": True})
    assert semi_final.away in play_next(site).teams


def test_playing_a_semi_final_again_takes_back_the_final(site):
    begin_cup(site.table, NAMES, "knock_out", MatchSetup())
    semi_final = play_next(site)
    finish(site, 2, 0)
    final = play_next(site)
    finish(site, 2, 0)
    assert cup_progress(site.table).champions == [final.home]
    play_fixture(site.table, semi_final.key, site.table.snapshot.version)
    finish(site, 0, 2)
    progress = cup_progress(site.table)
    assert not progress.champions and semi_final.away in progress.to_play[0].teams


def test_a_second_tap_or_an_old_page_replaces_no_match(site):
    begin_cup(site.table, NAMES, "round_robin", MatchSetup())
    version, (first, second, _) = site.table.snapshot.version, cup_progress(site.table).to_play
    play_fixture(site.table, first.key, version)
    site.play(START)
    match_id = site.table.snapshot.match_id
    play_fixture(site.table, first.key, version)
    for key in (second.key, "no such"):
        with pytest.raises(Stale):
            play_fixture(site.table, key, version)
    assert site.table.snapshot.match_id == match_id


@pytest.mark.parametrize(
    ("form", "code"),
    [
        ({"names": "Mia\r\n\r\n"}, "cup_size"),
        ({"names": ",".join(map(str, range(17)))}, "cup_size"),
        ({"names": "Mia、ｍｉａ"}, "cup_name_twice"),
        ({"billon.score_only": "true"}, "cup_never_ends"),
        ({"kind": "swiss"}, "not_a_choice"),
    ],
)
def test_a_cup_that_could_not_be_played_is_refused(site, client, form, code):
    reply = client.post("/cup", data={"board": "billon", "kind": "knock_out", "names": "Mia\nDad"} | form)
    assert (reply.status_code, reply.json["error"]["code"], cup_progress(site.table)) == (400, code, None)


def test_a_cup_in_a_browser(site, screen):
    page = site.controller(screen, "/cup", size=PHONE)
    page.locator("textarea").fill("Mia\nmia")
    press(page, "Start the cup")
    expect(page.locator("#toast")).to_contain_text("twice")
    assert_accessible(page)
    page.locator("textarea").fill("Mia\n<i>Dad</i>")
    press(page, "Start the cup")
    home = page.locator(".versus .home").inner_text()
    press(page, "To the pitch!")
    expect(page.locator("#goals-home")).to_have_text("0")
    finish(site, 2, 0)
    page.locator("#to-cup").click()
    expect(page.locator("#champions strong")).to_have_text(home)
    assert_accessible(page)
    site.play(UNDO)
    expect(page.locator("#next")).to_contain_text("Being played now")
    press(page, "End the cup")
    press(page, "Yes")
    expect(page.locator("#new-cup")).to_be_visible()
