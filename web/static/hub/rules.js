// Shows the settings of the chosen game alone.

import { $ } from "../common/dom.js";

const form = $("#rules");

function show() {
  for (const part of form.querySelectorAll("[data-game]")) {
    part.hidden = part.disabled = part.dataset.game !== form.elements.game.value;
  }
}

form.addEventListener("change", show);
show();
