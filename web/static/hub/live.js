// What the hub's live pages share: the countdown, notices, orders to the tables, and parts that the server redraws.

import { api } from "../common/api.js";
import { $, confirmed, el, fill, icon, minutesAndSeconds, toast } from "../common/dom.js";
import { _, language } from "../common/words.js";

const REDRAW_GAP_MS = 400;

/** Gives a function that takes the seconds left, or null. With no countdown the place keeps its own text. */
export function countdown(place) {
  const idle = place.textContent;
  let endsAt = null;

  function tick() {
    const seconds = Math.ceil((endsAt - performance.now()) / 1000);
    const text = endsAt === null ? idle : seconds > 0 ? minutesAndSeconds(seconds) : _("Time is up!");
    if (place.textContent !== text) place.textContent = text;
    place.classList.toggle("urgent", endsAt !== null && seconds <= 60);
  }
  setInterval(tick, 250);

  return (leftS) => {
    endsAt = leftS === null ? null : performance.now() + leftS * 1000;
    tick();
  };
}

let shownNotices;

export function showNotices(notices) {
  if (String(notices) === shownNotices) return;
  shownNotices = String(notices);
  fill($("#notices"), notices.map((text) => el("p", { class: "notice warn" }, icon("warning"), text)));
}

/** Starts, pauses, mutes or finishes one table, or without a name all. */
export async function order(verb, table) {
  const question = table ? _("End the match at %(table)s as it stands?", { table }) : _("End every match as it stands?");
  if (verb === "finish" && !(await confirmed(question))) return;
  const reply = await api("/api/command", { do: verb, table });
  if (reply?.missed.length) toast(_("Not reached: %(tables)s", { tables: reply.missed.join(", ") }), "warn");
}

document.addEventListener("click", ({ target }) => {
  const verb = target.closest("[data-do]")?.dataset.do;
  if (verb) order(verb);
});

/** Gives a function that fills `place` from `url`, with the page's own query, whenever it is given a new key. */
export function redrawn(place, url, after = () => {}) {
  let wanted, shown, busy, pressed;
  place.addEventListener("pointerdown", () => (pressed = true));
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => setTimeout(() => (pressed = false)));

  return async (key) => {
    wanted = key;
    if (busy) return;
    busy = true;
    while (shown !== wanted) {
      const asked = wanted;
      const html = await fetch(`${url}?lang=${language}&${location.search.slice(1)}`)
        .then((reply) => (reply.ok ? reply.text() : null))
        .catch(() => null);
      if (html === null) break; // The next state from the hub tries again.
      if (!pressed) {
        swap(place, html); // Not under a finger, or its tap would be lost.
        shown = asked;
        after();
      }
      await new Promise((resume) => setTimeout(resume, REDRAW_GAP_MS));
    }
    busy = false;
  };
}

/** The markup is the hub's own template, in which users' text is escaped. */
export function swap(place, html) {
  const focused = place.contains(document.activeElement) ? document.activeElement : null;
  const open = [...place.querySelectorAll("details[open]")].map((details) => details.id);
  place.innerHTML = html;
  for (const id of open) document.getElementById(id)?.setAttribute("open", "");
  const twin = focused?.id ? document.getElementById(focused.id) : focused?.type === "checkbox" && $("[type=checkbox]", place);
  if (twin) twin.focus({ preventScroll: true });
}
