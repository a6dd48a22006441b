"""Slow-motion replays: the last few seconds of the board, cropped to it, and only ever in memory."""

import logging
import queue
import threading
from collections import deque
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from device.table.snapshot import Update
from device.watching.frame_loop import LocatedFrame
from vision.reports import Evidence, Image

log = logging.getLogger(__name__)

WIDTH_PX = 480
FASTEST_FPS = 32
KEPT_FRAMES = 90
"""Three seconds at the fastest rate: about 45 MB."""
LEAD_IN_S = 0.4
KEPT_REPLAYS = 16
KEPT_ORDINARY = 3
"""Of plays that were neither a goal nor a question, only the latest are ever disputed."""
BACKLOG_FRAMES = 4
"""When this thread falls behind, the replay loses frames and the referee does not."""
MAKING_LIMIT_S = 3
JPEG = (cv2.IMWRITE_JPEG_QUALITY, 80)


@dataclass(frozen=True)
class Replay:
    """Each picture spans the board exactly, from above, so millimetres map straight onto it."""

    times_s: tuple[float, ...]
    """From the first picture."""
    jpegs: tuple[bytes, ...]
    evidence: Evidence

    @property
    def still(self) -> bytes:
        """The picture to show with a question: the moment in doubt."""
        return self.jpegs[-1]


class Replays:
    """Follows a FrameLoop and listens to a Table; all its work is on a thread of its own."""

    def __init__(self) -> None:
        self._inbox: queue.Queue[LocatedFrame | Update | None] = queue.Queue()
        self._recent: deque[tuple[float, Image]] = deque(maxlen=KEPT_FRAMES)
        self._replays: dict[str, Replay] = {}
        self._being_made: set[str] = set()
        self._made = threading.Condition()
        self._match_id = ""
        self._ordinary: list[str] = []
        self._goals: dict[tuple[str, int], str] = {}
        self._thread = threading.Thread(target=self._run, name="replays", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._inbox.put(None)
        self._thread.join(0.5)

    def follow(self, seen: LocatedFrame) -> None:
        if seen.view and self._inbox.qsize() < BACKLOG_FRAMES:
            self._inbox.put(seen)

    def listen(self, update: Update) -> None:
        if update.evidence or update.snapshot.match_id != self._match_id:
            self._being_made.update(update.evidence)
            self._inbox.put(update)

    def get(self, replay_id: str) -> Replay | None:
        """That very replay, waiting a moment if it is being made; None if it is missing."""
        with self._made:
            self._made.wait_for(lambda: replay_id not in self._being_made, MAKING_LIMIT_S)
            return self._replays.get(replay_id)

    def of_goal(self, match_id: str, number: int) -> Replay | None:
        """The replay of the goal with this number in the journal, while it is still in memory."""
        return self._replays.get(self._goals.get((match_id, number), ""))

    def _run(self) -> None:
        failing = False
        while item := self._inbox.get():
            try:
                if isinstance(item, LocatedFrame):
                    self._keep(item)
                else:
                    self._make(item)
                failing = False
            except Exception:
                if not failing:  # The same fault may come with every frame.
                    log.exception("A replay could not be made")
                failing = True

    def _keep(self, seen: LocatedFrame) -> None:
        assert seen.view
        if self._recent and 0 <= seen.frame.t - self._recent[-1][0] < 1 / FASTEST_FPS:
            return
        width_mm, height_mm = seen.board.size_mm
        scale = WIDTH_PX / max(width_mm, height_mm)
        corners_mm = np.array([(0, 0), (width_mm, 0), (width_mm, height_mm), (0, height_mm)], np.float32)
        corners_px = np.asarray(seen.view.to_px(corners_mm), np.float32)
        flatten = cv2.getPerspectiveTransform(corners_px, corners_mm * scale)
        size_px = round(width_mm * scale), round(height_mm * scale)
        self._recent.append(
            (seen.frame.t, np.asarray(cv2.warpPerspective(seen.frame.pixels, flatten, size_px), np.uint8))
        )

    def _make(self, update: Update) -> None:
        if update.snapshot.match_id != self._match_id:
            self._match_id = update.snapshot.match_id
            self._replays.clear()
            self._goals.clear()
        try:
            for replay_id, evidence in update.evidence.items():
                if replay := self._cut(evidence):
                    self._replays[replay_id] = replay
        finally:
            with self._made:
                self._being_made.difference_update(update.evidence)
                self._made.notify_all()
        for play in update.plays:
            if play.replay and any(call.call == "goal" for call in play.ruling.calls):
                self._goals[self._match_id, play.number] = play.replay
            elif play.replay and play.source == "camera":
                self._ordinary.append(play.replay)
        for old in (*self._ordinary[:-KEPT_ORDINARY], *list(self._replays)[:-KEPT_REPLAYS]):
            self._replays.pop(old, None)
        del self._ordinary[:-KEPT_ORDINARY]

    def _cut(self, evidence: Evidence) -> Replay | None:
        frames = [
            (t, picture) for t, picture in self._recent if evidence.from_t - LEAD_IN_S <= t <= evidence.to_t
        ]
        if not frames:
            return None
        jpegs = tuple(cv2.imencode(".jpg", picture, JPEG)[1].tobytes() for _, picture in frames)
        return Replay(tuple(t - frames[0][0] for t, _ in frames), jpegs, evidence)
