"""A game that is only named in the registry is refereed, stored, announced and served like the others."""

import pytest

from device.gpio.tunes import tunes_for
from referee.games import GAMES
from referee.messages import Message
from tests.referee.tug import BOARD, Tug
from tests.web.boxes import KEYS, START, open_box
from tests.web.play.test_api import play
from tests.web.screens import client_of
from vision.reports import Answer, Question
from web.app import create_app

WINS, HOLDS, SNAPS = ({"do": "pull", "attack": 2, "defence": defence} for defence in (1, 2, 9))


@pytest.fixture
def board_file(tmp_path, monkeypatch):
    monkeypatch.setitem(GAMES, "tug", Tug)
    (tmp_path / "tug.toml").write_text(BOARD)
    return str(tmp_path / "tug.toml")


def test_a_third_game_from_kick_off_through_a_restart_to_the_history(tmp_path, board_file):
    with open_box(tmp_path / "data") as box:
        client, updates = client_of(create_app(box, KEYS), KEYS.pin), []
        box.table.subscribe(updates.append)
        setup = {"board": box.shelf.lend(board_file), "rules": {"head_start_away": 1}}
        match_id = client.post("/api/match", json=setup).json["match"]
        refusal = play(client, START, SNAPS)
        assert (refusal["action"], refusal["calls"][0]["side"]) == ({"do": "pull"}, "away")
        play(client, WINS, HOLDS)
        assert tunes_for(updates[-1]) == ["turnover"]
        who = Question(Message("who", "Who?"), (Answer(Message("home", "Home"), (WINS,)),))
        box.table.propose([who], box.table.watched[1])
        box.table.finish()

    with open_box(tmp_path / "data") as box:
        client = client_of(create_app(box, KEYS), KEYS.pin)
        live = client.get("/api/state").json
        assert (live["game"], live["state"]["score"]) == ("tug", {"home": 1, "away": 1})
        client.post("/api/answer", json={"question": live["question"]["id"], "choice": 0})
        assert client.get("/api/state").json["state"]["winner"] == "home"
        reopened = play(client, {"do": "correct", "score": {"home": 1, "away": 0}})
        assert reopened["state"]["period"] == "tugging"
        play(client, HOLDS, WINS)
        assert client.get(f"/api/matches/{match_id}").json["state"]["winner"] == "home"
        assert "stalemate" in client.get(f"/api/matches/{match_id}.csv").text
