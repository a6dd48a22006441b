"""A phone's page in Python: real H.264 or JPEG packets, in the bodies that it posts."""

from fractions import Fraction

import av

from device.cameras.phone_stream import BATCH_HEAD, PACKET_HEAD, Packet
from vision.pictures import encode_jpeg


def body_of(packets, sent_s=None):
    sent_s = max(packet.captured_s for packet in packets) if sent_s is None else sent_s
    heads = [PACKET_HEAD.pack(p.number, 1000 * p.captured_s, p.is_key, len(p.data)) for p in packets]
    return BATCH_HEAD.pack(1000 * sent_s) + b"".join(h + p.data for h, p in zip(heads, packets, strict=True))


class Handset:
    def __init__(self, codec="h264"):
        self.codec, self._number, self._encoder = codec, -1, None

    def packet(self, pixels, captured_s, key_frame=False):
        self._number += 1
        if self.codec == "mjpeg":
            return Packet(self._number, captured_s, True, encode_jpeg(pixels))
        if self._encoder is None:
            self._encoder = encoder = av.CodecContext.create("libx264", "w")
            encoder.height, encoder.width = pixels.shape[:2]
            encoder.pix_fmt, encoder.time_base, encoder.thread_count = "yuv420p", Fraction(1, 30), 1
            encoder.options = {"preset": "ultrafast", "tune": "zerolatency", "forced-idr": "1"}
        picture = av.VideoFrame.from_ndarray(pixels, "bgr24")
        picture.pts = self._number
        if key_frame:
            picture.pict_type = av.video.frame.PictureType.I
        (encoded,) = self._encoder.encode(picture)
        return Packet(self._number, captured_s, encoded.is_keyframe, bytes(encoded))
