from itertools import combinations

import pytest

from device.gpio.tunes import CALL_TUNES, PIP, TUNES, tunes_for
from referee.messages import Message
from tests.device.tables import FORWARD, GOAL, ROLL, START, UNDO, WIDE, SmallTable
from vision.reports import Answer, Proposal, Question


def test_an_active_buzzer_can_tell_every_tune_by_its_rhythm():
    for one, other in combinations([*TUNES.values(), (PIP,), (PIP,) * 2, (PIP,) * 3], 2):
        ratios = [a.sound_s / b.sound_s for a, b in zip(one, other, strict=False)]
        ratios += [a.rest_s / b.rest_s for a, b in zip(one[:-1], other[:-1], strict=False)]
        assert len(one) != len(other) or any(not 2 / 3 < ratio < 3 / 2 for ratio in ratios), (one, other)


def test_every_call_has_a_tune_that_exists():
    assert set(CALL_TUNES.values()) <= TUNES.keys()


@pytest.mark.parametrize(
    ("actions", "tunes"),
    [
        ([START], ["kick_off"]),
        ([START, ROLL], []),
        ([START, ROLL, FORWARD, GOAL], ["goal"]),
        ([START, ROLL, FORWARD, WIDE], ["turnover"]),
        ([START, FORWARD], ["refused"]),
        ([START, ROLL, UNDO], ["undo"]),
        ([START, {"do": "time_up"}], ["full_time"]),
    ],
)
def test_the_tune_of_a_call(actions, tunes):
    table = SmallTable()
    for action in actions:
        table.tap(action)
    assert tunes_for(table.updates[-1]) == tunes


def test_the_camera_blips_for_a_play_that_makes_no_call_and_asks_aloud():
    table = SmallTable().taps(START)
    table.camera_sees(Proposal(ROLL))
    table.camera_sees(Question(Message("goal", "Goal?"), (Answer(Message("yes", "Yes"), (GOAL,)),)))
    assert [tunes_for(update) for update in table.updates[-2:]] == [["seen"], ["question"]]


def test_the_last_minute():
    table = SmallTable(time_limit_s=120).taps(START)
    table.wait(1)
    table.wait(60)
    assert tunes_for(table.updates[-1]) == ["last_minute"]
