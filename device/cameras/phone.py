"""A phone's browser as the camera. The web server puts packets in, and the frame thread decodes them."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from math import exp, inf
from typing import Self

from device.cameras.phone_stream import Batch, Codec, Packet, PageClock, PhoneStream
from referee.messages import Message
from vision.reports import Frame

NO_PHONE = Message("no_phone", "No phone is filming.")
ASLEEP = Message("phone_asleep", "The phone's screen is locked, or shows something else. Wake the phone.")
SILENT = Message("phone_silent", "No pictures come from the phone. Wake it, and check its Wi-Fi.")
UNSTEADY = Message("phone_unsteady", "The phone's pictures come late or get lost. Move nearer to the Wi-Fi.")
FEW_FRAMES = Message(
    "phone_slow", "The phone films too slowly. Turn on a light, and switch off its battery saver."
)
OVERLOADED = Message("overloaded", "The computer cannot keep up with the camera, so calls come late.")
OTHER_PHONE = Message("other_phone", "Another phone is the camera now.")

READ_S = 0.25
SILENCE_S = 1.0
CLAIM_S = 5.0
"""A phone that has been silent for longer gives way to another without a question."""
PUT_AWAY_S = 300
"""After this long the phone is no longer missed."""
LATE_S = 0.5
MOST_WAIT_S = 3.0
"""A late frame is still refereed, by its own time. Those that have waited longer than this are given up."""
MOST_WAITING_BYTES = 16 << 20
WARN_S = 5.0
"""How long a warning outlasts its cause."""
SLOWEST_FPS = 10
QUICK_FOR_S = 0.5
"""Every frame is asked for this long after the watcher last needed it, since asking takes time."""
AVERAGING_S = 5.0


class PhoneRefused(Exception):
    def __init__(self, why: Message) -> None:
        super().__init__(why)
        self.why = why


@dataclass(frozen=True)
class Wishes:
    """What the page should send next."""

    key_frame: bool
    every_frame: bool


@dataclass(frozen=True)
class _Waiting:
    stream: PhoneStream
    packet: Packet
    t: float
    arrived_s: float


class PhoneCamera:
    """One phone films at a time. Any thread may call it, and only `read` blocks."""

    finished = False

    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self.busy_share = 0.0
        """How much of the last few seconds the reader has spent on frames, not waiting for one."""
        self._now = now
        self._changed = threading.Condition()
        self._stream: PhoneStream | None = None
        self._waiting: deque[_Waiting] = deque()
        self._asleep = False
        self._heard_s = self._newest_t = self._read_t = self._quick_until_t = -inf
        self._woken_s = now()
        self._frame_gap_s = 0.0
        self._warned_s: dict[Message, float] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._changed:
            self._stream = None
            self._waiting.clear()

    @property
    def problem(self) -> Message | None:
        """Why there are no pictures."""
        silent_s = self._now() - self._heard_s
        if self._stream is None or silent_s > PUT_AWAY_S:
            return NO_PHONE
        return ASLEEP if self._asleep else SILENT if silent_s > SILENCE_S else None

    @property
    def warning(self) -> Message | None:
        """Why calls may be late or missed, although pictures come."""
        since_s = self._now() - WARN_S
        return next(
            (w for w in (OVERLOADED, UNSTEADY, FEW_FRAMES) if self._warned_s.get(w, -inf) > since_s), None
        )

    @property
    def is_hurried(self) -> bool:
        return self._read_t < self._quick_until_t

    def begin(self, phone_id: str, codec: Codec, take_over: bool = False) -> str:
        """Gives a new stream's id, and ends the one before. Raises PhoneRefused while another phone films."""
        with self._changed:
            claimed = not self._asleep and self._now() - self._heard_s < CLAIM_S
            if self._stream and self._stream.phone_id != phone_id and claimed and not take_over:
                raise PhoneRefused(OTHER_PHONE)
            self._stream = PhoneStream(phone_id, codec)
            self._asleep, self._heard_s, self._frame_gap_s = False, self._now(), 0.0
            return self._stream.id

    def end(self, stream_id: str, asleep: bool) -> None:
        """A phone that is `asleep` is missed. One that was stopped on purpose is not."""
        with self._changed:
            if self._stream and self._stream.id == stream_id:
                self._asleep, self._stream = asleep, self._stream if asleep else None

    def receive(self, stream_id: str, batch: Batch) -> Wishes:
        """Raises PhoneRefused for a stream that is over."""
        with self._changed:
            stream, now_s = self._stream, self._now()
            if stream is None or stream.id != stream_id:
                raise PhoneRefused(NO_PHONE)
            self._heard_s = now_s
            stream.clock = clock = stream.clock or PageClock(batch, now_s, self._newest_t + 1 / SLOWEST_FPS)
            if clock.lateness_s(batch, now_s) > LATE_S:
                self._warned_s[UNSTEADY] = now_s
            self._shed_backlog(stream)
            for packet in batch.packets:
                verdict = stream.order.admit(packet)
                if verdict in ("after_loss", "undecodable"):
                    self._warned_s[UNSTEADY] = now_s
                if verdict in ("next", "after_loss"):
                    self._queue(_Waiting(stream, packet, clock.t(packet), now_s))
            return Wishes(stream.order.needs_key, self.is_hurried)

    def hurry(self) -> None:
        """The reader needs every frame just now. Otherwise the phone sends about 15 a second."""
        self._quick_until_t = self._read_t + QUICK_FOR_S

    def read(self) -> Frame | None:
        if (waiting := self._next()) is None:
            return None
        if self._now() - waiting.arrived_s > LATE_S:
            self._warned_s[OVERLOADED] = self._now()
        pixels = waiting.stream.decode(waiting.packet)
        if pixels is None:
            with self._changed:
                waiting.stream.order.needs_key = True
        if pixels is None or waiting.t <= self._read_t:
            return None
        self._read_t = waiting.t
        return Frame(pixels, waiting.t)

    def _next(self) -> _Waiting | None:
        asked_s = self._now()
        with self._changed:
            self._changed.wait_for(lambda: self._waiting, READ_S)
            waiting = self._waiting.popleft() if self._waiting else None
        worked_s, self._woken_s = asked_s - self._woken_s, self._now()
        self.busy_share = 1 - (1 - self.busy_share) * exp(-worked_s / AVERAGING_S)
        self.busy_share *= exp((asked_s - self._woken_s) / AVERAGING_S)
        return waiting

    def _queue(self, waiting: _Waiting) -> None:
        if waiting.packet.number:
            # One long gap is a hiccup, and weighs no more than a few slow frames.
            gap_s = min(max(waiting.t - self._newest_t, 0), LATE_S)
            self._frame_gap_s += (gap_s - self._frame_gap_s) / (2 * SLOWEST_FPS)
        if self._frame_gap_s > 1 / SLOWEST_FPS:
            self._warned_s[FEW_FRAMES] = waiting.arrived_s
        self._newest_t = max(self._newest_t, waiting.t)
        self._waiting.append(waiting)
        self._changed.notify()

    def _shed_backlog(self, stream: PhoneStream) -> None:
        too_old = self._waiting and self._now() - self._waiting[0].arrived_s > MOST_WAIT_S
        if too_old or sum(len(each.packet.data) for each in self._waiting) > MOST_WAITING_BYTES:
            self._waiting.clear()
            stream.order.needs_key = True
            self._warned_s[OVERLOADED] = self._now()
