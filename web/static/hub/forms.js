// The hub's forms are sent in the background, so that a mistake loses nothing that was typed.
// data-ask confirms first; data-then is "stay" or the page to go to, and by default the page reloads.

import { api } from "../common/api.js";
import { $, confirmed, toast } from "../common/dom.js";

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.hasAttribute("method")) return; // The menu's and the dialogs' own.
  event.preventDefault();
  const body = new FormData(form);
  if (event.submitter?.name) body.append(event.submitter.name, event.submitter.value);
  if (form.dataset.sending || (form.dataset.ask && !(await confirmed(form.dataset.ask)))) return;

  form.dataset.sending = "yes";
  const reply = await api(form.action, body, { onError: (text) => complain(form, text) });
  delete form.dataset.sending;
  if (!reply) return;
  const then = form.dataset.then;
  if (then === "stay") form.closest("dialog")?.close();
  else location.assign(then ?? location.pathname);
});

function complain(form, text) {
  const place = $("[role=alert]", form);
  if (!place) return toast(text);
  place.textContent = text;
  place.hidden = false;
  const file = $("[type=file]", form);
  if (file) file.value = ""; // Or it would outrank the names that are pasted instead.
}

document.addEventListener("click", ({ target }) => target.closest("[data-prints]") && print());
