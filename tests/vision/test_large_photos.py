import subprocess
import sys
from io import BytesIO

import numpy as np
import PIL.Image
import pytest
import pyvips

from referee.inputs import InputError
from vision import large_photos
from vision.large_photos import read_shrunk
from vision.pictures import decode_picture, shrunk


def photo(kind, orientation=1, **options):
    pixels = np.full((700, 1200, 3), 90, np.uint8)
    pixels[:300, :400], pixels[400:, 900:] = (255, 0, 0), (0, 200, 0)
    exif, file = PIL.Image.Exif(), BytesIO()
    exif[large_photos.ORIENTATION] = orientation
    PIL.Image.fromarray(pixels).save(file, kind, exif=exif.tobytes(), **options)
    return file.getvalue()


@pytest.fixture
def all_count_as_large(monkeypatch):
    monkeypatch.setattr(large_photos, "SMALL_MEGAPIXELS", 0)


HEIC = {"tile_size": 512, "enc_params": {"preset": "ultrafast"}}


@pytest.mark.parametrize("orientation", [1, 6])
@pytest.mark.parametrize(("kind", "options"), [("JPEG", {}), ("JPEG", {"progressive": True}), ("HEIF", HEIC)])
def test_shrinking_while_reading_gives_the_same_picture(all_count_as_large, kind, options, orientation):
    data = photo(kind, orientation, **options)
    pixels, scale = read_shrunk(BytesIO(data), 600)
    assert scale == 0.5
    assert np.abs(pixels.astype(int) - shrunk(decode_picture(data), 600)).mean() < 2


@pytest.mark.parametrize(("kind", "options"), [("JPEG", {}), ("PNG", {}), ("HEIF", HEIC)])
def test_a_photo_that_was_cut_short_is_refused_by_name(all_count_as_large, kind, options):
    data = photo(kind, **options)
    with pytest.raises(InputError, match="photo: is not a picture"):
        read_shrunk(BytesIO(data[: len(data) * 3 // 4]), 600, "photo")


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
def test_200_megapixels_are_read_within_the_memory_limit(tmp_path):
    path = tmp_path / "large.jpg"
    pyvips.Image.black(16320, 12240, bands=3).write_to_file(path)
    script = f"""
from vision.large_photos import read_shrunk
assert read_shrunk(open({str(path)!r}, "rb"), 1920)[0].shape == (1440, 1920, 3)
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""
    assert int(subprocess.check_output([sys.executable, "-c", script])) < 200_000
