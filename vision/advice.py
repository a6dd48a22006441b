"""Plain advice on how the camera and the light stand, from one picture."""

import cv2
import numpy as np

from referee.board import Board
from referee.messages import Message
from vision.locating import View
from vision.reports import Image
from vision.scene.trouble import LENS_COVERED, is_blank

NOT_FOUND = Message("advice_not_found", "The board is not in view. Put all of it under the camera.")
CUT_OFF = Message("advice_cut_off", "Part of the board is cut off. Move the camera up.")
TOO_SMALL = Message("advice_too_small", "The board looks small. Move the camera closer.")
TOO_TILTED = Message(
    "advice_too_tilted", "The camera is too low. Raise it, so that it looks down on the board."
)
TOO_DARK = Message("advice_too_dark", "Too dark. Turn on a light.")
BLURRED = Message("advice_blurred", "The picture is blurred. Wipe the lens, or check its focus.")
GLARE_AT_GOAL = {
    -1: Message("advice_glare", "Glare on the left goal. Move the lamp or the board."),
    1: Message("advice_glare", "Glare on the right goal. Move the lamp or the board."),
}
GLARE = Message("advice_glare", "Glare on the board. Move the lamp or the board.")

LEAST_PX_PER_MM = 0.9
"""Below this a chip is under 20 pixels across."""
MOST_TILT_DEG = 48
"""Play is refereed from up to 45 degrees, which the measured tilt may miss by three."""
GOAL_ALONG, GOAL_ACROSS = 0.55, 0.5
"""A goal lies beyond this share of the way from the middle to an end, and within this to a side."""
CUT_OFF_MM = 5
DIM_LEVEL = 60
"""For the lightest tenth. The watcher gives up at about half of it."""
BURNT_LEVEL = 245
WHITE_PAPER_LEVEL = 235
"""A board with a quarter of it this bright is white paper in good light, and shows no glare."""
GLARE_MM2 = 400
"""Enough to hide a piece."""
LEAST_SHARPNESS = 0.45
"""How much steeper the strongest edges are than after a blur of 1.5 mm, less one."""


def advise(pixels: Image, view: View | None, board: Board) -> list[Message]:
    """What to put right, the worst first. Empty when all is well."""
    if view is None:
        if is_blank(pixels):
            return [LENS_COVERED]
        return [TOO_DARK if _is_dim(pixels) else NOT_FOUND]
    flat = view.rectify(pixels, 1)
    width, height = board.size_mm
    across, down = (CUT_OFF_MM, width - CUT_OFF_MM), (CUT_OFF_MM, height - CUT_OFF_MM)
    faults = [
        not view.shows(view.to_px([(x, y) for x in across for y in down])).all() and CUT_OFF,
        _is_dim(flat) and TOO_DARK,
        view.px_per_mm < LEAST_PX_PER_MM and TOO_SMALL,
        view.tilt_deg > MOST_TILT_DEG and TOO_TILTED,
        _glare(flat, view, board),
        _is_blurred(flat) and BLURRED,
    ]
    return [fault for fault in faults if fault]


def _is_dim(picture: Image) -> bool:
    return bool(np.percentile(picture[::4, ::4].max(axis=2), 90) < DIM_LEVEL)


def _is_blurred(flat: Image) -> bool:
    grey = cv2.cvtColor(flat, cv2.COLOR_BGR2GRAY).astype(np.float32)
    steep, softened = (
        np.percentile(np.hypot(*np.gradient(picture)), 99)
        for picture in (grey, cv2.GaussianBlur(grey, (0, 0), 1.5))
    )
    return bool(steep < softened * (1 + LEAST_SHARPNESS))


def _glare(flat: Image, view: View, board: Board) -> Message | None:
    """A burnt-out patch."""
    darkest = cv2.blur(flat.min(axis=2), (5, 5))
    burnt = cv2.morphologyEx(
        (darkest >= BURNT_LEVEL).astype(np.uint8), cv2.MORPH_OPEN, np.ones((9, 9), np.uint8)
    )
    if burnt.sum() < GLARE_MM2 or np.percentile(darkest, 75) >= WHITE_PAPER_LEVEL:
        return None
    _, _, stats, centres = cv2.connectedComponentsWithStats(burnt)
    centre_mm, middle_mm = centres[1 + stats[1:, cv2.CC_STAT_AREA].argmax()], np.divide(board.size_mm, 2)
    along, across = np.abs(centre_mm / middle_mm - 1)
    if board.game and along > GOAL_ALONG and across < GOAL_ACROSS:
        return GLARE_AT_GOAL[1 if view.to_px(centre_mm)[0] > view.to_px(middle_mm)[0] else -1]  # As pictured.
    return GLARE
