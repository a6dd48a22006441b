// A slow-motion replay over the pitch. Its pictures span the board, so the path is drawn in millimetres.

import { api } from "../common/api.js";
import { $, el, fill, icon, svg, toast } from "../common/dom.js";
import { _ } from "../common/words.js";
import { button } from "./buttons.js";
import { disc } from "./shapes.js";

const SLOWER = 3;
const LINGER_MS = 2000;
/** Near enough to judge a rim, yet wide enough for two neighbouring squares. */
const ZOOMED_SHARE = 0.55;

const root = $("#replay");
let showing = null;

export function closeReplay() {
  showing = null;
  root.hidden = true;
  fill(root);
}

/** A replay that somebody asked for stays until they close it. */
export function closeUnaskedReplay() {
  if (!showing?.asked) closeReplay();
}

export const replayButton = (id, board, content, style = "") => button(content, () => showReplay(id, board, { asked: true }), `slight ${style}`);

/** The board's picture at `href`, with `drawn` on top. */
export function boardPicture({ size_mm: [width, height] }, href, ...drawn) {
  const image = svg("image", { href, width, height, preserveAspectRatio: "none" });
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, class: "seen-board", role: "img", "aria-label": _("What the camera saw") }, image, drawn);
}

export const ringAt = (place, board) =>
  disc(place, board.size_mm[0] / 11, { class: "trace", "stroke-width": board.size_mm[0] / 250 });

/** Shows the part of a board's picture that lies around a place. */
export function zoomOn(place, picture, { size_mm }) {
  const size = size_mm.map((mm) => mm * ZOOMED_SHARE);
  const corner = place.map((mm, axis) => Math.min(Math.max(mm - size[axis] / 2, 0), size_mm[axis] - size[axis]));
  picture.setAttribute("viewBox", [...corner, ...size].join(" "));
}

/** One that nobody asked for closes by itself, and keeps quiet if it is missing. */
export async function showReplay(id, board, { asked }) {
  if (showing?.asked && !asked) return;
  const ticket = (showing = { asked });
  const replay = await api(`api/replays/${id}`, undefined, { onError: (text) => asked && toast(text, "warn") });
  if (showing !== ticket) return;
  if (!replay) return closeReplay();

  const { pictures, times_s, path_mm, at_mm } = replay;
  const path = svg("polyline", { class: "trace", points: path_mm.join(" "), "stroke-width": board.size_mm[0] / 130 });
  const film = boardPicture(board, pictures[0], path, at_mm && ringAt(at_mm, board));
  const slider = el("input", { type: "range", min: 0, max: pictures.length - 1, value: 0, "aria-label": _("Replay") });
  let timer;
  const turnTo = (n) => {
    clearTimeout(timer);
    slider.value = n;
    film.firstChild.setAttribute("href", pictures[n]);
  };
  const playFrom = (n) => {
    if (showing !== ticket) return;
    turnTo(n);
    if (n + 1 < pictures.length) timer = setTimeout(playFrom, (times_s[n + 1] - times_s[n]) * 1000 * SLOWER, n + 1);
    else if (!asked) timer = setTimeout(() => showing === ticket && closeReplay(), LINGER_MS);
  };
  slider.addEventListener("input", () => turnTo(slider.valueAsNumber));
  const again = button([icon("again"), _("Replay")], () => playFrom(0));
  fill(root, film, el("div", { class: "row" }, again, slider, button([icon("close"), _("Close")], closeReplay)));
  root.hidden = false;
  if (asked) again.focus({ preventScroll: true });
  playFrom(0);
}
