import io
import zipfile

import cv2
import numpy as np
import pytest

from device.storage.boards.archive import export_board, import_board
from device.storage.boards.shelf import Shelf
from device.storage.boards.workbench import Workbench
from referee.board import parse_board
from tests.vision.teaching.sheets import CORNERS_PX, PERSON, SIZE_MM, in_photo, on_a_table, sheet, with_pieces
from vision.locating import Locator
from vision.pictures import decode_picture, encode_jpeg

SHEET = sheet(10).pixels
CROPPING_PX = [(-60, -70), (1100, -60), (1120, 740), (-70, 750)]


def shows_a_person(data):
    return bool((np.abs(decode_picture(data).astype(int) - PERSON).max(2) < 70).any())


def draft(empty_file, pieces_file, pieces_corners_px=CORNERS_PX):
    sample = {"file": pieces_file, "at_px": in_photo(with_pieces(SHEET)[1][1], pieces_corners_px)}
    return {
        "format": 1,
        "name": "Sheet",
        "size_mm": SIZE_MM,
        "photo": {"file": empty_file, "corners_px": CORNERS_PX},
        "pieces": [{"kind": "ball", "diameter_mm": 24, "samples": [sample]}],
    }


def pictures(pieces_corners_px=CORNERS_PX):
    """The empty board with someone right at its edge, and the pieces with someone leaning over it."""
    empty = cv2.circle(on_a_table(SHEET), (640, 30), 16, PERSON, -1)
    pieces = cv2.circle(on_a_table(with_pieces(SHEET)[0], pieces_corners_px), (800, 340), 40, PERSON, -1)
    return empty, pieces


@pytest.mark.parametrize("corners_px", [CORNERS_PX, CROPPING_PX], ids=["whole", "cropped"])
def test_only_the_board_and_its_pieces_are_stored(tmp_path, corners_px):
    shelf = Shelf(tmp_path)
    bench = Workbench(shelf)
    empty, pieces = pictures(corners_px)
    board = shelf.get(bench.save(draft(bench.add(empty), bench.add(pieces), corners_px)))
    assert [shows_a_person(file.read_bytes()) for file in tmp_path.rglob("*.jpg")] == [False, False]
    (sample,) = board.pieces[0].samples
    x, y = np.round(sample.at_px).astype(int)
    stored, chip = cv2.imread(str(board.path.parent / sample.file)), np.s_[y - 25 : y + 25, x - 25 : x + 25]
    assert cv2.absdiff(stored[chip], pieces[chip]).mean() < 4


def test_a_room_that_an_earlier_release_stored_is_neither_exported_nor_imported(tmp_path):
    old, new = Shelf(tmp_path / "old"), Shelf(tmp_path / "new")
    files = dict(zip(("a.jpg", "b.jpg"), map(encode_jpeg, pictures()), strict=True))
    board = old.get(old.save(parse_board(draft(*files), tmp_path), files))
    with zipfile.ZipFile(io.BytesIO(export_board(board, Workbench(old)))) as archive:
        assert [shows_a_person(archive.read(name)) for name in archive.namelist()[1:]] == [False, False]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for file in board.path.parent.iterdir():
            archive.write(file, file.name)
    import_board(packed.getvalue(), "old.zip", Workbench(new), new)
    assert [shows_a_person(file.read_bytes()) for file in tmp_path.glob("new/*/*.jpg")] == [False, False]


def test_a_match_keeps_its_pictures_when_its_board_is_photographed_again(tmp_path):
    shelf, in_play = Shelf(tmp_path), []
    bench = Workbench(shelf, lambda: in_play)
    board_id = None
    for brightness in (1, 0.9, 0.8):
        empty = bench.add((pictures()[0] * brightness).astype(np.uint8))
        board_id = bench.save(draft(empty, None) | {"pieces": []}, board_id)
        in_play[:] = in_play or [shelf.get(board_id)]
    assert Locator(in_play[0]).reference.mean() > Locator(shelf.get(board_id)).reference.mean()
    assert len(list(tmp_path.rglob("*.jpg"))) == 2
