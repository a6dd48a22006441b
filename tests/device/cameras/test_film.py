import os
import time
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from av.video.reformatter import ColorPrimaries, Colorspace, ColorTrc, VideoReformatter

from device.cameras.decoding import PixelConverter
from device.cameras.film import Film
from referee.inputs import InputError


def write_film(path, frames=50, fps=10):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), fps, (160, 120))
    for n in range(frames):
        writer.write(np.random.default_rng(n).integers(0, 256, (120, 160, 3), np.uint8))
    writer.release()
    return path


def test_frames_carry_the_films_own_times(tmp_path):
    with Film(write_film(tmp_path / "a.avi").rename(tmp_path / "試合 %d.avi")) as film:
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


def noise(n):
    return np.random.default_rng(n).integers(0, 256, (48, 64, 3), np.uint8)


def encode(path, pictures, codec="libx264", fps=10, times_ms=None, sound_s=0, prepare=None, **options):
    with av.open(str(path), "w", **options) as file:
        video = file.add_stream(codec, fps)
        video.height, video.width = pictures[0].shape[:2]
        if times_ms:
            video.codec_context.time_base = Fraction(1, 1000)
        if prepare:
            prepare(video)
        sound = file.add_stream("aac", 8000, layout="mono") if sound_s else None
        for n, pixels in enumerate(pictures):
            picture = av.VideoFrame.from_ndarray(pixels, "bgr24")
            picture.pts = times_ms[n] if times_ms else n
            file.mux(video.encode(picture))
        file.mux(video.encode())
        if sound:
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000 * sound_s), np.float32), "fltp", "mono")
            silence.sample_rate, silence.pts = 8000, 0
            file.mux(sound.encode(silence) + sound.encode())
    return path


def times(path):
    return [frame.t for frame in Film(path)]


FIFTY = [noise(n) for n in range(50)]


@pytest.mark.parametrize("name", ["a.mkv", "a.mp4", "a.mov", "a.ts", "a.flv"])
def test_a_film_whose_sound_runs_on_is_whole(tmp_path, name):
    assert times(encode(tmp_path / name, FIFTY, sound_s=12)) == pytest.approx(np.arange(50) / 10, abs=0.002)


@pytest.mark.parametrize("name", ["a.mkv", "a.mp4", "a.flv"])
@pytest.mark.parametrize("sound_s", [0, 5, 12])
def test_a_cut_film_is_reported_in_any_container_that_states_its_length(tmp_path, name, sound_s):
    index_first = {"movflags": "faststart"} if name == "a.mp4" else {}
    path = encode(tmp_path / name, FIFTY, sound_s=sound_s, container_options=index_first)
    os.truncate(path, path.stat().st_size // 2)
    with pytest.raises(InputError, match=r"cut short: it stops at [12]"):
        times(path)


def test_a_film_with_its_middle_wiped_gives_both_ends_and_then_says_so(tmp_path):
    path = encode(tmp_path / "a.mp4", FIFTY, prepare=lambda video: setattr(video, "gop_size", 1))
    content = bytearray(path.read_bytes())
    third = len(content) // 3
    content[third : 2 * third] = bytes(third)
    path.write_bytes(content)
    frames = []
    with pytest.raises(InputError, match=r"is damaged: 1\.\d s of it cannot be read"):
        frames.extend(Film(path))
    assert frames[-1].t == pytest.approx(4.9)


@pytest.mark.parametrize("fps", [15, 60])
def test_a_bare_stream_runs_at_its_own_rate(tmp_path, fps):
    assert times(encode(tmp_path / "a.h264", FIFTY, fps=fps)) == pytest.approx(np.arange(50) / fps)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_an_uneven_rate_and_a_late_start_keep_their_times(tmp_path, name):
    times_ms = [7000, 7016, 7033, 7100, 9500, 9533, 9600]
    path = encode(tmp_path / name, FIFTY[:7], fps=60, times_ms=times_ms)
    assert times(path) == pytest.approx([(ms - 7000) / 1000 for ms in times_ms])


def test_time_goes_on_where_two_films_were_joined(tmp_path):
    path = encode(tmp_path / "a.ts", FIFTY[:20])
    path.write_bytes(path.read_bytes() * 2)
    assert times(path) == pytest.approx(np.arange(40) / 10)


@pytest.mark.parametrize("turns", range(4))
def test_a_phones_rotation_is_applied(tmp_path, turns):
    corner = np.zeros((48, 64, 3), np.uint8)
    corner[:16, :16] = 255
    path = encode(tmp_path / "a.mp4", [corner], prepare=lambda video: video.set_display_rotation(90 * turns))
    assert np.array_equal(Film(path).read().pixels > 128, np.rot90(corner, turns) > 128)


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "libx264"), ("a.webm", "libvpx"), ("a.avi", "mpeg4")])
def test_an_ordinary_film_has_the_pixels_that_opencv_reads(tmp_path, name, codec):
    path = encode(tmp_path / name, FIFTY[:5], codec)
    capture = cv2.VideoCapture(str(path))
    differences = [cv2.absdiff(frame.pixels, capture.read()[1]).max() for frame in Film(path)]
    assert differences == [0] * 5


