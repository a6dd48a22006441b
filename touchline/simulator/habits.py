"""The ordinary ways in which real play differs from a tidy script."""

from collections.abc import Iterable
from random import Random

HABITS = {
    "tremble": "The stand trembles by a pixel all the time",
    "wobble": "The stand sways by up to five pixels when the table is touched",
    "slip": "The paper slides up to 6 mm under the hand that plays",
    "coin": "The ball is a coin that mirrors the lamp and the hands; it may have two metals or a hole",
    "loose": "Dice stop anywhere in the picture; cards land up to 7 cm from their place",
    "sun": "A hard patch of sun comes and goes",
    "lean": "Players lean in and cast soft shadows",
    "mono": "The kit comes from a black-and-white printer",
    "hover": "Hands stay over the board and point",
    "steady": "A flat hand holds the paper",
    "fan": "Players hold their cards in view",
    "webcam": "Automatic exposure, white balance and focus, and a 30 ms shutter",
    "slide": "Pieces are slid under a finger, with a pause on the way",
    "bands": "A mains lamp rolls bands of 9% through the picture",
    "slow": "15 frames a second, each the mean of two",
    "wide": "A lens of 90 to 105 degrees bends the lines",
    "mirror": "The picture is mirrored",
    "repeat": "Each frame is delivered twice",
    "pips": "The die is an ordinary one",
    "oblique": "The camera leans at 30 to 45 degrees",
}
MIX_RATE = 0.2
"""Each habit's chance of being in a mixture, which so has four on average."""


def checked(names: Iterable[str]) -> frozenset[str]:
    habits = frozenset(names)
    if unknown := habits - HABITS.keys():
        raise ValueError(f"no habit is called {', '.join(sorted(unknown))}; choose from {', '.join(HABITS)}")
    return habits


def mixture(seed: int) -> frozenset[str]:
    draw = Random(f"habits {seed}")
    habits = frozenset(name for name in HABITS if draw.random() < MIX_RATE)
    return habits - {"repeat"} if "slow" in habits else habits
