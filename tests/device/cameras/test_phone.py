from dataclasses import replace
from math import inf, nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from device.cameras import open_camera, phone
from device.cameras.phone import PhoneCamera, PhoneRefused
from device.cameras.phone_stream import MOST_PACKETS, Batch, Packet
from device.storage.settings import BoxSettings
from referee.inputs import InputError
from tests.device.cameras.handsets import Handset, body_of

STEP_S = 1 / 30


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(phone, "READ_S", 0)


def grey(number, size_px=(160, 128)):
    """A picture whose level tells its number."""
    return np.full((*size_px[::-1], 3), 20 + 10 * (number % 20), np.uint8)


def number_of(frame):
    return round((frame.pixels.mean() - 20) / 10)


class Rig:
    """A camera on a clock that the test moves, and one page that has begun to film."""

    def __init__(self, codec="h264"):
        self.now_s = 5000.0
        self.camera = PhoneCamera(lambda: self.now_s)
        self.load_page(codec)

    def load_page(self, codec="h264", phone_id="ours"):
        self.stream = self.camera.begin(phone_id, codec)
        self._handset, self._loaded_s, self._count = Handset(codec), self.now_s, 0

    def film(self, count, key_frame=False, step_s=STEP_S, size_px=(160, 128)):
        packets = []
        for n in range(count):
            self.now_s += step_s
            picture = grey(self._count, size_px)
            packets.append(self._handset.packet(picture, self.now_s - self._loaded_s, key_frame and not n))
            self._count += 1
        return packets

    def post(self, packets):
        return self.camera.receive(self.stream, Batch.parse(body_of(packets, self.now_s - self._loaded_s)))

    def read(self):
        return list(iter(self.camera.read, None))


def test_the_setting_opens_a_camera_that_waits_for_a_phone():
    with open_camera("Phone", BoxSettings()) as camera:
        assert camera.read() is None and camera.problem == phone.NO_PHONE


@pytest.mark.parametrize("codec", ["h264", "mjpeg"])
def test_frames_keep_the_spacing_of_their_capture_however_they_arrive(codec):
    rig = Rig(codec)
    rig.post(rig.film(1))
    late = rig.film(5)
    rig.now_s += 0.2
    rig.post(late)
    frames = rig.read()
    assert [number_of(frame) for frame in frames] == list(range(6))
    assert np.diff([frame.t for frame in frames]) == pytest.approx(STEP_S)
    assert (rig.camera.problem, rig.camera.warning) == (None, None)


def test_a_lost_packet_costs_the_frames_up_to_the_next_key_frame_and_is_said():
    rig = Rig()
    packets = rig.film(5)
    assert not rig.post(packets[:2]).key_frame
    assert rig.post(packets[3:]).key_frame
    assert not rig.post(rig.film(2, key_frame=True)).key_frame
    assert [number_of(frame) for frame in rig.read()] == [0, 1, 5, 6]
    assert rig.camera.warning == phone.UNSTEADY
    rig.now_s += phone.WARN_S
    assert rig.camera.warning is None


@given(st.sampled_from(["h264", "mjpeg"]), st.lists(st.lists(st.integers(0, 11), min_size=1, max_size=5)))
def test_in_any_order_and_with_any_loss_or_repeat_each_frame_is_whole_and_time_rises(codec, posts):
    rig = Rig(codec)
    packets = [packet for _ in range(3) for packet in rig.film(4, key_frame=True)]
    for numbers in posts:
        rig.post([packets[n] for n in numbers])
    frames = rig.read()
    numbers = [number_of(frame) for frame in frames]
    assert numbers == sorted(set(numbers))
    assert np.diff([frame.t for frame in frames]) == pytest.approx(STEP_S * np.diff(numbers))
    assert bool(frames) == any(packets[n].is_key for numbers in posts for n in numbers)


def test_late_frames_are_refereed_and_said():
    rig = Rig()
    rig.post(rig.film(1))
    rig.read()
    late = rig.film(2)
    rig.now_s += 0.9
    rig.post(late)
    assert len(rig.read()) == 2 and rig.camera.warning == phone.UNSTEADY


