import json
import os
import subprocess
import sys

import cv2
import pytest
from click.testing import CliRunner

from tests.vision.games.billon.games import RED_HOLE, watched
from touchline.cli import main

WATCH = [sys.executable, "-m", "touchline", "watch", "--board", "billon"]


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """A roll of red, and a flick that stops on the rim of a red hole."""
    path = tmp_path_factory.mktemp("films") / "match.mp4"
    _, table = watched()
    table.roll("red")
    table.flick((RED_HOLE[0] - 21, RED_HOLE[1]))
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 15, (800, 450))
    for frame in table.frames():
        writer.write(frame.pixels)
    writer.release()
    return path


def watch(film, *more):
    return CliRunner().invoke(main, ["watch", str(film), "--board", "billon", *more])


def test_a_doubt_is_printed_and_then_the_best_guess_the_same_every_time(film):
    printed = watch(film, "--json", "--set", "flicks=3").stdout
    start, roll, doubt, guess = map(json.loads, printed.splitlines())
    assert (start["t"], start["action"]) == (0, {"do": "start", "team": "home"})
    assert (roll["action"]["colour"], roll["state"]["flicks_left"]) == ("red", 3)
    assert doubt["ask"] == "That is close! Where did the puck stop?"
    assert roll["t"] < doubt["t"] == guess["t"]
    assert watch(film, "--json", "--set", "flicks=3").stdout == printed


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar_apart_from_the_rulings(film):
    screen, terminal = os.openpty()
    with subprocess.Popen([*WATCH, film], stdout=subprocess.PIPE, stderr=terminal, text=True) as process:
        os.close(terminal)
        shown = b""
        while b"100%" not in shown:
            shown += os.read(screen, 4096)
        printed = process.stdout.read()
    os.close(screen)
    assert "roll colour=red" in printed
    assert "%" not in printed


def test_a_truncated_film_is_one_line_with_nothing_from_the_decoder(film, tmp_path):
    (tmp_path / "cut.mp4").write_bytes(film.read_bytes()[:20_000])
    done = subprocess.run([*WATCH, tmp_path / "cut.mp4"], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.count("\n") == 1
    assert "cut.mp4: is not a film" in done.stderr
