import errno
import random
import shutil
from pathlib import Path

from device.storage.boards.shelf import Shelf
from device.storage.match_setup import MatchSetup
from referee.board import load_board
from tests.web.boxes import START, open_box
from web.app import create_app

KIT = load_board("billon")


def shelve(data, name):
    files = {file.name: file.read_bytes() for file in KIT.path.parent.glob("*.png")}
    return Shelf(data / "boards").save(KIT.model_copy(update={"name": name}), files)


def test_one_flipped_byte_of_a_board_stops_nothing_and_hides_no_other(tmp_path):
    sound = tmp_path / "sound"
    hurt_id, _ = shelve(sound, "Hurt"), shelve(sound, "Spared")
    with open_box(sound) as box:
        box.table.new_match(MatchSetup(board=hurt_id))
        box.table.tap(START)
    data, rng, told = shutil.copytree(sound, tmp_path / "data"), random.Random(0), 0
    files = [data / "boards" / hurt_id / name for name in ("board.toml",) * 40 + ("board.png", "pieces.png")]
    for n, file in enumerate(files):
        whole = file.read_bytes()
        flipped = bytearray(whole)
        flipped[rng.randrange(len(whole))] ^= rng.choice([0xFF, 1 << rng.randrange(8)])
        file.write_bytes(flipped)
        with open_box(data) as box:
            client = create_app(box, None).test_client()
            page = client.get("/boards").text
            assert "Spared" in page
            assert box.table.snapshot.match.public_state()["awaiting"] == "roll"
            told += "is damaged" in page
            assert ("is damaged" in page) != (hurt_id in box.shelf.boards())
            if n % 10 == 0 or file.suffix == ".png":
                assert "Spared" in client.get("/setup").text
                assert client.get(f"/boards/{hurt_id}/export").status_code in (200, 400)
        assert file.read_bytes() == flipped
        file.write_bytes(whole)
    assert told > 20


def test_a_board_on_a_read_only_folder_is_not_deleted_and_the_page_says_why(tmp_path, monkeypatch):
    def refuse(*_):  # Permissions do not stop root, as whom CI may run.
        raise OSError(errno.EROFS, "Read-only file system")

    board_id = shelve(tmp_path, "Kept")
    with open_box(tmp_path) as box:
        monkeypatch.setattr(Path, "rename", refuse)
        reply = (
            create_app(box, None)
            .test_client()
            .post(f"/boards/{board_id}/delete", headers={"Origin": "http://localhost"})
        )
        assert (reply.status_code, "Read-only file system" in reply.text) == (400, True)
        assert box.shelf.get(board_id).name == "Kept"
