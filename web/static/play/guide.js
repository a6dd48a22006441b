// A guided match: the pieces to set out, and each rule as a strip of pictures that can be heard again.

import { el, fill, icon } from "../common/dom.js";
import { _ } from "../common/words.js";
import { button, toggle } from "./buttons.js";
import { picture } from "./shapes.js";
import { speak } from "./sounds.js";

const KEY = "set-out";

/** The codes of the steps that are done. A piece that the camera has seen stays ticked while a hand hides it. */
function ticks(match) {
  const kept = JSON.parse(sessionStorage.getItem(KEY));
  return new Set(kept?.match === match ? kept.codes : []);
}

function tick(match, code, on) {
  const codes = ticks(match);
  codes[on ? "add" : "delete"](code);
  sessionStorage.setItem(KEY, JSON.stringify({ match, codes: [...codes] }));
}

/** { steps, next } while any piece is still to be set out, and otherwise null. */
export function settingOut({ match, guide }) {
  for (const { code, seen } of guide?.set_out ?? []) if (seen) tick(match, code, true);
  const done = ticks(match);
  const steps = guide?.set_out.map((step) => ({ ...step, done: done.has(step.code) }));
  const next = steps?.find((step) => !step.done);
  return next ? { steps, next } : null;
}

export function checklist({ match, settingOut: { steps, next } }, view, onChange) {
  const set = (code, on) => {
    tick(match, code, on);
    onChange();
  };
  const item = ({ code, text, done }) => {
    const content = [picture(view.placing(code)), el("span", { class: "unseen" }, text), done && icon("check")];
    return toggle(code, content, done, (on) => set(code, on), code === next.code ? "now" : "");
  };
  const done = toggle("done", [icon("check"), _("It's there!")], false, () => set(next.code, true), "primary big");
  done.removeAttribute("aria-pressed");
  return [el("div", { class: "checklist" }, steps.map(item)), done, button([icon("speech"), _("Say it again")], () => speak(next.text), "slight")];
}

export function drawLessons(root, lessons, state, view) {
  const lesson = ({ code, text }) => {
    const strip = el("span", { class: "strip" }, view.lesson(code, state).map((drawing) => picture(drawing)));
    return el("button", { type: "button", class: "lesson", "data-lesson": code, onclick: () => speak(text) }, strip, el("span", {}, text), icon("speech"));
  };
  fill(root, lessons.map(lesson));
}
