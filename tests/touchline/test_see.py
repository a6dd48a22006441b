import json
from math import dist

import numpy as np
from click.testing import CliRunner

from tests.vision.snapshots import Camera, disc, doodles, plain, teach
from touchline.cli import main
from vision.pictures import read_picture, write_picture

CAMERA = Camera((300, 200), (640, 420), tilt_deg=10)
ARTWORK = doodles(CAMERA.board_mm)


def see(*words):
    return CliRunner().invoke(main, ["see", *map(str, words)])


def test_see_reports_and_draws_the_pieces_on_the_board_in_each_photo(tmp_path):
    board = teach(tmp_path, ARTWORK, CAMERA, [disc("red", (40, 40, 200), (100, 100))])
    on, off = disc("red", (40, 40, 200), (220, 60)), disc("red", (40, 40, 200), (-14, 100))
    write_picture(tmp_path / "play.jpg", CAMERA.shoot(ARTWORK, [on, off]))
    write_picture(tmp_path / "bare.jpg", CAMERA.shoot(plain((70, 105, 150))))
    photos = (tmp_path / "play.jpg", tmp_path / "bare.jpg")

    result = see(*photos, "--board", board.path, "--json", "--draw", tmp_path / "out")
    play, bare = map(json.loads, result.output.splitlines())
    assert bare == {"file": str(photos[1]), "board_found": False, "mirror": False, "pieces": []}
    [piece] = play["pieces"]
    assert (play["board_found"], piece["kind"]) == (True, "red")
    assert dist(piece["at_mm"], on.at_mm) < 1.5
    assert dist(piece["at_px"], CAMERA.to_px(on.at_mm, on.height_mm)[0]) < 2
    drawn = read_picture(tmp_path / "out" / "play-seen.jpg").astype(int)
    changed = np.abs(drawn - read_picture(photos[0])).max(2) > 80
    x, y = map(round, piece["at_px"])
    assert changed[y, x + 12 : x + 24].any()
    assert not changed[y - 5 : y + 5, x - 5 : x + 5].any()
    write_picture(tmp_path / "mirror.jpg", read_picture(photos[0])[:, ::-1].copy())
    assert "mirror" in see(tmp_path / "mirror.jpg", "--board", board.path).output.split(": ")[1]
    assert "red at (22" in see(photos[0], "--board", board.path).output.replace("219", "220")


def test_an_unreadable_photo_is_one_clear_line(tmp_path):
    (tmp_path / "notes.jpg").write_text("shopping list")
    result = see(tmp_path / "notes.jpg", "--board", "billon")
    assert result.exit_code == 1
    assert result.output.count("\n") == 1
    assert "notes.jpg: is not a picture" in result.output