def test_a_phone_whose_clock_runs_slow_is_never_taken_for_late():
    rig = Rig("mjpeg")
    (packet,) = rig.film(1)
    for second in range(1500):
        rig.now_s += 1.0005
        rig.camera.receive(rig.stream, Batch(second, (replace(packet, number=second, captured_s=second),)))
        rig.read()
        assert rig.camera.warning != phone.UNSTEADY


def test_after_a_reload_with_the_phone_turned_time_goes_on_and_the_old_stream_is_refused():
    rig = Rig()
    rig.post(rig.film(3))
    old_stream, old = rig.stream, rig.film(1)
    rig.now_s += 2
    rig.load_page()
    rig.post(rig.film(1, size_px=(128, 160)))
    with pytest.raises(PhoneRefused):
        rig.camera.receive(old_stream, Batch.parse(body_of(old)))
    *_, before, after = rig.read()
    assert after.t - before.t == pytest.approx(2 + 2 * STEP_S) and after.pixels.shape == (160, 128, 3)


def test_a_second_phone_must_ask_unless_the_first_sleeps_or_is_silent():
    rig = Rig()
    with pytest.raises(PhoneRefused) as refusal:
        rig.camera.begin("second", "h264")
    assert refusal.value.why == phone.OTHER_PHONE
    second = rig.camera.begin("second", "h264", take_over=True)
    rig.camera.end(rig.stream, asleep=False)
    assert rig.camera.problem is None
    rig.camera.end(second, asleep=True)
    assert rig.camera.problem == phone.ASLEEP
    rig.camera.begin("third", "h264")
    rig.now_s += phone.CLAIM_S
    assert rig.camera.problem == phone.SILENT
    rig.camera.begin("fourth", "h264")
    rig.now_s += phone.PUT_AWAY_S + 1
    assert rig.camera.problem == phone.NO_PHONE


def test_a_reader_that_falls_far_behind_skips_to_the_present_and_says_so():
    rig = Rig()
    rig.post(rig.film(2))
    rig.now_s += phone.MOST_WAIT_S
    assert rig.post(rig.film(1)).key_frame
    rig.post(rig.film(1, key_frame=True))
    assert [number_of(frame) for frame in rig.read()] == [3]
    assert rig.camera.warning == phone.OVERLOADED


@pytest.mark.parametrize(("fps", "warning"), [(15, None), (6, phone.FEW_FRAMES)])
def test_a_phone_that_films_too_slowly_is_told(fps, warning):
    rig = Rig()
    for _ in range(40):
        rig.post(rig.film(1, step_s=1 / fps))
        rig.read()
    assert rig.camera.warning == warning


def test_every_frame_is_asked_for_only_around_the_watchers_need():
    rig = Rig()
    assert not rig.post(rig.film(1)).every_frame
    rig.read()
    rig.camera.hurry()
    assert rig.post(rig.film(20)).every_frame
    rig.read()
    assert not rig.post(rig.film(1)).every_frame


@pytest.mark.parametrize("codec", ["h264", "mjpeg"])
def test_a_damaged_or_huge_picture_is_dropped_and_the_next_key_frame_is_seen(codec):
    rig = Rig(codec)
    huge = Handset(codec).packet(grey(0, (2560, 1440)), 0)
    for bad in (b"not a picture", huge.data):
        rig.post([replace(rig.film(1)[0], is_key=True, data=bad)])
        assert rig.read() == []
    rig.post(rig.film(1, key_frame=True))
    assert [number_of(frame) for frame in rig.read()] == [2]


PACKET = Packet(0, 1.0, True, b"data")


@pytest.mark.parametrize(
    "body",
    [
        b"",
        body_of([], 1.0),
        body_of([PACKET])[:-1],
        body_of([PACKET]) + b"x",
        body_of([PACKET] * (MOST_PACKETS + 1)),
        body_of([replace(PACKET, data=b"")]),
        *(body_of([PACKET], sent_s) for sent_s in (0.5, nan, inf)),
        body_of([replace(PACKET, captured_s=-inf)], 1.0),
    ],
    ids=len,
)
def test_a_body_that_no_page_sends_is_refused(body):
    with pytest.raises(InputError):
        Batch.parse(body)
