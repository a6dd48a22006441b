"""Hard light: the edge of a sunbeam, or the shadow of a window bar, runs straight across the pieces."""

import numpy as np
import pytest

from referee.board import load_board
from tests.vision.sighting.test_kit import eyes
from touchline.simulator.conditions import Conditions
from touchline.simulator.photos import photograph
from vision.sighting.sunbeams import light_across_edge

ROWS, COLUMNS = np.mgrid[:120, :120]
PLAIN = np.zeros((120, 120, 3), np.float32)


def with_a_card(log_light):
    ratio = np.dstack([log_light] * 3).astype(np.float32)
    ratio[38:82, 45:75] += np.random.default_rng(0).normal(-0.3, 0.15, (44, 30, 3))
    return ratio


@pytest.mark.parametrize("angle", [0, 0.5, 1.57, 2.4, 4])
@pytest.mark.parametrize("bar_px", [14, 999])
def test_the_light_on_a_card_is_taken_from_the_board_along_the_edge(angle, bar_px):
    across = (COLUMNS - 58) * np.cos(angle) + (ROWS - 63) * np.sin(angle)
    light = np.clip(across / 4, 0, 1) - np.clip((across - bar_px) / 4, 0, 1)
    found = light_across_edge(with_a_card(light), PLAIN)
    assert np.abs(found[38:82, 45:75, 1] - light[38:82, 45:75]).mean() < 0.06


def test_a_faint_edge_of_light_is_found_past_a_bold_piece_and_bold_print():
    light, empty = 0.5 * np.clip((COLUMNS + ROWS - 120) / 6, 0, 1), PLAIN.copy()
    empty[:, 8:20] = -3
    seen = np.float32(light[..., None] + 0.7 * empty)
    seen[40:75, 45:80] -= 2
    assert np.abs(light_across_edge(seen, empty)[40:75, 45:80, 1] - light[40:75, 45:80]).mean() < 0.06


@pytest.mark.parametrize("ratio", [with_a_card(COLUMNS / 200), PLAIN])
def test_neither_soft_shade_nor_a_card_is_an_edge_of_light(ratio):
    assert light_across_edge(ratio, PLAIN) is None


@pytest.mark.parametrize(
    ("game", "kinds"),
    [
        ("striker", ["card:left", "card:pass", "card:super_pass", "time"]),
        ("billon", ["die:red", "die:purple", "die:black", "die:blue"]),
    ],
)
def test_pieces_are_read_under_the_shadow_of_a_window_bar(game, kinds):
    placed = [(kind, (80 + 75 * n, 130), 25 * n) for n, kind in enumerate(kinds)]
    photo = photograph(load_board(game), Conditions(), placed)
    locator, sighter = eyes(game)
    view, shaded = locator.locate(photo.pixels), photo.pixels.copy()
    for x, _ in photo.pieces_px:
        shaded[:, round(x) - 8 : round(x) + 30] //= 3
    seen = [sighter.near(shaded, view, at_mm, 15, kinds) for _, at_mm, _ in placed]
    assert [piece and piece.kind for piece in seen] == kinds
