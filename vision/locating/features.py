"""Rough views from matched features, for a board without markers."""

from collections.abc import Iterator

import cv2
import numpy as np

from vision.locating.view import Array, View

QUICK_PX = 512
THOROUGH_PX = 960
"""The longer side of the picture that is searched. SIFT's time and memory grow with its square."""
BOARD_PX = 480
MARGIN = 0.06
"""Of the board's length, taken from the reference beyond its edge."""
MOST_FEATURES = 1000
RIVALS = 3
"""Matches kept for each feature, since boards repeat themselves."""
CLEAR_MATCH = 0.85
FAINTEST_FEATURE = 0.025
"""SIFT's contrast threshold. Its default of 0.04 keeps fewer features of pale print."""
LEAST_FOR_A_FIT = 5
"""Any four matches fit a perspective exactly."""
AGREE_PX = 6
"""A match agrees with a perspective within this. The last fit takes those within half of it."""
LEAST_AGREEING = 7
FORETOLD_WITHIN = 0.35
"""One match foretells another to within this share of the distance between them, despite perspective."""
MOST_VIEWS = 3


class FeatureFinder:
    def __init__(self, grey: Array, view: View) -> None:
        self._grey, self._view = grey, view
        self._known = self._learn()

    def views(self, grey: Array, thorough: bool) -> Iterator[View]:
        """Views on which many matches agree. A symmetric board gives one for each way round."""
        scale = min(1.5, (THOROUGH_PX if thorough else QUICK_PX) / max(grey.shape))
        points, looks = _features(cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
        known, known_looks = self._known
        if min(len(points), len(known)) <= RIVALS:
            return
        ranked = cv2.BFMatcher(cv2.NORM_L2).knnMatch(looks, known_looks, k=RIVALS)
        matches = [m for row in ranked for m in row[:-1] if m.distance < CLEAR_MATCH * row[-1].distance]
        on_board, seen = known[[m.trainIdx for m in matches]], points[[m.queryIdx for m in matches]]
        for _ in range(MOST_VIEWS):
            if len(seen) < LEAST_AGREEING:
                return
            homography = _consensus(on_board, seen)
            if homography is None:
                return
            agreed = _agreeing(homography, on_board, seen, AGREE_PX)
            if agreed.sum() < LEAST_AGREEING:
                return
            to_picture = np.array([[1, 0, 0.5 - scale / 2], [0, 1, 0.5 - scale / 2], [0, 0, scale]])
            yield View.from_homography(
                to_picture @ homography, self._view.size_mm, (grey.shape[1], grey.shape[0])
            )
            on_board, seen = on_board[~agreed], seen[~agreed]

    def _learn(self) -> tuple[Array, Array]:
        """The reference's features, placed in millimetres."""
        width, height = self._view.size_mm
        length = max(width, height)
        margin, px_per_mm = MARGIN * length, BOARD_PX / length
        flat = self._view.rectify(self._grey, px_per_mm, (-margin, -margin, width + margin, height + margin))
        points, looks = _features(flat)
        return np.c_[
            (points[:, :2] + 0.5) / px_per_mm - margin, points[:, 2] / px_per_mm, points[:, 3]
        ], looks


def _features(grey: Array) -> tuple[Array, Array]:
    """Rows of x, y, size and angle, and each one's descriptor."""
    sift = cv2.SIFT.create(MOST_FEATURES, contrastThreshold=FAINTEST_FEATURE)
    stretched = cv2.convertScaleAbs(
        grey, alpha=min(4.0, 220 / max(1.0, float(np.percentile(grey[::4, ::4], 98))))
    )
    found, looks = sift.detectAndCompute(stretched, np.full_like(grey, 255))
    if not found:
        return np.empty((0, 4)), np.empty((0, 128), np.float32)
    points = np.array([(*point.pt, point.size, np.radians(point.angle)) for point in found])
    return points, np.sqrt(looks / (looks.sum(1, keepdims=True) + 1))


def _consensus(on_board: Array, seen: Array) -> Array | None:
    """The perspective of the largest group of matches that turn and scale alike."""
    turn, zoom = seen[:, 3] - on_board[:, 3], np.log(seen[:, 2] / on_board[:, 2])
    similarity = np.exp(zoom + 1j * turn)
    source, target = (points[:, 0] + 1j * points[:, 1] for points in (on_board, seen))
    # Each match by itself foretells where the others lie, roughly and the better the nearer.
    some = slice(None, None, 1 + len(seen) // 300)
    foretold = (source - source[some, None]) * similarity[some, None]
    near = np.abs(target - target[some, None] - foretold) < FORETOLD_WITHIN * np.abs(foretold)
    alike = near & (np.abs(similarity - similarity[some, None]) < 0.5 * np.abs(similarity[some, None]))
    group = alike[alike.sum(1).argmax()]
    if group.sum() < LEAST_FOR_A_FIT:
        return None
    homography, _ = cv2.findHomography(
        on_board[group, :2], seen[group, :2], cv2.RANSAC, AGREE_PX / 2, maxIters=1000
    )
    for within_px in (AGREE_PX, AGREE_PX / 2):
        if homography is None:
            return None
        if (agreed := _agreeing(homography, on_board, seen, within_px)).sum() < LEAST_FOR_A_FIT:
            return None
        homography, _ = cv2.findHomography(on_board[agreed, :2], seen[agreed, :2])
    return homography


def _agreeing(homography: Array, on_board: Array, seen: Array, within_px: float) -> Array:
    foretold = cv2.perspectiveTransform(on_board[:, None, :2].copy(), homography)[:, 0]
    return np.asarray(np.linalg.norm(foretold - seen[:, :2], axis=1) < within_px)
