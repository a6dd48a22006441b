"""How well a reading of the die has to fit before it is believed."""

from collections import deque
from statistics import median

from vision.sighting import Sighting

LIKE_A_DIE = 0.6
"""The least confidence. A marker, a coloured button or a side of the die reaches about 0.5."""
USUAL_SURETY = 0.9
"""That of a die with samples. It is expected of a die that has never been read, but for the last try."""
PLAIN_PIPS, PLAIN_SYMBOL = 0.645, 0.8
"""A reading with less surety is asked about. All but one in 200 right readings of simulated dice have more.
The same symbol printed on the board, half in a hand's shadow, has reached 0.72."""
THROWN_SYMBOL = 0.6
"""What was seen to fly and come to rest alone is no print and no nail. In the sun its symbol may fit no
better than this, which still leaves any other face more than twice the misfit."""
USUAL_WITHIN, READINGS_KEPT = 0.03, 5
"""A worn or blurred die never has that much. For it, this near the median of its last readings will do."""
MUCH_WORSE = 0.18
"""A reading that is this far under the one before is asked about too: it may be of print, or of another die.
Fewer than one in 200 right readings of the kit's die are."""
OTHER_SIZE = 1.25
"""And so is a face that is this many times larger or smaller than the die has been: it may be a side, a part
of the top, or a marker. Right readings of simulated ordinary dice are within an eighth of the true size."""


def surety(face: Sighting) -> float:
    """Its confidence, unless its misfit is much the same for another face.

    A pale nail on a dark finger has a confidence of up to 0.82 as a square, but is nearly as like a heart.
    Blur or glare lower a true face's confidence as far, and leave it well ahead of the other faces.
    """
    return 1 - (1 - face.confidence) / max(face.margin, 1 - face.confidence, 1e-6)


class Sureties:
    """Those of the die's last readings."""

    def __init__(self) -> None:
        self._latest: deque[float] = deque(maxlen=READINGS_KEPT)
        self._sides_mm: deque[float] = deque(maxlen=READINGS_KEPT)

    def add(self, face: Sighting) -> None:
        self._latest.append(surety(face))
        if surety(face) > LIKE_A_DIE:
            self._sides_mm.append(max(face.size_mm))

    def fits_well(self, face: Sighting, is_surely_thrown: bool) -> bool:
        """Whether a new reading is good enough to be called without a question."""
        if is_surely_thrown and face.by_samples:
            return surety(face) > THROWN_SYMBOL
        least = PLAIN_SYMBOL if face.by_samples else PLAIN_PIPS
        if self._latest:
            least = max(min(least, median(self._latest) - USUAL_WITHIN), self._latest[-1] - MUCH_WORSE)
        return surety(face) > least and self._has_the_usual_size(face)

    def _has_the_usual_size(self, face: Sighting) -> bool:
        """Or that of the last reading, so that a change of dice brings one question only."""
        side_mm, known_mm = max(face.size_mm), self._sides_mm
        usual_mm = (median(known_mm), known_mm[-1]) if known_mm else (side_mm,)
        return any(mm / OTHER_SIZE <= side_mm <= mm * OTHER_SIZE for mm in usual_mm)
