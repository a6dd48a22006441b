import { $, el } from "../common/dom.js";

export const DOUBLE_TAP_MS = 350;

export const button = (content, onclick, style = "") => el("button", { type: "button", class: `button ${style}`, onclick }, content);

let lastTap = {};

/** Wraps a click handler so that a double tap counts once, even if the button is redrawn between its halves. */
export const oncePerTap = (name, onclick) => (event) => {
  const again = lastTap.name === name && (event.detail > 1 || event.timeStamp - lastTap.at < DOUBLE_TAP_MS);
  if (again) return;
  lastTap = { name, at: event.timeStamp };
  onclick();
};

/** A button that shows whether it is `on`. Its `name` tells it from the others. */
export function toggle(name, content, on, onChange, style = "") {
  const node = button(content, oncePerTap(name, () => onChange(!on)), style);
  Object.assign(node.dataset, { name });
  node.setAttribute("aria-pressed", on);
  return node;
}

/** Redraws a region, and leaves a keyboard user on the button of the same `data-name`, or else in the region. */
export function keepingFocus(region, redraw, hadFocus = region.contains(document.activeElement)) {
  const name = document.activeElement?.dataset?.name;
  redraw();
  if (!hadFocus) return;
  region.tabIndex = -1;
  ($(`[data-name="${name}"]:enabled`, region) ?? $("button:enabled", region) ?? region).focus({ preventScroll: true });
}

/** Wraps `draw` so that it runs only when its arguments change: states arrive ten times a second. */
export function whenChanged(draw) {
  let drawn;
  return (...values) => {
    const key = JSON.stringify(values);
    if (key !== drawn) draw(...values);
    drawn = key;
  };
}