@pytest.mark.parametrize(("curve", "white"), [(ColorTrc.ARIB_STD_B67, 0.75), (ColorTrc.SMPTE2084, 0.58)])
def test_an_hdr_film_has_ordinary_colours(tmp_path, curve, white):
    """Swatches are encoded by BT.2100 and BT.2087, with paper white where BT.2408 puts it."""
    swatches = np.array([(255, 255, 255), (128, 128, 128), (50, 50, 200), (70, 160, 60), (190, 90, 40)])
    to_wide = [[0.8956, 0.0880, 0.0164], [0.0114, 0.9195, 0.0691], [0.0433, 0.3293, 0.6274]]
    cd_m2 = 203 * (swatches / 255) ** 2.4 @ np.transpose(to_wide)
    if curve == ColorTrc.SMPTE2084:
        power = (cd_m2 / 10_000) ** 0.1593
        levels = ((0.8359 + 18.8516 * power) / (1 + 18.6875 * power)) ** 78.84
    else:
        light = (cd_m2 / 1000) ** (1 / 1.2)
        levels = np.where(
            light < 1 / 12, np.sqrt(3 * light), 0.1788 * np.log(abs(12 * light - 0.2847)) + 0.56
        )
    assert levels[0] == pytest.approx(white, abs=0.01)
    stripes = np.repeat(np.tile(np.round(levels * 255).astype(np.uint8), (16, 1, 1)), 16, axis=1)
    picture = VideoReformatter().reformat(
        av.VideoFrame.from_ndarray(stripes, "bgr24"), format="yuv420p10le", dst_colorspace=Colorspace.BT2020
    )
    with av.open(str(tmp_path / "a.mov"), "w") as file:
        video = file.add_stream(
            "libx264", 30, width=80, height=16, pix_fmt="yuv420p10le", options={"qp": "1"}
        )
        video.color_trc, video.color_primaries, video.colorspace = curve, ColorPrimaries.BT2020, 9
        file.mux(video.encode(picture) + video.encode())
    seen = Film(tmp_path / "a.mov").read().pixels[8, 8::16].astype(float)
    assert seen[0] == pytest.approx(217, abs=4)
    shares = [colours / colours.sum(axis=1, keepdims=True) for colours in (seen, swatches)]
    assert shares[0] == pytest.approx(shares[1], abs=0.05)


@pytest.mark.parametrize("tag", ["color_trc", "color_primaries", "colorspace"])
@pytest.mark.parametrize("code", [0, 3, 8, 10])
def test_odd_colour_tags_do_not_stop_a_picture(tag, code):
    picture = av.VideoFrame.from_ndarray(np.full((48, 64, 3), 128, np.uint8), "bgr24").reformat(
        format="yuv420p"
    )
    setattr(picture, tag, code)
    assert PixelConverter().pixels(picture).mean() == pytest.approx(128, abs=4)


def test_a_title_in_another_encoding_does_no_harm(tmp_path):
    path = encode(tmp_path / "a.avi", FIFTY[:3], "mpeg4")
    path.write_bytes(path.read_bytes().replace(b"Lavf", "試合".encode("shift_jis")))
    assert len(times(path)) == 3


def test_sound_alone_is_no_film(tmp_path):
    with av.open(str(tmp_path / "a.wav"), "w") as file:
        file.add_stream("pcm_s16le", 8000)
        file.start_encoding()
    with pytest.raises(InputError, match="is not a film"):
        Film(tmp_path / "a.wav")


def test_huge_frames_are_refused(tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), np.zeros((3100, 4100), np.uint8))
    with pytest.raises(InputError, match="more than 12 megapixels"):
        Film(tmp_path / "a.png")
