// On every page: data-opens="id" opens a dialog, data-closes shuts it, and a form with data-confirm asks first.

import { confirmed } from "./dom.js";

document.addEventListener("click", ({ target }) => {
  target.closest("[data-closes]")?.closest("dialog").close();
  const opener = target.closest("[data-opens]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
});

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.confirm) return;
  event.preventDefault();
  if (await confirmed(form.dataset.confirm)) form.submit();
});

// A browser cannot point at an invalid field inside a folded section, and would refuse the form in silence.
document.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
