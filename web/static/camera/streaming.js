// One stream: the frames of a playing video, at one size and by one clock, on their way to Touchline.

import { makeEncoder } from "./encoders.js";
import { Sender, ask } from "./sender.js";

const MOST_PIXELS = 1280 * 720;
const BLOCK_PX = 16; // Some phones' encoders take only whole blocks.
const LEAST_GAP_MS = { quick: 25, slow: 60 }; // At most 40 frames a second, or about 15.
const PHONE_ID = "touchline-phone";

sessionStorage.setItem(PHONE_ID, sessionStorage.getItem(PHONE_ID) ?? crypto.randomUUID());

/** The picture is drawn on a canvas, since a frame taken straight from the camera may lie on its side. */
function canvasFor(video) {
  const { videoWidth, videoHeight } = video;
  const scale = Math.min(1, Math.sqrt(MOST_PIXELS / (videoWidth * videoHeight)));
  const [width, height] = [videoWidth, videoHeight].map((side) => Math.floor(Math.round(side * scale) / BLOCK_PX) * BLOCK_PX);
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d", { alpha: false });
  const [drawnWidth, drawnHeight] = [videoWidth * scale, videoHeight * scale];
  const [left, top] = [width - drawnWidth, height - drawnHeight].map((spare) => Math.round(spare / 2));
  return { canvas, draw: () => context.drawImage(video, left, top, drawnWidth, drawnHeight) };
}

/**
 * Streams until `signal` aborts or the stream breaks, and resolves to why:
 * "stopped", "turned", "broken", "unanswered", or Touchline's refusal with its `code` and `text`.
 * `onBegun(id)` hears that Touchline has accepted it.
 */
export async function stream(video, takeOver, signal, onBegun) {
  const size = () => `${video.videoWidth} ${video.videoHeight}`;
  const firstSize = size();
  const { canvas, draw } = canvasFor(video);
  const over = new AbortController();
  let sender;
  const encoder = await makeEncoder(canvas, (packet) => sender.send(packet), () => over.abort());
  try {
    if (signal.aborted) return "stopped";
    const begun = await ask("begin", { phone: sessionStorage.getItem(PHONE_ID), codec: encoder.codec, take_over: takeOver });
    if (!begun?.stream) return begun?.error ?? "unanswered";
    onBegun(begun.stream);
    sender = new Sender(begun.stream, over);
    let takenMs = -Infinity;

    const take = (nowMs, { captureTime = nowMs }) => {
      if (size() !== firstSize) over.abort();
      if (over.signal.aborted) return;
      video.requestVideoFrameCallback(take);
      const capturedMs = Math.min(captureTime, performance.now());
      if (capturedMs - takenMs < LEAST_GAP_MS[sender.everyFrame ? "quick" : "slow"]) return;
      draw();
      if (encoder.encode(capturedMs, sender.keyFrame)) [takenMs, sender.keyFrame] = [capturedMs, false];
    };
    video.requestVideoFrameCallback(take);
    signal.addEventListener("abort", () => over.abort(), { signal: over.signal });
    if (!signal.aborted && !over.signal.aborted) await new Promise((resolve) => over.signal.addEventListener("abort", resolve));
    return signal.aborted ? "stopped" : size() === firstSize ? "broken" : "turned";
  } finally {
    over.abort();
    encoder.close();
  }
}
