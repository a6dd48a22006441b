import json

import pytest
from click.testing import CliRunner

from tests.referee.playing import BOARDS
from touchline.cli import main

ACTIONS = """\
{"do": "start", "team": "home"}
{"do": "flick", "rest_mm": [220, 120]}
{"do": "roll", "colour": "green"}
{"do": "flick", "rest_mm": [220, 120]}
{"do": "flick", "rest_mm": [355, 120]}
"""


def replay(tmp_path, content, *more):
    path = tmp_path / "match.jsonl"
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return CliRunner().invoke(main, ["replay", str(path), "--board", str(BOARDS / "billon.toml"), *more])


def test_every_action_gets_a_ruling(tmp_path):
    rulings = [json.loads(line) for line in replay(tmp_path, ACTIONS, "--json").stdout.splitlines()]
    assert [[call["call"] for call in ruling["calls"]] for ruling in rulings] == [
        ["kick_off"], ["refused"], [], ["flick_spent"], ["goal"]
    ]  # fmt: skip
    assert rulings[-1]["state"]["score"] == {"home": 1, "away": 0}


def test_people_are_told_the_side_and_the_rule(tmp_path):
    assert "GOAL (home): In the green hole from the opposing half." in replay(tmp_path, ACTIONS).stdout
    assert "TURNOVER (away): No flicks" in replay(tmp_path, ACTIONS, "--set", "Flicks = 1").stdout


def test_a_file_reads_the_same_however_it_was_saved_and_so_do_its_rulings(tmp_path):
    clean = replay(tmp_path, ACTIONS, "--json").stdout
    untidy = "\ufeff" + ACTIONS.replace("red", "ｒｅｄ").upper().replace("\n", "\r \r\n")
    assert replay(tmp_path, untidy, "--json").stdout == replay(tmp_path, clean, "--json").stdout == clean


@pytest.mark.parametrize(
    ("content", "error"),
    [
        (None, "match.jsonl: cannot be read"),
        (ACTIONS + '{"do": "ro', "match.jsonl: line 6: is not valid JSON"),
        ("\n", "match.jsonl: holds no action"),
        ('{"do": "flick", "rest_mm": [NaN, 1]}', "NaN is not a number"),
        ("[1, 2]", "match.jsonl: line 1: is not an action"),
        ("[" * 100_000, "match.jsonl: line 1: is nested too deeply"),
        (ACTIONS.encode("utf-16"), "match.jsonl: is not UTF-8"),
    ],
    ids=["missing", "cut", "empty", "nan", "list", "deep", "utf-16"],
)
def test_an_unreadable_file_is_one_line(tmp_path, content, error):
    result = replay(tmp_path, content)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert error in result.stderr
