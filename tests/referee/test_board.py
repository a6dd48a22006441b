import re

import pytest

from referee.board import load_board
from referee.inputs import InputError
from tests.referee.playing import BOARDS, small_board


def edited(tmp_path, game, edit):
    path = tmp_path / "mine.toml"
    path.write_bytes(edit((BOARDS / f"{game}.toml").read_text("utf-8")).encode())
    return path


@pytest.mark.parametrize(
    ("game", "old", "new", "error"),
    [
        ("striker", '["right", "wing"]', '["right", "z9"]', "the line right-z9 names an unknown square, z9"),
        ("striker", 'id = "wing"', 'id = "low"', "two squares are called low"),
        ("striker", "[260, 170]", "[210, 170]", "the squares low and wing overlap"),
        ("striker", 'home = "centre", ', "", "home needs exactly one centre square"),
        ("striker", "centre = [20, 120], ", "", "goals_mm.home.centre: is missing"),
        ("striker", ", long_right = [40, 55]", "", "away has a long-shot square but no long goal"),
        ("striker", "turns = 8", "turns = 9", "9 turns need a time track of 10 spaces"),
        ("striker", "[250, 250]", "[250, 350]", "card_slots_mm.away lies off the board"),
        ("billon", "[260, 180]", "[260, 90]", "the holes red (260, 60) and blue (260, 90) overlap"),
        ("billon", "goal_mm = [355, 120]\n", "", "ends.away.goal_mm: is missing"),
        ("billon", "[140, 60]", "[140, 10]", "blue (140, 10) lies off the pitch"),
        ("billon", '"green"]', '"pink"]', "the die shows pink, but no hole does"),
        ("billon", "centre_mm", "center_mm", "center_mm: is not a known key"),
        ("billon", "[400, 300]", "[400, nan]", "size_mm.2: must be a number"),
        ("billon", 'game = "billon"', 'game = "chess"', "game: must be one of: billon, striker"),
        ("billon", "format = 1", "format = 2\nfuture = 1", "made by a newer Touchline (format 2)"),
        ("billon", "format = 1", "format = ", "is not valid TOML"),
        ("billon", "format = 1", "a = " + "[" * 5000, "is nested too deeply"),
        ("billon", "format = 1", "#" * (1 << 20), "is larger than 1024 kB"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_board_names_its_file_and_the_cause(tmp_path, game, old, new, error):
    with pytest.raises(InputError, match=rf"mine\.toml: .*{re.escape(error)}"):
        load_board(edited(tmp_path, game, lambda text: text.replace(old, new)))


@pytest.mark.parametrize("game", ["billon", "striker"])
@pytest.mark.parametrize(
    "saved",
    [lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n"), str.upper, str.title],
    ids=["windows", "upper", "title"],
)
def test_a_board_reads_the_same_however_it_was_saved(tmp_path, game, saved):
    assert load_board(edited(tmp_path, game, saved)).layout == small_board(game).layout


@pytest.mark.parametrize("game", ["billon", "striker"])
def test_a_board_is_written_as_it_is_read(tmp_path, game):
    board = load_board(game)
    assert load_board(edited(tmp_path, game, lambda _: board.as_toml())).as_json() == board.as_json()
