// Shows a picture from each webcam, only when asked: one of them may be facing the user.

import { $ } from "../common/dom.js";
import { _ } from "../common/words.js";

async function show(picture) {
  const note = $("small", picture.parentElement);
  note.dataset.usual ??= note.textContent;
  note.textContent = _("The camera is starting.");
  picture.src = `${picture.dataset.src}&at=${Date.now()}`;
  const shown = await picture.decode().then(() => true, () => false);
  picture.hidden = !shown;
  note.textContent = shown ? note.dataset.usual : _("No picture. Another program may be using it.");
}

$("#show-webcams")?.addEventListener("click", async ({ currentTarget: button }) => {
  button.disabled = true;
  for (const picture of document.querySelectorAll(".webcams img")) await show(picture);
  button.disabled = false;
  button.focus();
});
