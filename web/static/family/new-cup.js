// The form for a new cup. It is sent without leaving the page, so that a refusal loses nothing that was typed.

import { api } from "../common/api.js";
import { $ } from "../common/dom.js";

const form = $("#new-cup");
const start = $("button.primary", form);

function showGame() {
  const game = $("[name=board]:checked + span [data-plays]", form).dataset.plays;
  for (const part of form.querySelectorAll("[data-game]")) part.hidden = part.disabled = part.dataset.game !== game;
}

form.addEventListener("change", showGame);
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  start.disabled = true;
  if (await api("/cup", new FormData(form))) location.assign("/cup");
  else start.disabled = false;
});
showGame();
start.disabled = false;
