// Posts packets to Touchline, one request at a time. device/cameras/phone_stream.py reads the format.

import { $ } from "../common/dom.js";
import { language } from "../common/words.js";

const POST_EVERY_MS = 50; // A request costs Touchline about as much as a frame does.
const REPLY_LIMIT_MS = 2500;
const RETRY_MS = 300;
const MOST_WAIT_MS = 3000; // Packets that have waited longer are given up.
const MOST_BATCH_BYTES = 400_000; // Small enough to get through poor Wi-Fi in time.
const MOST_BATCH_PACKETS = 200;
const PACKET_HEAD_BYTES = 17;

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Resolves to Touchline's JSON reply, which may hold an `error`, or to null if none comes in time. */
export async function ask(name, body, { query, keepalive, limitMs = 4 * REPLY_LIMIT_MS } = {}) {
  const search = new URLSearchParams({ key: $("#film").dataset.key, lang: language, ...query });
  const raw = body === undefined || body instanceof Uint8Array;
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), limitMs);
  try {
    const response = await fetch(`camera/api/${name}?${search}`, {
      method: body === undefined ? "GET" : "POST",
      headers: raw ? {} : { "Content-Type": "application/json" },
      body: raw ? body : JSON.stringify(body),
      signal: patience.signal,
      keepalive,
    });
    return await response.json();
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

function bodyOf(packets) {
  const body = new Uint8Array(packets.reduce((bytes, { data }) => bytes + PACKET_HEAD_BYTES + data.length, 8));
  const view = new DataView(body.buffer);
  view.setFloat64(0, performance.now());
  let at = 8;
  for (const { number, capturedMs, isKey, data } of packets) {
    view.setUint32(at, number);
    view.setFloat64(at + 4, capturedMs);
    view.setUint8(at + 12, isKey);
    view.setUint32(at + 13, data.length);
    body.set(data, at + PACKET_HEAD_BYTES);
    at += PACKET_HEAD_BYTES + data.length;
  }
  return body;
}

export class Sender {
  /** What Touchline has asked for. */
  keyFrame = true;
  everyFrame = false;
  #stream;
  #over;
  #waiting = [];
  #number = 0;
  #posting = false;

  /** `over` is the stream's AbortController, which the sender too may abort. */
  constructor(stream, over) {
    this.#stream = stream;
    this.#over = over;
  }

  send(packet) {
    const now = performance.now();
    if (now - this.#waiting[0]?.queuedAt > MOST_WAIT_MS) [this.#waiting, this.keyFrame] = [[], true];
    this.#waiting.push({ ...packet, number: this.#number++, queuedAt: now });
    if (!this.#posting) this.#post();
  }

  /** Packets that get no reply are sent again. Touchline knows any that it has had by their numbers. */
  async #post() {
    this.#posting = true;
    while (this.#waiting.length && !this.#over.signal.aborted) {
      let bytes = 0;
      const batch = this.#waiting
        .slice(0, MOST_BATCH_PACKETS)
        .filter(({ data }, n) => (bytes += data.length) < MOST_BATCH_BYTES || n === 0);
      const paced = pause(POST_EVERY_MS);
      const reply = await ask("frames", bodyOf(batch), { query: { stream: this.#stream }, limitMs: REPLY_LIMIT_MS });
      if (reply?.error) this.#over.abort();
      else if (reply) this.#hear(reply, batch[batch.length - 1].number);
      await (reply ? paced : pause(RETRY_MS));
    }
    this.#posting = false;
  }

  #hear(wishes, lastNumber) {
    this.#waiting = this.#waiting.filter(({ number }) => number > lastNumber);
    this.keyFrame ||= wishes.key_frame && !this.#waiting.some(({ isKey }) => isKey);
    this.everyFrame = wishes.every_frame;
  }
}
