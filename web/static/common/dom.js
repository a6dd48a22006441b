// Building the page. Text always goes in as text, never as markup.

export const $ = (selector, root = document) => root.querySelector(selector);

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") && value != null) node.setAttribute(name, value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, ...children);
}

/** Replaces a node's children. Arrays are flattened; false, null and undefined are left out. */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return node;
}

/** An HTML element: el("button", { class: "button", onclick }, icon("play"), "Go"). */
export const el = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const icon = (name) =>
  svg("svg", { class: "icon", "aria-hidden": true }, svg("use", { href: `/static/icons.svg#${name}` }));

const TOAST_MS = 5000;
let toastTimer;

/** A passing message. `tone` is good, warn or bad. */
export function toast(text, tone = "bad") {
  const place = $("#toast");
  ($("dialog[open]") ?? document.body).append(place); // An open dialog covers everything else.
  fill(place, el("p", { class: `notice ${tone}` }, text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(place), TOAST_MS);
}

/** Resolves to whether the user said yes. */
export function confirmed(question) {
  const dialog = $("#confirm");
  $("#confirm-text").textContent = question;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }),
  );
}

export function minutesAndSeconds(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}
