from itertools import combinations

import cv2
import numpy as np
import pytest

from referee.board import load_board
from referee.geometry import SIDES, other
from tests.benchmarks.self_play import CARE, self_play
from tests.web.kit.pictures import MARKER_IDS, edition_file, reference_pictures, samples
from web.kit.designs import DESIGNS, design_of
from web.kit.palette import INKS
from web.kit.striker.cards import SIZE_MM

ASKEW_MM = 2
games = pytest.mark.parametrize("game", DESIGNS)
inks = pytest.mark.parametrize("ink", INKS)


def turned(point, about):
    return 2 * about[0] - point[0], 2 * about[1] - point[1]


@games
@inks
def test_the_committed_pictures_are_the_drawing(game, ink):
    if (game, ink) in MARKER_IDS:
        path, text = edition_file(game, ink)
        assert path.read_text("utf-8") == text
    for path, drawn in reference_pictures(game, ink).items():
        difference = cv2.blur(cv2.absdiff(cv2.imread(str(path)), drawn), (3, 3))
        assert difference.max() < 40, f"{path} is stale: run python -m tests.web.kit.pictures"


@games
@inks
def test_markers_are_where_the_board_file_says(game, ink):
    board = design_of(game, ink).board
    picture = cv2.imread(str(board.path.parent / board.photo.file), cv2.IMREAD_GRAYSCALE)
    detector = cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50))
    corners, ids, _ = detector.detectMarkers(picture)
    found = {int(n): (quad[0] + 0.5) / 3 for n, quad in zip(ids.ravel(), corners, strict=True)}
    assert sorted(found) == sorted(marker.id for marker in board.markers)
    for marker in board.markers:
        upright = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * marker.size_mm / 2 + marker.at_mm
        assert found[marker.id] == pytest.approx(upright, abs=0.5)
        with_quiet_zone = cv2.getRectSubPix(picture, (86, 86), tuple(3 * np.array(marker.at_mm) - 0.5))
        with_quiet_zone[9:-9, 9:-9] = 255
        assert with_quiet_zone.min() > 240


def test_no_two_editions_share_more_markers_than_the_corners_of_one_game():
    boards = [
        edition for game in DESIGNS for edition in (load_board(game), *load_board(game).editions().values())
    ]
    assert len(boards) == 8
    for first, second in combinations(boards, 2):
        shared = {marker.id for marker in first.markers} & {marker.id for marker in second.markers}
        assert len(shared) == (4 if first.game == second.game else 0)


def spans(board):
    """The middle and the width, along the board, of everything that a seam must miss."""
    layout = board.layout
    yield from ((marker.at_mm[0], marker.size_mm * 4 / 3) for marker in board.markers)
    if board.game == "billon":
        ends = [layout.ends[side] for side in SIDES]
        yield from (
            (hole.at_mm[0], hole.diameter_mm) for hole in (*layout.holes, *(end.goal for end in ends))
        )
        yield from (
            (at[0], 15) for end in ends for at in (end.six_metre_mm, end.penalty_mm, layout.centre_mm)
        )
    else:
        yield from ((square.at_mm[0], layout.square_diameter_mm) for square in layout.squares)
        yield from ((at[0], SIZE_MM[0] if "slot" in name else 22) for name, at in layout.places().items())


@games
def test_no_seam_crosses_a_marker_spot_hole_square_or_place(game):
    for seam in DESIGNS[game].seams_mm:
        assert min(abs(x - seam) - width / 2 for x, width in spans(load_board(game))) >= ASKEW_MM


def test_billon_is_the_same_for_both_sides_with_every_colour_in_each_half():
    layout = load_board("billon").layout
    holes = {(hole.colour, hole.at_mm) for hole in layout.holes}
    assert holes == {(colour, turned(at, layout.centre_mm)) for colour, at in holes}
    assert {colour for colour, at in holes if at[0] < layout.centre_mm[0]} == set(layout.die) - {"green"}
    for spot in ("goal_mm", "six_metre_mm", "penalty_mm"):
        assert getattr(layout.ends.home, spot) == turned(getattr(layout.ends.away, spot), layout.centre_mm)
    assert layout.pips == layout.die, "the Roll button's beeps are read off the printed pips"


def test_striker_is_the_same_for_both_sides():
    layout = load_board("striker").layout
    middle = np.mean([square.at_mm for square in layout.squares], axis=0)
    by_place = {square.at_mm: square for square in layout.squares}
    twin = {square.id: by_place[turned(square.at_mm, middle)] for square in layout.squares}
    for square in layout.squares:
        assert all(square.role(side) == twin[square.id].role(other(side)) for side in SIDES)
    for lines in (layout.dribble_lines, layout.pass_lines):
        assert set(map(frozenset, lines)) == {frozenset(twin[end].id for end in line) for line in lines}
        assert {end for line in lines for end in line} == set(twin), "each card can leave each square"
    assert layout.goals_mm.away.left[1] < layout.goals_mm.away.right[1], "left is the attacker's"
    assert all(at == turned(getattr(layout.goals_mm.away, zone), middle) for zone, at in layout.goals_mm.home)


@pytest.mark.parametrize("style", CARE)
def test_striker_matches_average_two_to_five_goals(style):
    results = self_play(250, style, seed=1)
    assert 2 <= np.mean([sum(result.score) for result in results]) <= 5
    assert 0.4 < np.mean([result.winner == "home" for result in results]) < 0.6
    assert 0.4 < np.mean([result.winner == result.first for result in results]) < 0.6
    track = load_board("striker").layout.score_track_mm.home
    assert max(max(result.score) for result in results) < len(track)


def test_a_card_back_is_the_same_turned_round():
    back = next(pixels for kind, _, pixels in samples("striker") if kind == "card:back")
    assert cv2.absdiff(back, back[::-1, ::-1])[1:-1, 1:-1].mean() < 3


@inks
def test_cards_differ_without_colour_or_detail_either_way_up(ink):
    def blurred(pixels):
        grey = cv2.cvtColor(pixels[9:-9, 9:-9], cv2.COLOR_BGR2GRAY)
        return cv2.resize(grey, (10, 14), interpolation=cv2.INTER_AREA)

    cards = [
        (kind, blurred(pixels)) for kind, _, pixels in samples("striker", ink) if kind.startswith("card:")
    ]
    for (kind, card), (other_kind, other_card) in combinations(cards, 2):
        likeness = max(
            np.corrcoef(card.ravel(), way.ravel())[0, 1] for way in (other_card, other_card[::-1, ::-1])
        )
        assert kind == other_kind or likeness < 0.6, (kind, other_kind)
