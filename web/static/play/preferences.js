// Choices that this screen remembers, each made with a button in the menu.

import { $ } from "../common/dom.js";

export const wasChosen = (id) => localStorage.getItem(id) !== null;

/** Gives a function that says whether the choice with this button's id is on. */
export function preference(id, usually, onChange = () => {}) {
  const button = $(`#${id}`);
  let on = (localStorage.getItem(id) ?? String(usually)) === "true";
  button.setAttribute("aria-pressed", on);
  button.addEventListener("click", () => {
    on = !on;
    localStorage.setItem(id, on);
    button.setAttribute("aria-pressed", on);
    onChange(on);
  });
  return () => on;
}
