import os
import time

import cv2
import numpy as np
import pytest

from device.cameras.film import Film
from referee.inputs import InputError


def write_film(path, frames=50, fps=10):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), fps, (160, 120))
    for n in range(frames):
        writer.write(np.random.default_rng(n).integers(0, 256, (120, 160, 3), np.uint8))
    writer.release()
    return path


def test_frames_carry_the_films_own_times(tmp_path):
    with Film(write_film(tmp_path / "試合 %d.avi")) as film:
        assert film.frames == 50
        assert [frame.t for frame in film] == pytest.approx([n / 10 for n in range(50)])
        assert film.finished
        assert film.read() is None


def test_a_paced_film_is_no_faster_than_life(tmp_path):
    began = time.monotonic()
    assert len(list(Film(write_film(tmp_path / "a.avi", frames=4), paced=True))) == 4
    assert time.monotonic() - began >= 0.3


def test_a_film_that_is_cut_short_gives_its_frames_and_then_says_so(tmp_path):
    path = write_film(tmp_path / "a.avi")
    os.truncate(path, path.stat().st_size // 2)
    frames = []
    with pytest.raises(InputError, match=r"a\.avi: is damaged or cut short: it stops at 2\.\d of 5\.0 s"):
        frames.extend(Film(path))
    assert len(frames) > 20


@pytest.mark.parametrize("content", [b"", b"not a film"])
def test_what_is_no_film_is_refused_at_once(tmp_path, content):
    (tmp_path / "a.mp4").write_bytes(content)
    with pytest.raises(InputError, match=r"a\.mp4: is not a film"):
        Film(tmp_path / "a.mp4")


@pytest.mark.parametrize("name", ["missing.mp4", "."])
def test_what_is_no_file_is_refused_at_once(tmp_path, name):
    with pytest.raises(InputError, match="is not a file that can be opened"):
        Film(tmp_path / name)
