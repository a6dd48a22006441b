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
  const question = event.submitter?.dataset.ask ?? form.dataset.ask;
  if (form.dataset.sending || (question && !(await confirmed(question)))) return;

  form.dataset.sending = "yes";
  const reply = await send(form, body);
  delete form.dataset.sending;
  if (!reply) return;
  form.dispatchEvent(new CustomEvent("sent", { bubbles: true, detail: reply }));
  const then = form.dataset.then;
  if (then === "stay") form.closest("dialog")?.close();
  else location.assign(then ?? location.pathname);
});

/** The hub may answer with a question, and the form then goes again if the teacher says yes. */
async function send(form, body) {
  let question;
  const onError = (text, code) => (code === "needs_confirming" ? (question = text) : complain(form, text));
  const reply = await api(form.action, body, { onError });
  if (!question || !(await confirmed(question))) return reply;
  body.set("confirmed", "true");
  return send(form, body);
}

export function complain(form, text) {
  const place = $("[role=alert]", form);
  if (!place) return toast(text);
  place.textContent = text;
  place.hidden = false;
}

document.addEventListener("click", ({ target }) => target.closest("[data-prints]") && print());
