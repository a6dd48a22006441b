"""What another camera and another light would have made of the same film."""

from dataclasses import replace
from random import Random

import cv2
import numpy as np

ALTERATIONS = {
    "cast": "The light is 45 to 125% as bright, and bluer or yellower by up to a quarter",
    "webcam": "Exposure and white balance hunt, by 15% and 6%",
    "bands": "A mains lamp rolls bands of 9% through the picture",
    "sun": "A hard patch, up to 70% brighter, comes and goes",
    "noise": "Sensor noise of 2 to 5 levels",
    "soft": "The lens is out of focus by 0.8 to 1.4 pixels",
    "small": "The picture is 60 to 80% as wide",
    "turned": "The camera is upside down or askew, and leans",
    "wide": "The lens bends the lines",
    "sway": "The stand trembles by a pixel, and sways by five now and then",
    "mirror": "The picture is mirrored",
    "slow": "Half the frames, each the mean of two",
    "repeat": "Half the frames, each delivered twice",
}
MIX_RATE = 0.25
SHUFFLED_PX = 64
"""Noise is cut from one sheet that is this much larger than the picture, at a new place for each frame."""


def mixture(seed):
    draw = Random(f"alterations {seed}")
    names = frozenset(name for name in ALTERATIONS if draw.random() < MIX_RATE)
    return names - {"repeat"} if "slow" in names else names


def retimed(frames, names):
    """The frames that a slow camera, or one that repeats itself, would deliver."""
    if not names & {"slow", "repeat"}:
        yield from frames
        return
    for first, second in zip(frames, frames, strict=False):
        if "slow" in names:
            yield replace(second, pixels=cv2.addWeighted(first.pixels, 0.5, second.pixels, 0.5, 0))
        else:
            yield from (first, replace(second, pixels=first.pixels))


class Alterer:
    """Alters the pictures of one film. The result depends only on the seed and the frame."""

    def __init__(self, names, seed, size_px):
        self._names = names
        draw = {name: np.random.default_rng([seed, n]) for n, name in enumerate(ALTERATIONS)}
        self._phases = draw["sway"].uniform(0, 2 * np.pi, 8)
        warmth = draw["cast"].uniform(-0.25, 0.25)
        self._cast = draw["cast"].uniform(0.45, 1.25) * np.exp([-warmth, 0, warmth])
        self._waves = draw["bands"].uniform(2, 4), draw["bands"].uniform(0.3, 6)
        self._patch = _patch_of_sun(draw["sun"], size_px)
        self._blur_px = draw["soft"].uniform(0.8, 1.4)
        scale = draw["small"].uniform(0.6, 0.8) if "small" in names else 1
        self._size_px = tuple(2 * round(side * scale / 2) for side in size_px)
        self._sources_px = _sources_px(names, draw, size_px)
        sheet = (*(side + SHUFFLED_PX for side in self._size_px[::-1]), 3)
        self._noise = np.rint(draw["noise"].normal(0, draw["noise"].uniform(2, 5), sheet)).astype(np.int8)

    def altered(self, frame):
        pixels, t, names = self._lit(frame.pixels, frame.t), frame.t, self._names
        if names & {"turned", "wide", "sway", "mirror"}:
            sources_px = self._sources_px + self._sway_px(t) if "sway" in names else self._sources_px
            pixels = cv2.remap(
                pixels, sources_px.view(np.float32), None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
            )
        if "soft" in names:
            pixels = cv2.GaussianBlur(pixels, (0, 0), self._blur_px)
        if "small" in names:
            pixels = cv2.resize(pixels, self._size_px, interpolation=cv2.INTER_AREA)
        if "noise" in names:
            (x, y), (width, height) = Random(t).sample(range(SHUFFLED_PX), 2), self._size_px
            pixels = cv2.add(pixels, self._noise[y : y + height, x : x + width], dtype=cv2.CV_8U)
        return replace(frame, pixels=pixels)

    def _lit(self, pixels, t):
        names, gains = self._names, np.ones((len(pixels), 3))
        if "sun" in names and (shine := np.clip(0.5 + 1.5 * np.sin(0.6 * t + self._phases[0]), 0, 1)):
            pixels = cv2.add(pixels, cv2.multiply(pixels, self._patch, scale=shine / 255))
        if "cast" in names:
            gains *= self._cast
        if "webcam" in names:
            warmth = 0.06 * np.sin(0.9 * t + self._phases[1])
            gains *= np.exp(0.15 * np.sin(1.3 * t + self._phases[2]) + np.array([-warmth, 0, warmth]))
        if "bands" in names:
            count, hertz = self._waves
            gains *= 1 + 0.09 * np.sin(2 * np.pi * (np.linspace(0, count, len(pixels)) + hertz * t))[:, None]
        if not names & {"cast", "webcam", "bands"}:
            return pixels
        rows = cv2.repeat(gains.astype(np.float32)[:, None], 1, pixels.shape[1])
        return cv2.multiply(pixels, rows, dtype=cv2.CV_8U)

    def _sway_px(self, t):
        """As x + iy."""
        a, b, c, d = self._phases[3:7]
        tremble = 0.7 * complex(np.sin(47 * t + a), np.sin(59 * t + b))
        since_s = (t + c) % 3.7
        return np.complex64(tremble + 5 * np.exp(1j * d - since_s / 0.5) * np.sin(19 * since_s))


def _patch_of_sun(draw, size_px):
    """How much light it adds, in 255ths."""
    width, height = size_px
    box = (
        tuple(draw.uniform(0.25, 0.75, 2) * size_px),
        tuple(draw.uniform(0.25, 0.5, 2) * width),
        draw.uniform(0, 90),
    )
    added = 255 * draw.uniform(0.3, 0.7) * np.array([0.8, 0.95, 1])
    patch = cv2.fillConvexPoly(
        np.zeros((height, width, 3), np.uint8), np.int32(cv2.boxPoints(box)), added.tolist()
    )
    return cv2.GaussianBlur(patch, (0, 0), 2)


def _sources_px(names, draw, size_px):
    """For each pixel, as x + iy, the place in the film that it shows."""
    middle = complex(*size_px) / 2 - (0.5 + 0.5j)
    places = (np.arange(size_px[0]) + 1j * np.arange(size_px[1])[:, None] - middle) / abs(middle)
    if "mirror" in names:
        places = -places.conj()
    if "wide" in names:
        places *= 1 + draw["wide"].uniform(0.1, 0.25) * np.abs(places) ** 2
    if "turned" in names:
        turn = draw["turned"].uniform(-0.1, 0.1) + np.pi * draw["turned"].integers(2)
        lean = complex(*draw["turned"].uniform(-0.08, 0.08, 2))
        places *= 1.12 * np.exp(1j * turn) / (1 + (places * lean).real)
    return (places * abs(middle) + middle).astype(np.complex64)[..., None]
