"""Positions on the kit's board, filmed cheaply."""

from math import dist

from tests.touchline.simulator.scoring import Scorer
from tests.touchline.simulator.watched import Watched
from touchline.simulator.conditions import Conditions
from touchline.simulator.habits import mixture

CENTRE, GOAL, RED_HOLE, OPEN_PITCH = (196, 104), (335, 104), (246, 42), (270, 135)


def roll(colour):
    return {"do": "roll", "colour": colour}


def flick(at_mm):
    return {"do": "flick", "rest_mm": list(at_mm)}


TO_FLICK = [roll("red")]
"""Home is to flick from the centre spot."""
TO_SHOOT = [roll("red"), flick(OPEN_PITCH)]
"""Home has one flick left, from the opposing half."""


def watched(before=(), start="home", settings=None, board="billon", **conditions):
    settings = {"cross_by_colour": False} | (settings or {})
    game = Watched(
        board, Conditions(**{"fps": 15, "size_px": (800, 450)} | conditions), before, settings, start
    )
    return game, game.table


def scored(seed, **limits):
    """The scorecard of the accuracy benchmark's match of this seed, up to `until_t` or so many `plays`."""
    conditions = Conditions.random(seed, mixture(seed) - {"fan"})
    return Scorer("billon", conditions, rough=True).play_match(**limits)


def assert_called_as_played(game, seen):
    """Every scripted play was called, in order, to within 3 mm (8 on a line), with no question."""
    truths = [play.ruling for play in game.table.plays]
    assert [ruling.calls for ruling in seen.rulings] == [truth.calls for truth in truths], seen
    for action, truth in zip(seen.actions, truths, strict=True):
        assert action.keys() == truth.action.keys()
        assert action.get("colour") == truth.action.get("colour")
        for key, within_mm in (("rest_mm", 3), ("out_mm", 8)):
            assert key not in action or dist(action[key], truth.action[key]) < within_mm
    assert not seen.questions, seen
