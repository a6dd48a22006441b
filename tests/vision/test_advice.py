import cv2
import numpy as np
import pytest

from referee.board import load_board
from touchline.simulator.conditions import Conditions
from touchline.simulator.photos import photograph
from vision.advice import advise
from vision.locating import View

BOARD = load_board("billon")


def advice(spoil=lambda photo: photo.pixels, found=True, **conditions):
    photo = photograph(BOARD, Conditions(**conditions))
    view = View.from_corners(photo.corners_px, BOARD.size_mm, photo.pixels.shape[1::-1])
    return [str(message).split(".")[0] for message in advise(spoil(photo), view if found else None, BOARD)]


def glare_at(at_mm):
    return lambda photo: cv2.circle(
        photo.pixels.copy(), np.int32(photo.to_px(at_mm)), 45, (255,) * 3, cv2.FILLED
    )


@pytest.mark.parametrize(
    ("how", "said"),
    [
        ({"tilt_deg": 20}, []),
        ({"fill": 1.2}, ["Part of the board is cut off"]),
        ({"fill": 0.28}, ["The board looks small"]),
        ({"tilt_deg": 44, "fill": 0.7}, []),
        ({"tilt_deg": 56, "fill": 0.7}, ["The camera is too low"]),
        ({"spoil": lambda photo: photo.pixels // 6}, ["Too dark"]),
        ({"spoil": lambda photo: cv2.GaussianBlur(photo.pixels, (0, 0), 5)}, ["The picture is blurred"]),
        ({"spoil": glare_at((57, 104))}, ["Glare on the left goal"]),
        ({"spoil": glare_at((57, 104)), "spin_deg": 180}, ["Glare on the right goal"]),
        ({"spoil": glare_at((196, 104))}, ["Glare on the board"]),
        ({"found": False}, ["The board is not in view"]),
        ({"found": False, "spoil": lambda photo: photo.pixels * 0}, ["The camera sees nothing"]),
    ],
)
def test_each_fault_gets_its_own_advice(how, said):
    assert advice(**how) == said
