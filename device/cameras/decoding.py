"""From a video decoder's pictures to the upright, ordinary-colour pixels that vision expects."""

from itertools import product
from typing import Any

import av
import cv2
import numpy as np
from av.filter import Graph
from av.video.reformatter import ColorPrimaries, ColorTrc
from numpy.typing import NDArray

from vision.reports import Image

QUARTER_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}
UNSPECIFIED = 2
KNOWN_MATRICES = (0, 1, 4, 5, 6, 7, 9)
"""H.273's codes for RGB, BT.709, the older television standards and BT.2020."""
ORDINARY_TO_WIDE = np.array([[0.8956, 0.0880, 0.0164], [0.0114, 0.9195, 0.0691], [0.0433, 0.3293, 0.6274]])
"""From BT.709's primaries to BT.2020's, in linear blue, green and red, by BT.2087."""
GAMMA = 2.4
PAPER_CD_M2 = 203
"""How bright white paper is in HDR, by BT.2408."""
PAPER_LEVEL = 0.85
"""Where paper is put on the ordinary scale. Glare and lamps are squeezed into the rest."""


def _hlg_cd_m2(level: NDArray[np.float64]) -> NDArray[np.float64]:
    """BT.2100's curve that iPhones record in, on a screen of 1,000 cd/m²."""
    highlights = (np.exp((level - 0.55991073) / 0.17883277) + 0.28466892) / 12
    return 1000 * np.where(level <= 0.5, level**2 / 3, highlights) ** 1.2


def _pq_cd_m2(level: NDArray[np.float64]) -> NDArray[np.float64]:
    """BT.2100's other curve, which HDR10 uses."""
    root = level ** (1 / 78.84375)
    return 10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578)


def _ordinary_levels(cd_m2: NDArray[np.float64]) -> Image:
    level, room = PAPER_LEVEL * (cd_m2 / PAPER_CD_M2) ** (1 / GAMMA), 1 - PAPER_LEVEL
    squeezed = np.minimum(level, PAPER_LEVEL) + room * np.tanh(np.maximum(level - PAPER_LEVEL, 0) / room)
    return np.asarray(np.round(255 * squeezed), np.uint8)


def _wide_to_ordinary() -> NDArray[np.float64]:
    """The matrix on encoded levels that best restores colours that can be printed, and keeps greys grey.

    The exact conversion would take every pixel to linear light and back.
    """
    ordinary = np.array(list(product(np.linspace(0.15, 0.85, 5), repeat=3)))
    wide = (ordinary**GAMMA @ ORDINARY_TO_WIDE.T) ** (1 / GAMMA)
    matrix = np.linalg.lstsq(wide, ordinary, rcond=None)[0].T
    return np.asarray(matrix / matrix.sum(axis=1, keepdims=True), np.float64)


WIDE_TO_ORDINARY = _wide_to_ordinary()
HDR_TABLES: dict[int, Image] = {
    ColorTrc.ARIB_STD_B67: _ordinary_levels(_hlg_cd_m2(np.linspace(0, 1, 256))),
    ColorTrc.SMPTE2084: _ordinary_levels(_pq_cd_m2(np.linspace(0, 1, 256))),
}


class PixelConverter:
    """Keep one for each stream: FFmpeg's converters are slow to set up.

    HDR goes through one table and one matrix: true tone mapping costs several times the decoding.
    """

    def __init__(self) -> None:
        self._kind: tuple[object, ...] = ()

    def pixels(self, picture: av.VideoFrame) -> Image:
        curve, primaries = picture.color_trc, picture.color_primaries
        # FFmpeg refuses a picture with tags that it cannot convert, even when it is not asked to.
        picture.color_trc = picture.color_primaries = UNSPECIFIED
        if picture.colorspace not in KNOWN_MATRICES:
            picture.colorspace = UNSPECIFIED
        kind = picture.width, picture.height, picture.format.name, picture.colorspace, picture.color_range
        if kind != self._kind:
            self._kind, self._graph = kind, _graph_to_bgr(picture)
        self._graph.vpush(picture)
        bgr: NDArray[Any] = self._graph.vpull().to_ndarray()
        if curve in HDR_TABLES:
            bgr = cv2.LUT(bgr, HDR_TABLES[curve], dst=bgr)
        if primaries == ColorPrimaries.BT2020:
            bgr = cv2.transform(bgr, WIDE_TO_ORDINARY)
        if turns := round(picture.rotation / 90) % 4:
            bgr = cv2.rotate(bgr, QUARTER_TURNS[turns])
        return np.ascontiguousarray(bgr)


def _graph_to_bgr(like: av.VideoFrame) -> Graph:
    """A graph reuses its buffers. `VideoFrame.reformat` allocates each, which can double the cost."""
    graph = Graph()
    graph.threads = 1
    source = graph.add(
        "buffer",
        f"video_size={like.width}x{like.height}:pix_fmt={like.format.name}:time_base=1/1000"
        f":colorspace={like.colorspace}:range={like.color_range}",
    )
    # FFmpeg's quick way to BGR starts from 8 bits.
    formats = ["yuv420p", "bgr24"] if like.format.name == "yuv420p10le" else ["bgr24"]
    graph.link_nodes(source, *(graph.add("format", name) for name in formats), graph.add("buffersink"))
    graph.configure()
    return graph
