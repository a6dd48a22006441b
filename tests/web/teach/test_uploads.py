from io import BytesIO

import PIL.Image
import pytest

from device.storage.boards.shelf import Shelf
from web.common.app import make_app
from web.teach.pages import board_pages


@pytest.fixture
def client(tmp_path):
    """The pages as a hub has them, with no camera."""
    app = make_app("hub", None)
    app.register_blueprint(board_pages(Shelf(tmp_path), tuple))
    return app.test_client()


def upload(client, size, kind, mode="RGB"):
    file = BytesIO()
    PIL.Image.new(mode, size).save(file, kind)
    file.seek(0)
    return client.post(
        "/api/teach/pictures", data={"picture": (file, "photo")}, headers={"Origin": "http://localhost"}
    )


@pytest.mark.parametrize(("size", "kind", "mode"), [((640, 480), "HEIF", "RGB"), ((8200, 6150), "JPEG", "L")])
def test_an_iphones_photo_and_one_of_over_50_megapixels_are_taken(client, size, kind, mode):
    held = client.get(f"/api/teach/pictures/{upload(client, size, kind, mode).json['file']}")
    assert PIL.Image.open(BytesIO(held.data)).size == min(size, (1920, 1440))


def test_a_strip_is_refused_by_name(client):
    reply = upload(client, (60000, 40), "PNG")
    assert (reply.status_code, reply.json["error"]["text"][:29]) == (400, "photo: is too long and narrow")


def test_corners_that_go_the_wrong_way_round_are_refused(client):
    corners_px = [(10, 10), (10, 400), (600, 400), (600, 10)]
    photo = {"file": upload(client, (640, 480), "PNG").json["file"], "corners_px": corners_px}
    reply = client.post("/api/teach/flatten", json={"photo": photo, "size_mm": (420, 297)})
    assert reply.json["error"]["code"] == "crossed_corners"
