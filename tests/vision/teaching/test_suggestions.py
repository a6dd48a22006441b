from math import dist

import cv2
import numpy as np
import pytest

from tests.vision.teaching.sheets import sheet
from vision.teaching.lines import find_lines
from vision.teaching.outline import suggest_corners, suggest_pitch
from vision.teaching.spots import find_spots, likely_holes

SIZE_MM = (400, 280)
CORNERS_PX = np.array([(210, 90), (1080, 60), (1130, 660), (170, 640)], np.float32)
FELT_TIPS = {
    "red": (50, 40, 210),
    "blue": (190, 90, 30),
    "yellow": (40, 205, 240),
    "green": (70, 160, 40),
    "black": (40, 40, 40),
}
HOLES_MM = {colour: (70 + 65 * n, 90 + 90 * (n % 2)) for n, colour in enumerate(FELT_TIPS)}


def drawing(ground, filled):
    """A pitch as a child draws it, at 2 px a mm, with wobbly holes."""
    paper = np.full((560, 800, 3), ground, np.uint8)
    cv2.rectangle(paper, (40, 50), (760, 500), (60, 60, 60), 3)
    turn = np.linspace(0, 2 * np.pi, 60)
    for n, (colour, at_mm) in enumerate(HOLES_MM.items()):
        radius = 40 + 2.5 * np.sin(3 * turn + n)
        rim = [
            (np.c_[np.cos(turn), np.sin(turn)] * radius[:, None] + np.multiply(at_mm, 2))
            .round()
            .astype(np.int32)
        ]
        cv2.drawContours(paper, rim, -1, FELT_TIPS[colour], cv2.FILLED if filled else 6)
    return paper


def on_a_table(paper):
    table = np.full((720, 1280, 3), (70, 110, 150), np.float32) + np.random.default_rng(0).normal(
        0, 5, (720, 1, 1)
    )
    warp = cv2.getPerspectiveTransform(np.float32([(0, 0), (800, 0), (800, 560), (0, 560)]), CORNERS_PX)
    return cv2.warpPerspective(
        paper, warp, (1280, 720), table.astype(np.uint8), borderMode=cv2.BORDER_TRANSPARENT
    )


@pytest.mark.parametrize("filled", [True, False], ids=["coloured in", "rings"])
@pytest.mark.parametrize("ground", [(235, 238, 240), (150, 190, 220)], ids=["paper", "wood"])
def test_drawn_holes_are_found_with_their_colour_and_size(ground, filled):
    spots = find_spots(drawing(ground, filled), 2)
    assert [spot.colour for spot in spots] == list(HOLES_MM)
    for spot in spots:
        assert spot.round
        assert dist(spot.at_mm, HOLES_MM[spot.colour]) < 2.5
        assert spot.diameter_mm == pytest.approx(41, abs=3.5)


def test_the_corners_and_the_pitch_are_found():
    paper = drawing((235, 238, 240), filled=True)
    assert np.abs(suggest_corners(on_a_table(paper)) - CORNERS_PX).max() < 6
    cv2.line(paper, (0, 535), (800, 535), (60, 60, 60), 3)
    assert suggest_pitch(paper, 2, likely_holes(find_spots(paper, 2))) == pytest.approx(
        (20, 25, 380, 250), abs=1
    )


def test_a_blank_picture_still_gets_corners_to_drag():
    blank = np.zeros((100, 200, 3), np.uint8)
    assert suggest_corners(blank) == [(20, 10), (180, 10), (180, 90), (20, 90)]
    assert find_spots(blank, 2) == []


@pytest.mark.parametrize(
    ("seed", "corners", "outlined"), [(10, 0, True), (11, 4, True), (12, 6, True), (13, 4, False)]
)
def test_the_squares_of_a_sheet_and_their_lines_are_found(seed, corners, outlined):
    drawn = sheet(seed, corners, outlined)
    spots = [spot for spot in find_spots(drawn.pixels, 2) if 25 < spot.diameter_mm < 40]
    missed = [at for at in (*drawn.squares, *drawn.goal_zones) if min(dist(at, s.at_mm) for s in spots) > 3]
    assert set(missed) <= set(drawn.faint)
    lines = find_lines(drawn.pixels, 2, [(at, 32) for at in drawn.squares])
    assert {line.ends for line in lines if not line.dotted} == drawn.solid
    assert {line.ends for line in lines if line.dotted} == drawn.dotted
