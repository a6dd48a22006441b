import numpy as np
import pytest

from device.cameras.webcam_lock import DIRECTSHOW_SCALE, WebcamLock, v4l2_scale
from tests.device.cameras.fake_webcams import AUTO_EXPOSURE, AUTO_WB, AUTOFOCUS, EXPOSURE, WELL_LIT, Optics
from vision.reports import Frame

FPS = 15
ALL = {AUTO_EXPOSURE, AUTO_WB, AUTOFOCUS}


def filming(optics, mains_hz=50):
    """Returns the lock, and a function that films for some seconds and gives the last frame's paper."""
    lock = WebcamLock(optics, DIRECTSHOW_SCALE if optics.directshow else v4l2_scale(mains_hz))

    def run(seconds):
        for _ in range(seconds * FPS):
            pixels = optics.picture()
            lock.follow(Frame(pixels, optics.frames / FPS))
        return pixels[96, 175].astype(float)

    return lock, run


@pytest.mark.parametrize("directshow", [False, True])
@pytest.mark.parametrize("needs_s", [0.001, 0.007, 0.014, 0.03])
def test_once_locked_an_arm_changes_nothing_and_the_picture_is_as_bright(directshow, needs_s):
    optics = Optics(directshow, needs_s=needs_s)
    lock, run = filming(optics)
    paper = run(7)
    assert optics.locked() == ALL and paper == pytest.approx(WELL_LIT, rel=0.25)
    optics.arm = True
    assert np.array_equal(run(2), paper)
    lock.release()
    assert not optics.locked()


@pytest.mark.parametrize(("mains_hz", "exposure"), [(50, 200), (60, 167)])
def test_the_exposure_is_whole_periods_of_the_lamps(mains_hz, exposure):
    optics = Optics(needs_s=0.018)
    filming(optics, mains_hz)[1](7)
    assert optics.controls[EXPOSURE] == exposure


@pytest.mark.parametrize(
    ("optics", "left_automatic"),
    [
        (Optics(reports=False), {AUTO_WB, AUTOFOCUS}),
        (Optics(needs_s=0.1), {AUTO_EXPOSURE}),
        (Optics(directshow=True, needs_s=0.015, flicker=0.6), {AUTO_EXPOSURE}),
    ],
    ids=["jumps to old values", "too dim without its own gain", "no exposure is free of bands"],
)
def test_a_lock_that_spoils_the_picture_is_undone(optics, left_automatic):
    paper = filming(optics)[1](14)
    assert optics.locked() == ALL - left_automatic and paper == pytest.approx(WELL_LIT, rel=0.1)


@pytest.mark.parametrize("change", [{"needs_s": 0.005}, {"kelvin": 9000}, {"focus": 80}])
def test_it_settles_and_locks_again_after_a_lasting_change(change):
    optics = Optics()
    _, run = filming(optics)
    run(7)
    vars(optics).update(change)
    run(4)
    assert not optics.locked()
    assert run(7) == pytest.approx(WELL_LIT, rel=0.1) and optics.locked() == ALL


def test_controls_that_a_crash_left_locked_are_freed_at_the_start():
    optics = Optics()
    optics.controls |= {AUTO_EXPOSURE: 1, AUTO_WB: 0}
    filming(optics)
    assert not optics.locked()
