import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from device.cameras import pi
from device.cameras.live import LOST, STARTING, NoCamera
from device.cameras.pi import PiSource, ribbon_camera_number
from device.cameras.pi_lock import LONGEST_FRAME_US, flicker_free
from tests.device.cameras.fake_picamera2 import WELL_LIT


def opened(mains_hz=50):
    return PiSource(ribbon_camera_number(), mains_hz)


def run(source, seconds):
    frames = [source.grab()]
    while frames[-1].t < frames[0].t + seconds:
        frames.append(source.grab())
    return frames


def level(frame):
    return int(frame.pixels[0, 0, 0])


@pytest.mark.parametrize(
    ("sensor", "mode", "shape", "fps"),
    [
        ("imx219", "1640x1232", (962, 1280, 3), 60),
        ("imx708", "2304x1296", (720, 1280, 3), 56),
        ("imx708_wide", "2304x1296", (720, 1280, 3), 56),
        ("imx296", "1456x1088", (956, 1280, 3), 60),
    ],
)
def test_each_module_gives_its_whole_view_at_its_best_rate(room, sensor, mode, shape, fps):
    room.sensor = sensor
    source = opened()
    *_, before, last = run(source, 3)
    assert source.name == f"{sensor} {mode}"
    assert last.pixels.shape == shape
    assert round(1 / (last.t - before.t)) == fps
    assert room.cameras[0].config["main"]["format"] == "RGB888"


@pytest.mark.parametrize(("mains_hz", "period_us"), [(50, 10_000), (60, 8333)])
def test_the_picture_is_locked_at_one_flicker_period(room, mains_hz, period_us):
    source = opened(mains_hz)
    controls = room.cameras[0].in_force
    assert (controls["AeFlickerMode"], controls["AeFlickerPeriod"]) == (1, period_us)
    assert level(run(source, 3)[-1]) == pytest.approx(WELL_LIT, abs=2)
    assert controls["ExposureTime"] == period_us
    assert (controls["AwbEnable"], controls["ColourGains"]) == (False, (1.9, 1.6))
    assert (controls["AfMode"], controls["LensPosition"]) == (0, 2.1)


def test_a_passing_shadow_leaves_the_lock_alone(room):
    source = opened()
    run(source, 3)
    room.needs_us *= 4
    assert {level(frame) for frame in run(source, 2)} == {59}
    room.needs_us /= 4
    assert {level(frame) for frame in run(source, 5)} == {119}


@pytest.mark.parametrize("change", [0.1, 6])
def test_it_settles_and_locks_again_when_the_light_has_changed(room, change):
    source = opened()
    run(source, 3)
    room.needs_us *= change
    assert level(run(source, 7)[-1]) == pytest.approx(WELL_LIT, abs=2)
    assert room.cameras[0].in_force["ExposureTime"] > 0


def test_light_that_never_steadies_is_locked_anyway(room):
    source = opened()
    for step in range(300):
        room.needs_us = 20_000 + 5000 * (step % 2)
        source.grab()
    assert room.cameras[0].in_force["ExposureTime"] == 10_000


def test_time_is_the_middle_of_the_exposure_on_the_sensors_clock(room):
    assert opened().grab().t == pytest.approx(room.now_ns / 1e9 - 0.006, abs=1e-4)


@given(st.floats(100, 400_000), st.sampled_from([10_000, 8333]))
def test_a_locked_exposure_is_whole_periods_and_keeps_the_brightness(light_us, period_us):
    exposure_us, gain = flicker_free(light_us, period_us, (1.0, 16.0))
    assert exposure_us % period_us == 0 or (exposure_us < period_us and gain == 1)
    assert exposure_us <= LONGEST_FRAME_US and 1 <= gain <= 16
    assert exposure_us * gain == pytest.approx(light_us, rel=0.01)


def test_a_loose_cable_times_out_and_the_camera_can_be_opened_again(room):
    source = opened()
    room.cable_loose = True
    with pytest.raises(NoCamera) as failure:
        source.grab()
    assert failure.value.why == LOST
    source.close()
    room.cable_loose = False
    assert opened().grab()


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        ({"sensor": None}, "no_ribbon_camera"),
        ({"sensor_answers": False}, "camera_failed"),
        ({"open_error": IndexError}, "camera_busy"),
        ({"open_error": RuntimeError}, "camera_busy"),
    ],
)
def test_a_camera_that_cannot_be_had_says_why(room, fault, code):
    vars(room).update(fault)
    with pytest.raises(NoCamera) as failure:
        opened()
    assert failure.value.why.code == code


@pytest.mark.parametrize(
    ("error", "code"), [("ImportError", "library_unseen"), ("ValueError", "numpy_clash")]
)
def test_a_library_that_cannot_load_says_why(tmp_path, device_tree, monkeypatch, error, code):
    device_tree.write_bytes(b"raspberrypi,4-model-b\0brcm,bcm2711\0")
    (tmp_path / "picamera2.py").write_text(f"raise {error}")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "picamera2", raising=False)
    with pytest.raises(NoCamera) as failure:
        opened()
    assert failure.value.why.code == code


def test_a_pi_5_waits_for_its_image_processor_but_only_just_after_the_boot(
    room, device_tree, tmp_path, monkeypatch
):
    def starting():
        try:
            opened().close()
        except NoCamera as failure:
            return failure.why == STARTING
        return False

    device_tree.write_bytes(b"raspberrypi,5-model-b\0brcm,bcm2712\0")
    monkeypatch.setattr(pi, "VIDEO_DEVICES", tmp_path / "class")
    monkeypatch.setattr(pi, "DEVICES", tmp_path)
    monkeypatch.setattr(pi, "BOOT_S", 0)
    assert not starting()
    monkeypatch.setattr(pi, "BOOT_S", float("inf"))
    assert starting()
    (tmp_path / "class/video20").mkdir(parents=True)
    (tmp_path / "class/video20/name").write_text("pispbe-input\n")
    assert starting()
    (tmp_path / "video20").touch()
    assert not starting()
