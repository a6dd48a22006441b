import pytest

from vision.games.billon.sureties import Sureties
from vision.sighting import Sighting


def reading(confidence, by_samples=True):
    return Sighting("die:red", (0, 0), (0, 0), 1, confidence, by_samples=by_samples)


@pytest.mark.parametrize(
    ("earlier", "face", "is_plain"),
    [
        ((), reading(0.95), True),
        ((), reading(0.72), False),
        ((), reading(0.66, by_samples=False), True),
        ((0.72, 0.74, 0.71), reading(0.72), True),
        ((0.99,), reading(0.805), False),
    ],
    ids=["a symbol", "its likeness in the print", "pips", "a worn die", "much worse than the last"],
)
def test_a_reading_is_plain_if_it_fits_as_this_die_usually_does(earlier, face, is_plain):
    sureties = Sureties()
    for confidence in earlier:
        sureties.add(reading(confidence))
    assert sureties.is_plain(face) is is_plain
