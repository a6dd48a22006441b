"""Billon's drills and its guide, from simulated pictures of the kit."""

from dataclasses import replace

import pytest

from referee.lessons import guide_to, new_lessons
from tests.touchline.simulator.watched import Watched
from touchline.simulator.conditions import Conditions

CHEAP = Conditions(size_px=(854, 480))
GOAL, WIDE, OUT = (335, 104), (325, 140), (260, -20)


def drill(name, before=()):
    game = Watched("billon", CHEAP, [{"do": "flick", "rest_mm": at} for at in before], {"drill": name})
    return game, game.table


@pytest.mark.parametrize(
    ("name", "before", "flicks", "calls", "result"),
    [
        ("ring", [WIDE] * 7, [(314, 40), (290, 80), (314, 168)], ["success", "miss", "success"], 2),
        ("fingers", [WIDE] * 2, [GOAL, WIDE, GOAL], ["goal", "miss", "goal"], 2),
        ("fewest", [GOAL] * 2, [(200, 70), OUT, GOAL], ["flick_spent", "out", "goal"], 5),
    ],
)
def test_the_camera_scores_a_drill_to_its_end(name, before, flicks, calls, result):
    game, table = drill(name, before)
    for to_mm in flicks:
        table.tidy()
        table.wait(0.4)
        table.flick(to_mm)
        table.wait(0.8)
    seen = game.run(0.5)
    assert (seen.calls, seen.questions) == ([*calls, "full_time"], [])
    assert game.match.public_state()["drill"]["result"] == result


def test_a_puck_that_is_carried_into_the_ring_does_not_count():
    game, table = drill("ring")
    table.carry(game.match.public_state()["targets"][0])
    seen = game.run()
    assert (seen.actions, seen.hint.to_mm) == ([], (196, 104))


def test_the_camera_ticks_off_puck_and_die_and_the_guide_follows_the_first_go():
    game = Watched("billon", CHEAP, settings={"guided": True}, start=None)
    table, steps = game.table, guide_to(game.match).set_out()
    pieces = [(thing, thing.last) for thing in (table.ball, table.die)]
    for thing, pose in pieces:
        thing.set(0, replace(pose, present=False))

    def ticked():
        table.wait(1.2)
        *_, report = (game.observe(frame) for frame in table.frames())
        return [step.is_seen(report.pieces_mm) for step in steps]

    assert ticked() == [False, False]
    for (thing, pose), expected in zip(pieces, ([True, False], [True, True]), strict=True):
        table.bring(pose, thing=thing)
        assert ticked() == expected
    game.tap({"do": "start", "team": "home"})
    table.roll("red")
    table.wait(0.5)
    table.flick((246, 42))
    taught = [lesson.code for ruling in game.run().rulings for lesson in new_lessons(ruling.match)]
    assert taught == ["flick", "hole_in"]
