import { $, el } from "../common/dom.js";

export const button = (content, onclick, style = "") => el("button", { type: "button", class: `button ${style}`, onclick }, content);

export function toggle(content, onChange, style = "") {
  const node = button(content, () => {
    const on = node.getAttribute("aria-pressed") !== "true";
    node.setAttribute("aria-pressed", on);
    onChange(on);
  }, style);
  node.setAttribute("aria-pressed", false);
  return node;
}

/** Redraws a region without dropping a keyboard user back at the top of the page. */
export function keepingFocus(region, redraw) {
  const hadFocus = region.contains(document.activeElement);
  redraw();
  if (hadFocus && !region.contains(document.activeElement)) {
    $("button:enabled, [role=button]", region)?.focus({ preventScroll: true });
  }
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
