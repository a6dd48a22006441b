"""Every print of the kit is recognised and read, with nothing to choose."""

import hashlib

import cv2
import numpy as np
import pytest

from referee.board import load_board
from tests.vision.printouts import lay_out, score, taped_board
from tests.vision.snapshots import Camera
from vision.locating import Locator
from vision.locating.editions import EditionSpotter, edition_shown
from vision.reports import Frame
from vision.sighting import Sighter
from web.kit.designs import DESIGNS, design_of

CAMERA = Camera((392, 260), (1280, 720), tilt_deg=15, spin_deg=5, barrel=0.03, gains=(0.7, 0.85, 1))
games = pytest.mark.parametrize("game", DESIGNS)


def photographed(edition):
    return CAMERA.shoot(cv2.imread(str(edition.path.parent / edition.photo.file)), [])


@games
@pytest.mark.parametrize(("ink", "language"), [("colour", "ja"), ("low", "fr"), ("mono", "ja")])
def test_each_ink_is_read_in_another_language_than_its_pictures(game, ink, language):
    pieces = lay_out(game, "a4", np.random.default_rng(1), ink=ink, language=language)
    pixels = CAMERA.shoot(taped_board(game, "a4", ink=ink, language=language), pieces)
    edition = edition_shown(load_board(game), pixels)
    assert edition.path == design_of(game, ink).board.path
    locator = Locator(edition)
    seen = Sighter(edition, locator).see(pixels, locator.locate(pixels))
    assert score([(piece.kind, piece.at_mm) for piece in pieces], seen) == ([], [])


@games
def test_the_first_releases_kit_is_known_in_a_mirror_too(game):
    board = load_board(game)
    first = board.editions()["first"]
    assert first.layout == board.layout
    for pixels in (photographed(first), cv2.flip(photographed(first), 1)):
        assert edition_shown(board, pixels).path == first.path


def test_the_first_releases_pictures_are_kept_as_they_were():
    files = sorted(
        file for game in DESIGNS for file in load_board(game).editions()["first"].path.parent.glob("*.png")
    )
    assert hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12] == "6a31921d00bc"


def test_another_print_is_noticed_once_the_board_has_been_out_of_sight():
    board = load_board("billon")
    spotter, editions = EditionSpotter(board), board.editions()
    low, mono = photographed(editions["low"]), photographed(editions["mono"])
    frames = [(np.zeros_like(low), False), (low, True), (mono, True), (low * 0, False), (mono, True)]
    seen = [
        spotter.edition(Frame(pixels=pixels, t=2.0 * n), in_sight)
        for n, (pixels, in_sight) in enumerate(frames)
    ]
    assert [edition.path.parent.name for edition in seen] == ["billon", "low", "low", "low", "mono"]


def test_one_marker_tells_the_edition_only_until_one_has_been_seen_for_sure():
    board = load_board("billon")
    spotter, editions = EditionSpotter(board), board.editions()

    def with_one_marker(edition):
        pixels, usual = photographed(edition), {marker.id for marker in board.markers}
        for marker in [marker for marker in edition.markers if marker.id not in usual][1:]:
            cv2.circle(pixels, CAMERA.to_px(marker.at_mm)[0].astype(int).tolist(), 25, (128,) * 3, cv2.FILLED)
        return pixels

    frames = [with_one_marker(editions["low"]), photographed(board), with_one_marker(editions["low"])]
    seen = [spotter.edition(Frame(pixels, 2.0 * n), board_in_sight=False) for n, pixels in enumerate(frames)]
    assert [edition.path.parent.name for edition in seen] == ["low", "billon", "billon"]
