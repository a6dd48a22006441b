"""A goal as an H.264 MP4, which every phone plays. It is made in memory and never stored."""

import io
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, repeat

import av
import cv2
import numpy as np
from PIL import Image as PillowImage
from PIL import ImageDraw, ImageFont
from reportlab.pdfbase.ttfonts import TTFontFile

from device.watching.replays import Replay
from referee.geometry import SIDES, Side
from referee.messages import Message, Translate
from vision.reports import Image
from web.history.drawing import NIGHT, BallMove, Drawing
from web.history.story import StandingPlay, Story
from web.kit import palette
from web.kit.pen import BOLD, FONT_FILES

WIDTH_PX, HEIGHT_PX = 800, 608
BAR_PX = 72
"""The height of the score above the board, and of the caption below it."""
NAME_PX = 290
FPS = 25
AIM_S, MOVE_S, CHEER_S = 0.45, 0.65, 2.0
SLOW_MOTION = 2
X264_OPTIONS = {"preset": "veryfast", "profile": "baseline", "crf": "22"}
"""Baseline is the profile that the oldest phones play."""

GOAL = Message("goal", "Goal!")
SHOOTOUT = Message("shootout", "Shoot-out")

_encoding = threading.Lock()
"""One clip at a time, on one thread, leaves the other cores to the referee."""


@dataclass(frozen=True)
class GoalClip:
    story: Story
    goal: StandingPlay
    names: dict[Side, str]
    translate: Translate

    def drawn(self) -> bytes:
        return _encode(self._drawn_frames())

    def filmed(self, replay: Replay) -> bytes:
        """With the camera's picture of the board, in slow motion."""
        return _encode(self._filmed_frames(replay))

    def _drawn_frames(self) -> Iterator[Image]:
        moves, view_mm = self.story.build_up(self.goal), self.story.view_mm()
        frame = self._frame(None)
        self.story.draw_board(Drawing(_stage(frame), view_mm))
        board = _stage(frame).copy()
        for move in moves:
            captioned = self._frame(move.caption)
            steps = np.linspace(0, 1, round(MOVE_S * FPS))
            for share in chain(repeat(0, round(AIM_S * FPS)), 1 - (1 - steps) ** 2):  # It slows to a stop.
                frame = captioned.copy()
                _stage(frame)[:] = board
                _draw_move(Drawing(_stage(frame), view_mm), move, share)
                yield frame
            Drawing(board, view_mm).line(move.from_mm, move.to_mm, palette.WHITE, 3)
        if not moves:  # Only the score was kept, so nobody knows how the ball went.
            yield from repeat(frame, FPS)
        yield from self._cheer(frame)

    def _filmed_frames(self, replay: Replay) -> Iterator[Image]:
        frame, shown = self._frame(None), 0
        for jpeg, until_s in zip(replay.jpegs, (*replay.times_s[1:], replay.times_s[-1] + 0.1), strict=True):
            picture = PillowImage.open(io.BytesIO(jpeg)).convert("RGB")
            height_px, width_px = _stage(frame).shape[:2]
            scale = min(width_px / picture.width, height_px / picture.height)
            left, top = (width_px - scale * picture.width) / 2, (height_px - scale * picture.height) / 2
            fitting = np.array([[scale, 0, left], [0, scale, top]])
            frame = frame.copy()
            _stage(frame)[:] = cv2.warpAffine(
                np.asarray(picture), fitting, (width_px, height_px), borderValue=NIGHT
            )
            due = round(until_s * SLOW_MOTION * FPS)
            yield from repeat(frame, due - shown)
            shown = due
        yield from self._cheer(frame)

    def _cheer(self, last: Image) -> Iterator[Image]:
        frame = self._frame(GOAL, scored=True)
        _stage(frame)[:] = _stage(last)
        return repeat(frame, round(CHEER_S * FPS))

    def _frame(self, caption: Message | None, scored: bool = False) -> Image:
        """The score and the caption, around an empty stage."""
        picture = PillowImage.new("RGB", (WIDTH_PX, HEIGHT_PX), NIGHT)
        pen = ImageDraw.Draw(picture)
        for side, left in zip(SIDES, (0, WIDTH_PX - NAME_PX), strict=True):
            _write(pen, self.names[side], (left, 0), NAME_PX, palette.TEAM[side], 34)
        penalty = self.story.in_tie_break(self.goal)
        tally = (self.goal.after if scored else self.goal.before)["shootout" if penalty else "score"]
        _write(pen, f"{tally['home']} – {tally['away']}", (NAME_PX, 0), WIDTH_PX - 2 * NAME_PX, NIGHT, 54)
        words = " · ".join(
            each.say(self.translate) for each in (SHOOTOUT if penalty else None, caption) if each
        )
        ground = palette.TEAM[self.goal.scorer or "home"] if scored else NIGHT
        _write(pen, words, (0, HEIGHT_PX - BAR_PX), WIDTH_PX, ground, 54 if scored else 36)
        return np.array(picture)


def can_be_written(text: str) -> bool:
    """The kit's font has Latin letters, kana, and the kanji of the first two school years."""
    return all(ord(letter) in _font_letters() for letter in text)


@cache
def _font_letters() -> frozenset[int]:
    return frozenset(TTFontFile(str(FONT_FILES[BOLD])).charToGlyph)


def _stage(frame: Image) -> Image:
    return frame[BAR_PX:-BAR_PX]


def _draw_move(drawing: Drawing, move: BallMove, share: float) -> None:
    for piece in move.pieces:
        drawing.disc(piece.at_mm, piece.radius_mm, piece.colour)
    x, y = (start + share * (end - start) for start, end in zip(move.from_mm, move.to_mm, strict=True))
    drawing.line(move.from_mm, (x, y), palette.WHITE, 3)
    drawing.disc((x, y), move.ball_radius_mm, palette.WHITE, palette.INK)
    drawing.disc((x, y), move.ball_radius_mm / 3, palette.INK, palette.INK)


def _write(
    pen: ImageDraw.ImageDraw,
    text: str,
    corner: tuple[int, int],
    width_px: int,
    ground: palette.Colour,
    size_px: int,
) -> None:
    """In the middle of a bar of that colour, and smaller if it would not fit."""
    left, top = corner
    font = ImageFont.truetype(str(FONT_FILES[BOLD]), size_px)
    font = font.font_variant(size=int(size_px * min(1, 0.92 * width_px / (font.getlength(text) or 1))))
    pen.rectangle((left, top, left + width_px - 1, top + BAR_PX - 1), ground)
    pen.text((left + width_px / 2, top + BAR_PX / 2), text, palette.legible_on(ground), font, "mm")


def _encode(frames: Iterable[Image]) -> bytes:
    out = io.BytesIO()
    with _encoding, av.open(out, "w", format="mp4") as file:
        video = file.add_stream("libx264", FPS, X264_OPTIONS)
        assert isinstance(video, av.VideoStream)
        video.width, video.height, video.pix_fmt = WIDTH_PX, HEIGHT_PX, "yuv420p"
        video.codec_context.thread_count = 1
        for pixels in frames:
            planes = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2YUV_I420), np.uint8)
            file.mux(video.encode(av.VideoFrame.from_ndarray(planes, "yuv420p")))
        file.mux(video.encode())
    return out.getvalue()
