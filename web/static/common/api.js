// Talking to the box or the hub.

import { $, toast } from "./dom.js";
import { _, language } from "./words.js";

const RETRY_MS = 1000;
const SILENCE_MS = 8000; // The server sends a beat every three seconds.

/**
 * GETs `url`, or POSTs `body`: an object as JSON, FormData or a Blob as it is. Resolves to the JSON reply.
 * A failure is shown to the user, by `onError(text, code)` or a toast, and resolves to null.
 */
export async function api(url, body, { method, onError = (text) => toast(text) } = {}) {
  const raw = body === undefined || body instanceof FormData || body instanceof Blob;
  try {
    const response = await fetch(inLanguage(url), {
      method: method ?? (body === undefined ? "GET" : "POST"),
      headers: raw ? {} : { "Content-Type": "application/json" },
      body: raw ? body : JSON.stringify(body),
    });
    const reply = await response.json();
    if (response.ok) return reply;
    if (response.status === 401) location.assign(`/unlock?next=${encodeURIComponent(location.pathname)}`);
    else onError(reply.error.text, reply.error.code);
  } catch {
    onError(_("No answer. Check the connection and try again."), "offline");
  }
  return null;
}

/** Calls `onState(state, firstSinceConnecting)` for an event stream, and reconnects while the page is in view. */
export function follow(url, onState) {
  let source, timer;

  function reconnectIn(ms, lost) {
    clearTimeout(timer);
    timer = setTimeout(() => {
      $("#offline").hidden = !lost;
      connect();
    }, ms);
  }

  function connect() {
    source?.close();
    clearTimeout(timer);
    if (document.hidden) return; // A browser has six connections for all its tabs.
    let heard = false;
    source = new EventSource(inLanguage(url));
    source.addEventListener("beat", () => reconnectIn(SILENCE_MS, true));
    source.onmessage = ({ data }) => {
      const first = !heard;
      heard = true;
      $("#offline").hidden = true;
      reconnectIn(SILENCE_MS, true);
      onState(JSON.parse(data), first);
    };
    source.onerror = () => {
      source.close();
      reconnectIn(heard ? 0 : RETRY_MS, !heard); // The server ends old streams: that alone is no outage.
    };
    reconnectIn(SILENCE_MS, true);
  }

  document.addEventListener("visibilitychange", connect);
  connect();
}

function inLanguage(url) {
  const full = new URL(url, location.href);
  full.searchParams.set("lang", language);
  return full;
}
