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

/** Puts the focus on the region's button of that `data-name`, or else its first, or else the region itself. */
export function focusIn(region, name) {
  region.tabIndex = -1;
  ($(`[data-name="${name}"]:enabled`, region) ?? $("button:enabled", region) ?? region).focus({ preventScroll: true });
}

/** Redraws a region without dropping a keyboard user back at the top of the page. */
export function keepingFocus(region, redraw) {
  const focused = region.contains(document.activeElement) && document.activeElement;
  redraw();
  if (focused) focusIn(region, focused.dataset.name);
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
