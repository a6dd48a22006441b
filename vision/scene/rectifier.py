"""From the camera's picture to the grid."""

import cv2
import numpy as np

from vision.locating import View
from vision.locating.view import Array
from vision.scene.grid import Grid

PIXELS_A_CELL = 2.6
"""Where a cell spans more pixels than this the picture is halved first, which averages noise away."""
GLANCE_CELLS = 2
"""The spacing of a glance's samples."""


class Rectifier:
    def __init__(self, grid: Grid, view: View, frame_shape: tuple[int, ...]) -> None:
        self.frame_shape = frame_shape
        height, width = frame_shape[:2]
        pixels = view.grid_px(1 / grid.cell_mm, grid.box_mm)
        self.camera_rows: Array = pixels[..., 1].clip(0, height - 1)
        """The row of the sensor that sees each cell."""
        self.in_picture: Array = np.asarray(((pixels >= 0) & (pixels < (width, height))).all(axis=2))
        """Whether the camera sees each cell. The others repeat the picture's edge."""
        span_px = float(np.median(np.linalg.norm(np.diff(pixels, axis=1), axis=2)))
        self._halvings = max(0, int(np.ceil(np.log2(span_px / PIXELS_A_CELL))))
        self._glance_scale = min(1, 1 / (GLANCE_CELLS * span_px))
        step = 2**self._halvings
        last = np.array([width, height]) // step
        start = np.clip(pixels.min(axis=(0, 1)) // step - 1, 0, last - 1).astype(int)
        stop = np.clip(pixels.max(axis=(0, 1)) // step + 2, start + 1, last).astype(int)
        self._crop = np.s_[start[1] * step : stop[1] * step, start[0] * step : stop[0] * step]
        shrunk = np.clip((pixels + 0.5) / step - 0.5 - start, 0, np.maximum(stop - start - 1.001, 0))
        shrunk = shrunk.astype(np.float32)
        self._whole, self._fraction = cv2.convertMaps(
            shrunk[..., 0].copy(), shrunk[..., 1].copy(), cv2.CV_16SC2
        )

    def glance(self, pixels: Array) -> Array:
        """A rough thumbnail of the same part of the picture, at a tenth of the cost."""
        scale = self._glance_scale
        return cv2.blur(cv2.resize(pixels[self._crop], None, fx=scale, fy=scale), (2, 2))

    def __call__(self, pixels: Array) -> Array:
        part = pixels[self._crop]
        for _ in range(self._halvings):
            part = cv2.resize(part, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return cv2.remap(part, self._whole, self._fraction, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
