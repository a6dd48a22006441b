"""What a phone's page sends: numbered video packets, timed by a clock of the page's own."""

import secrets
import struct
from dataclasses import dataclass
from typing import Literal, Self

import av

from device.cameras.decoding import PixelConverter
from referee.inputs import InputError
from referee.messages import Message
from vision.reports import Image

Codec = Literal["h264", "mjpeg"]

BATCH_HEAD = struct.Struct(">d")
"""When the page sent it, in milliseconds."""
PACKET_HEAD = struct.Struct(">Id?I")
"""Its number, its capture time in milliseconds, whether it is a key frame, and its length."""
MOST_PACKETS = 256
LONGEST_CLOCK_S = 1e9
MOST_PIXELS = 1920 * 1088
LEAST_SIDE_PX = 120
CLOCK_DRIFT = 0.001
"""No two clocks run apart faster than this."""

BAD_BATCH = Message("bad_frames", "Touchline did not understand that request.")


@dataclass(frozen=True)
class Packet:
    """One encoded frame. Unless it is a key frame, it can only be decoded after the one before it."""

    number: int
    captured_s: float
    is_key: bool
    data: bytes


@dataclass(frozen=True)
class Batch:
    """The body of one request."""

    sent_s: float
    packets: tuple[Packet, ...]

    @classmethod
    def parse(cls, body: bytes) -> Self:
        packets: list[Packet] = []
        at = BATCH_HEAD.size
        try:
            (sent_ms,) = BATCH_HEAD.unpack_from(body)
            while at < len(body) and len(packets) < MOST_PACKETS:
                number, captured_ms, is_key, length = PACKET_HEAD.unpack_from(body, at)
                at += PACKET_HEAD.size + length
                packets.append(Packet(number, captured_ms / 1000, is_key, body[at - length : at]))
        except struct.error:
            raise InputError(BAD_BATCH) from None
        sent_s = sent_ms / 1000
        sound = all(p.data and -LONGEST_CLOCK_S < p.captured_s <= sent_s < LONGEST_CLOCK_S for p in packets)
        if at != len(body) or not packets or not sound:
            raise InputError(BAD_BATCH)
        return cls(sent_s, tuple(sorted(packets, key=lambda packet: packet.number)))


class PacketOrder:
    """Passes each packet at most once, and only if it can be decoded after those that were passed."""

    def __init__(self) -> None:
        self.needs_key = True
        self._last_number = -1

    def admit(self, packet: Packet) -> Literal["next", "after_loss", "stale", "undecodable"]:
        if packet.number <= self._last_number:
            return "stale"
        follows = packet.number == self._last_number + 1
        if not packet.is_key and (self.needs_key or not follows):
            self.needs_key = True
            return "undecodable"
        self.needs_key, self._last_number = False, packet.number
        return "next" if follows else "after_loss"


class PageClock:
    """Puts a page's times on the box's clock. The offset never changes, so speeds stay true."""

    def __init__(self, first: Batch, now_s: float, not_before_t: float) -> None:
        self._offset_s = max(now_s - first.sent_s, not_before_t - first.packets[0].captured_s)
        self._quickest_s, self._measured_s = now_s - first.sent_s, now_s

    def t(self, packet: Packet) -> float:
        return packet.captured_s + self._offset_s

    def lateness_s(self, batch: Batch, now_s: float) -> float:
        """How old its oldest frame is, taking the quickest request so far to have needed no time."""
        drifted_s = self._quickest_s + CLOCK_DRIFT * (now_s - self._measured_s)
        self._quickest_s, self._measured_s = min(drifted_s, now_s - batch.sent_s), now_s
        return now_s - self._quickest_s - batch.packets[0].captured_s


class PhoneStream:
    """One run of a page's encoder. A reload, a turn of the phone or a locked screen begins another."""

    def __init__(self, phone_id: str, codec: Codec) -> None:
        self.id, self.phone_id = secrets.token_hex(8), phone_id
        self.order = PacketOrder()
        self.clock: PageClock | None = None
        self._decoder = av.CodecContext.create(codec, "r")
        self._decoder.thread_count = 1  # Each further thread would hold back a frame.
        self._decoder.options = {"max_pixels": str(MOST_PIXELS)}
        self._converter = PixelConverter()

    def decode(self, packet: Packet) -> Image | None:
        """None for a damaged packet."""
        try:
            pictures = self._decoder.decode(av.Packet(packet.data))
            if pictures and min(pictures[-1].width, pictures[-1].height) >= LEAST_SIDE_PX:
                return self._converter.pixels(pictures[-1])
        except av.FFmpegError:
            pass
        return None
