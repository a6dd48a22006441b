from cmath import phase, rect
from math import degrees, radians

import numpy as np
import pytest

from tests.vision.games.billon.games import CENTRE, TO_FLICK, scored, watched
from touchline.simulator.tracks import ahead
from vision.games.billon.aiming import Aim, aim_at, odds_of_aim


@pytest.mark.parametrize("way_deg", [0, 100, 225])
def test_a_fingertip_behind_the_puck_aims_away_from_itself(way_deg):
    game, table = watched(TO_FLICK)
    table.reach(ahead(CENTRE, way_deg, -15), "point", from_deg=way_deg + 200, lift_mm=5)
    game.run(0.3)
    aim = aim_at(game.observer._scene, CENTRE, 11)
    assert abs(degrees(phase(aim.direction / rect(1, radians(way_deg))))) < 20


def test_neither_a_bare_board_nor_a_palm_over_the_puck_aims_anywhere():
    game, table = watched(TO_FLICK)
    game.run(0.3)
    assert aim_at(game.observer._scene, CENTRE, 11) is None
    table.reach(ahead(CENTRE, 90, -90), "flat", from_deg=90, lift_mm=20)
    game.run(0.3)
    assert game.observer._scene.covered(CENTRE, 0)
    assert aim_at(game.observer._scene, CENTRE, 11) is None


def test_only_the_last_aim_shortly_before_a_move_speaks_of_its_way():
    aims = [Aim(1.0, -1), Aim(1.2, 1j), Aim(1.4, 1)]
    along, against, too_soon, too_late = odds_of_aim(
        aims, np.array([1.3, 1.3, 0.9, 2]), np.array([9j, 9, 9, 9])
    )
    assert along > 1.5 > -1.5 > against
    assert too_soon == too_late == 0


def test_aims_make_no_way_likelier_on_average():
    ways = np.exp(2j * np.pi * np.arange(360) / 360)
    assert np.exp(odds_of_aim([Aim(0, 1)], np.zeros(360), ways)).mean() == pytest.approx(1, abs=0.01)


def test_a_blast_that_shows_in_one_frame_is_out_if_that_is_where_the_finger_aimed():
    card = scored(87165, until_t=7)
    assert (card.counts["right"], card.notes) == (2, [])
