import io
import re
import sqlite3
from contextlib import closing

import av
import numpy as np
import pytest

from device.watching.frame_loop import LocatedFrame
from tests.device.storage.test_settings import FORMAT_1
from tests.web.boxes import BILLON_GOAL, KEYS, START, open_box
from tests.web.family.matches import billon_two_nil, striker_match, teams
from tests.web.screens import PHONE, assert_accessible, client_of
from vision.locating import View
from vision.reports import Evidence, Frame, Proposal
from web.app import create_app
from web.history.clips import BAR_PX, FPS, NAME_PX
from web.history.games import story_of

MAGENTA = (255, 0, 255)


@pytest.fixture
def client(site):
    return client_of(create_app(site.box, KEYS), KEYS.pin)


def story(site, match_id):
    return story_of(site.box.journal.match(match_id), site.box.journal.entries(match_id))


def frames_of(reply):
    """Every fifth, in RGB."""
    assert (reply.status_code, reply.mimetype) == (200, "video/mp4")
    with av.open(io.BytesIO(reply.data)) as file:
        codec = file.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt, codec.profile) == ("h264", "yuv420p", "Constrained Baseline")
        return [frame.to_ndarray(format="rgb24") for n, frame in enumerate(file.decode()) if n % 5 == 0]


def first_goal(site, client, match_id, query=""):
    return client.get(f"/api/matches/{match_id}/goals/{story(site, match_id).goals()[0].number}.mp4{query}")


def share_of(colour, frame):
    return np.mean(np.abs(frame.astype(int) - colour).max(axis=2) < 30)


def test_a_billon_clip_shows_the_puck_reach_the_goal_and_stores_nothing(site, client):
    match_id = billon_two_nil(site, "Mia", "Dad")
    told, files = story(site, match_id), sorted(site.box.data.rglob("*"))
    for goal in told.goals():
        assert [move.to_mm for move in told.build_up(goal)] == [(280, 120), (335, 104)]
    frames = frames_of(first_goal(site, client, match_id))
    centre, goal = (np.s_[286:322, x - 18 : x + 18] for x in (400, 696))
    white = [
        [share_of((255,) * 3, frame[at]) > 0.4 for at in (centre, goal)] for frame in (frames[0], frames[-1])
    ]
    assert white == [[True, False], [False, True]]
    assert sorted(site.box.data.rglob("*")) == files


def test_every_striker_goal_has_a_build_up_that_ends_where_it_was_aimed(site, client):
    match_id = striker_match(site, "Mia", "Dad", seed=2)
    told = story(site, match_id)
    assert set(map(told.in_tie_break, told.goals())) == {True, False}
    for goal in told.goals():
        *_, shot = told.build_up(goal)
        assert len(shot.pieces) == len(goal.action["keepers"])
        assert shot.to_mm not in [keeper.at_mm for keeper in shot.pieces]
        assert (shot.to_mm[0] > shot.from_mm[0]) == (goal.scorer == "home")
    assert len(frames_of(first_goal(site, client, match_id, "?lang=ja"))) * 5 > 3 * FPS


def test_a_clip_has_no_pupils_name_and_none_that_the_font_lacks(site, client):
    def name_bar(home, **setup):
        site.new_match(teams=teams(home, ""), rules={"score_only": True}, **setup)
        site.play(START, {"do": "goal", "team": "home"})
        return frames_of(first_goal(site, client, site.table.snapshot.match_id))[0][:BAR_PX, :NAME_PX]

    nameless = name_bar("")
    assert not np.array_equal(name_bar("Léo"), nameless)
    assert np.array_equal(name_bar("鷗外"), nameless)
    assert np.array_equal(name_bar("Léo", class_id="3b"), nameless)


def test_the_cameras_picture_is_in_a_clip_only_when_asked_for_and_an_undone_goal_has_none(site, client):
    site.new_match()
    site.play(START, *BILLON_GOAL[:-1])
    board, match_id, replays = site.table.snapshot.board, site.table.snapshot.match_id, site.box.replays
    view = View.from_homography(np.eye(3), board.size_mm, (640, 360))
    replays.follow(LocatedFrame(Frame(np.full((360, 640, 3), MAGENTA, np.uint8), 1), board, view))
    site.table.propose([Proposal(BILLON_GOAL[-1], Evidence(1, 1))], site.table.watched[1])
    assert replays.get(site.table.snapshot.last.replay)
    assert "camera=1" in client.get(f"/history/{match_id}").text
    assert max(share_of(MAGENTA, frame) for frame in frames_of(first_goal(site, client, match_id))) == 0
    filmed = first_goal(site, client, match_id, "?camera=1")
    assert share_of(MAGENTA, frames_of(filmed)[0]) > 0.5
    site.play({"do": "undo"})
    assert client.get(filmed.request.path).json["error"]["code"] == "no_such_goal"
    site.play(BILLON_GOAL[-1])
    assert first_goal(site, client, match_id, "?camera=1").json["error"]["code"] == "not_filmed"


def test_a_browser_saves_the_clip_and_plays_it(site, screen):
    page = site.controller(screen, f"/history/{billon_two_nil(site, 'Mia', 'Dad')}", size=PHONE)
    with page.expect_download() as saved:
        page.locator("#clips a").first.click()
    assert re.fullmatch(r"touchline-[\w-]+-goal-1\.mp4", saved.value.suggested_filename)
    player = screen("about:blank")
    played = player.evaluate(
        """async (bytes) => {
          const video = Object.assign(document.createElement("video"), { muted: true });
          video.src = URL.createObjectURL(new Blob([new Uint8Array(bytes)], { type: "video/mp4" }));
          await video.play();
          return [video.videoWidth, Math.round(video.duration)];
        }""",
        list(saved.value.path().read_bytes()),
    )
    assert played == [800, 4]


def test_the_fullest_report_prints_on_one_page(site, screen):
    six = ["W" * 40] * 6
    site.new_match(
        teams={side: {"name": "W" * 40, "players": six} for side in ("home", "away")}, rules={"first_to": 14}
    )
    home_again = {"do": "correct", "attacker": "home"}
    site.play(START, *[*BILLON_GOAL, home_again] * 13, *BILLON_GOAL)
    page = site.controller(screen, f"/history/{site.table.snapshot.match_id}/print")
    for language in ("en", "ja", "fr"):
        page.goto(f"{page.url.partition('?')[0]}?lang={language}")
        page.locator("#shots .shot").first.wait_for()
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1
    assert_accessible(page)


def test_a_drill_and_a_match_against_the_computer_are_shown_as_such(site, client):
    site.new_match(teams=teams("Mia", ""), rules={"drill": "fingers"})
    site.play(START, BILLON_GOAL[-1])
    assert frames_of(first_goal(site, client, site.table.snapshot.match_id))
    site.new_match(board="striker", rules={"computer": "easy"})
    site.table.tap(START)
    listed = client.get("/history").text
    assert "1 / 5" in listed and "Computer" in listed and "Yellow team" not in listed


@pytest.mark.parametrize(("sound", "damaged"), [("attacker", "attackes"), ("pitch_mm", "pitch_mn")])
def test_an_old_match_with_a_damaged_word_still_has_its_page(tmp_path, sound, damaged):
    with closing(sqlite3.connect(tmp_path / "journal.sqlite")) as db:
        db.executescript((FORMAT_1 / "journal.sql").read_text("utf-8").replace(sound, damaged))
    with open_box(tmp_path) as box:
        client = client_of(create_app(box, KEYS), KEYS.pin)
        assert [client.get(f"/history/{each.id}").status_code for each in box.journal.matches()] == [200, 200]
