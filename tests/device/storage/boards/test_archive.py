import io
import time
import zipfile
from pathlib import Path

import pytest

from device.storage.boards.archive import export_board, import_board
from device.storage.boards.shelf import Shelf
from device.storage.boards.workbench import Workbench
from referee.board import load_board
from referee.inputs import InputError

KIT = load_board("billon")
FILES = {file.name: file.read_bytes() for file in KIT.path.parent.glob("*.*")}


@pytest.fixture
def shelf(tmp_path):
    return Shelf(tmp_path / "boards")


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def test_an_exported_board_arrives_whole_on_another_box(shelf):
    arrived = shelf.get(
        import_board(export_board(KIT, Workbench(Shelf())), "kit.zip", Workbench(shelf), shelf)
    )
    assert (arrived.layout, arrived.markers) == (KIT.layout, KIT.markers)
    assert (arrived.path.parent / arrived.photo.file).read_bytes() == FILES[KIT.photo.file]


def test_importing_twice_makes_one_board_even_in_1970(shelf, monkeypatch):
    bench = Workbench(shelf)
    board_id = import_board(zipped(FILES), "kit.zip", bench, shelf)
    monkeypatch.setattr(time, "time", lambda: 0)
    assert import_board(export_board(shelf.get(board_id), bench), "kit.zip", bench, shelf) == board_id
    assert len(list(shelf.path(board_id).parent.parent.iterdir())) == 1


def test_a_folder_packed_by_hand_is_a_board_too(shelf):
    packed = zipped({f"My board/{name.upper()}": data for name, data in FILES.items()})
    assert shelf.get(import_board(packed, "kit.zip", Workbench(shelf), shelf)).layout == KIT.layout


@pytest.mark.parametrize(
    ("packed", "error"),
    [
        (b"junk", "kit.zip: is not a board"),
        (zipped({"notes.txt": b""}), "kit.zip: is not a board"),
        (zipped({"backup.json": b"{}"} | {f"boards/a/{n}": d for n, d in FILES.items()}), "is a backup"),
        (zipped({"board.toml": FILES["board.toml"]}), "kit.zip: board.png: is missing"),
        (zipped(FILES | {"board.png": b"junk"}), "is not a picture"),
        (zipped(FILES | {"board.toml": b"format = 2"}), "newer Touchline"),
        (zipped(FILES | {"large": bytes(41 << 20)}), "kit.zip: holds more than"),
        (
            zipped(FILES | {"board.toml": FILES["board.toml"].replace(b"board.png", b"../../x.png")}),
            "is missing",
        ),
    ],
    ids=["junk", "no board", "backup", "no picture", "bad picture", "newer", "large", "outside"],
)
def test_a_bad_archive_is_refused_and_leaves_nothing(shelf, tmp_path, packed, error):
    with pytest.raises(InputError, match=error):
        import_board(packed, "kit.zip", Workbench(shelf), shelf)
    assert not list(tmp_path.rglob("*.*"))


def test_a_format_1_board_opens_whole():
    for game in ("billon", "striker"):
        board = load_board(Path(__file__).parents[3] / "fixtures" / "format-1" / f"{game}.toml")
        assert (board.game, len(board.markers), board.photo.file) == (game, 8, "board.png")
