from io import BytesIO

import numpy as np
import PIL.Image
import pytest

from referee.inputs import InputError
from vision.pictures import LIMIT_BYTES, decode_picture, encode_jpeg, read_picture, write_picture

PIXELS = np.random.default_rng(0).integers(0, 255, (40, 64, 3), np.uint8)


def saved(mode, size, kind="PNG", **options):
    file = BytesIO()
    PIL.Image.new(mode, size).save(file, kind, **options)
    return file.getvalue()


def test_a_written_picture_reads_back(tmp_path):
    write_picture(tmp_path / "新しい" / "a.PNG", PIXELS)
    assert (read_picture(tmp_path / "新しい" / "a.PNG") == PIXELS).all()


@pytest.mark.parametrize("mode", ["L", "RGBA", "P", "I;16"])
def test_every_kind_of_pixel_becomes_three_bytes(mode):
    pixels = decode_picture(saved(mode, (64, 40)))
    assert (pixels.shape, pixels.dtype) == ((40, 64, 3), np.uint8)


@pytest.mark.parametrize("kind", ["JPEG", "HEIF"])
def test_a_phone_photo_is_turned_upright(kind):
    exif = PIL.Image.Exif()
    exif[0x0112] = 6
    assert decode_picture(saved("RGB", (64, 40), kind, exif=exif.tobytes())).shape == (64, 40, 3)


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: b"", "is not a picture"),
        (lambda: b"name = 'pine'", "is not a picture"),
        (lambda: encode_jpeg(PIXELS)[:200], "is not a picture"),
        (lambda: saved("RGB", (64, 40))[:50], "is not a picture"),
        (lambda: saved("1", (9000, 6000)), "has more than 50 megapixels"),
        (lambda: saved("1", (12000, 9000)), "has more than 50 megapixels"),
        (lambda: saved("RGB", (500, 4)), "is less than 32 pixels"),
        (lambda: saved("RGB", (60000, 40)), "is too long and narrow"),
        (lambda: bytes(LIMIT_BYTES + 1), "is larger than"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_what_is_no_usable_picture_is_refused_by_name(make, said):
    with pytest.raises(InputError, match=f"photo: {said}"):
        decode_picture(make(), "photo")


def test_a_place_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot be written"):
        write_picture(tmp_path / "file" / "a.jpg", PIXELS)
