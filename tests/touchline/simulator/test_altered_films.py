"""The benchmark of altered films tells right calls from wrong ones."""

import json
import shutil

import pytest
from click.testing import CliRunner

from referee.board import KIT_FOLDER
from tests.benchmarks.alterations import ALTERATIONS, Alterer, retimed
from tests.benchmarks.altered_films import main
from tests.device.cameras.played import FPS, SIZE_PX, write_film
from tests.vision.games.billon.games import OPEN_PITCH, RED_HOLE, flick, roll, watched


@pytest.fixture(scope="module")
def play():
    _, table = watched(fps=FPS, size_px=SIZE_PX)
    table.roll("red")
    table.flick(RED_HOLE)
    table.wait(0.5)
    return list(table.frames()), [play.t for play in table.plays]


@pytest.mark.parametrize("name", ALTERATIONS)
def test_each_alteration_changes_the_film(play, name):
    frames, alterer = play[0][::3], Alterer({name}, 0, SIZE_PX)
    shown = (alterer.altered(frame).pixels.tobytes() for frame in retimed(iter(frames), {name}))
    assert any(pixels != frame.pixels.tobytes() for pixels, frame in zip(shown, frames, strict=False))


@pytest.mark.parametrize(
    ("true_mm", "summary"),
    [
        (RED_HOLE, "2 of 2 plays right, 0 questions, 0 wrong"),
        (OPEN_PITCH, "1 of 2 plays right, 0 questions, 1 wrong"),
    ],
)
def test_the_calls_are_held_against_the_rulings_beside_the_film(play, tmp_path, true_mm, summary):
    frames, times = play
    shutil.copytree(KIT_FOLDER / "billon", tmp_path, dirs_exist_ok=True)
    write_film(tmp_path / "film.avi", frames)
    truths = zip(times, (roll("red"), flick(true_mm)), strict=True)
    lines = (json.dumps({"t": t, "action": action, "calls": []}) for t, action in truths)
    (tmp_path / "film.jsonl").write_text("\n".join(lines))
    result = CliRunner().invoke(main, [str(tmp_path), "--alter", "mirror", "--alter", "cast"])
    assert result.stdout.startswith(summary), result.output
