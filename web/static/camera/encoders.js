// From a canvas to packets: H.264 where the browser can make it, else JPEG, which takes more Wi-Fi.

const H264 = { codec: "avc1.42001f", avc: { format: "annexb" }, latencyMode: "realtime", bitrate: 3e6, framerate: 30 };
const MOST_QUEUED = 3;
const MOST_UNANSWERED = 150; // An encoder that returns none of its first frames never will.
const JPEG_QUALITY = 0.7;

let h264Failed = false;

/** `onPacket({ capturedMs, isKey, data })` is given each frame in order. After `onFailure`, make another. */
export async function makeEncoder(canvas, onPacket, onFailure) {
  const config = { ...H264, width: canvas.width, height: canvas.height };
  const offer = !h264Failed && (await window.VideoEncoder?.isConfigSupported(config).catch(() => null));
  return offer?.supported ? new H264Encoder(canvas, config, onPacket, onFailure) : new JpegEncoder(canvas, onPacket);
}

class H264Encoder {
  codec = "h264";
  #canvas;
  #encoder;
  #fail;
  #works = false;
  #offered = 0;

  constructor(canvas, config, onPacket, onFailure) {
    this.#canvas = canvas;
    this.#fail = () => {
      h264Failed = !this.#works; // One that has worked was only taken away, as a phone does when it sleeps.
      onFailure();
    };
    const output = (chunk) => {
      const data = new Uint8Array(chunk.byteLength);
      chunk.copyTo(data);
      this.#works = true;
      onPacket({ capturedMs: chunk.timestamp / 1000, isKey: chunk.type === "key", data });
    };
    this.#encoder = new VideoEncoder({ output, error: this.#fail });
    this.#encoder.configure(config);
  }

  /** Says whether it took the frame. */
  encode(capturedMs, keyFrame) {
    if (!this.#works && ++this.#offered > MOST_UNANSWERED) this.#fail();
    if (this.#encoder.state !== "configured" || this.#encoder.encodeQueueSize >= MOST_QUEUED) return false;
    const frame = new VideoFrame(this.#canvas, { timestamp: Math.floor(capturedMs * 1000) });
    this.#encoder.encode(frame, { keyFrame });
    frame.close();
    return true;
  }

  close() {
    if (this.#encoder.state !== "closed") this.#encoder.close();
  }
}

class JpegEncoder {
  codec = "mjpeg";
  #canvas;
  #onPacket;

  constructor(canvas, onPacket) {
    this.#canvas = canvas;
    this.#onPacket = onPacket;
  }

  encode(capturedMs) {
    // Not toBlob, which waits for idle time: up to four seconds on Android.
    const text = atob(this.#canvas.toDataURL("image/jpeg", JPEG_QUALITY).split(",")[1]);
    const data = new Uint8Array(text.length);
    for (let n = 0; n < text.length; n++) data[n] = text.charCodeAt(n);
    this.#onPacket({ capturedMs, isKey: true, data });
    return true;
  }

  close() {}
}
