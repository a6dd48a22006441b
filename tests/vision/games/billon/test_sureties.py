from dataclasses import replace

import pytest

from vision.games.billon.sureties import Sureties
from vision.sighting import Sighting


def reading(confidence, by_samples=True):
    return Sighting("die:red", (0, 0), (0, 0), 1, confidence, by_samples=by_samples)


@pytest.mark.parametrize(
    ("earlier", "face", "fits_well"),
    [
        ((), reading(0.95), True),
        ((), reading(0.72), False),
        ((), reading(0.66, by_samples=False), True),
        ((0.72, 0.74, 0.71), reading(0.72), True),
        ((0.99,), reading(0.805), False),
    ],
    ids=["a symbol", "its likeness in the print", "pips", "a worn die", "much worse than the last"],
)
def test_a_reading_is_believed_if_it_fits_as_this_die_usually_does(earlier, face, fits_well):
    sureties = Sureties()
    for confidence in earlier:
        sureties.add(reading(confidence))
    assert sureties.fits_well(face, is_surely_thrown=False) is fits_well


@pytest.mark.parametrize(
    ("face", "fits_well"),
    [(reading(0.72), True), (reading(0.55), False), (reading(0.62, by_samples=False), False)],
    ids=["a symbol in the sun", "a symbol that hardly fits", "pips, of which one may not show"],
)
def test_less_is_asked_of_a_symbol_on_something_that_was_seen_to_be_thrown(face, fits_well):
    sureties = Sureties()
    sureties.add(reading(0.99))
    assert sureties.fits_well(face, is_surely_thrown=True) is fits_well


@pytest.mark.parametrize(
    ("earlier_mm", "side_mm", "fits_well"),
    [
        ((17, 15, 17), 19.5, True),
        ((17, 15, 17), 11, False),
        ((17, 17, 11), 17, True),
        ((17, 17, 11), 11, True),
    ],
    ids=["as measured anew", "a part of it", "after such a part", "the second throw of another die"],
)
def test_a_face_has_to_have_the_dies_size(earlier_mm, side_mm, fits_well):
    *earlier, face = (replace(reading(0.7, False), size_mm=(mm, mm)) for mm in (*earlier_mm, side_mm))
    sureties = Sureties()
    for one in earlier:
        sureties.add(one)
    assert sureties.fits_well(face, is_surely_thrown=True) is fits_well
