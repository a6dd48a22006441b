"""Moments of simulated matches whose light and hands a script cannot easily set up."""

import pytest

from tests.touchline.simulator.scoring import Scorer
from touchline.simulator.conditions import Conditions

FAULTS = ("missed", "wrong", "invented", "false goals and fouls", "unasked")
MOMENTS = {
    "a pale arm in glare passes over the defender's card": (3_003_121, 57.2),
    "a face-down card lies across the edge of the sun": (3_000_102, 76),
    "an unseen hand rests on half a card": (3_000_041, 54),
    "a keeper is slid across under a hovering hand": (3_000_032, 31),
    "a keeper is put down as the card is turned": (3_000_025, 62),
    "a long shot is turned under the hand that steadies the paper": (500_302, 42),
    "a hand hides one of two twins until they are cleared": (500_369, 24),
    "the ball rests under a finger whose arm is the table's colour": (500_064, 117),
    "a fan beside the board has been taken for a part of the table": (3_055_024, 96),
    "a square is tried under a finger that burnt-out light hides": (3_061_107, 37),
}


@pytest.mark.parametrize("moment", MOMENTS)
def test_every_play_is_right_or_asked_about(moment):
    seed, until_t = MOMENTS[moment]
    card = Scorer("striker", Conditions.mixed(seed), rough=True).play_match(until_t=until_t)
    assert [note for note in card.notes if note.outcome in FAULTS] == []
