// Saving settings and restoring a backup. Both restart the box, and the page waits for it.

import { api } from "../common/api.js";
import { $, confirmed, toast } from "../common/dom.js";
import { _ } from "../common/words.js";

const POLL_MS = 700;
const DONE = "touchline-restarted";

const pause = () => new Promise((resolve) => setTimeout(resolve, POLL_MS));
const status = () => api("/care/api/status", undefined, { onError() {} });
const values = (form) => Object.fromEntries(new FormData(form));

function complain(card, text) {
  Object.assign($("[role=alert]", card), { textContent: text, hidden: false });
}

async function change(card, url, body, doneText) {
  $("#restarting").showModal();
  const before = await api(url, body, { onError: (text) => complain(card, text) });
  if (!before) return $("#restarting").close();
  while ([undefined, before.start].includes((await status())?.start)) await pause();
  sessionStorage.setItem(DONE, doneText);
  location.reload();
}

const save = (card, settings) => change(card, "/care/api/settings", settings, _("The settings are saved."));

const settingsOf = {
  camera: values,
  pins: (form) => ({ pins: values(form) }),
  hub: (form) => ({ hub: values(form) }),
};
for (const [id, read] of Object.entries(settingsOf)) {
  $(`#${id}`).onsubmit = (event) => {
    event.preventDefault();
    save(event.target, read(event.target));
  };
}
$("#leave")?.addEventListener("click", () => save($("#hub"), { hub: null }));

const picker = $("#backup input");
$("#restore").onclick = () => picker.click();
picker.onchange = async () => {
  const [file] = picker.files;
  const limitBytes = Number(picker.dataset.limitBytes);
  if (file?.size > limitBytes) {
    complain($("#backup"), _("A backup may be at most %(mb)s MB.", { mb: limitBytes >> 20 }));
  } else if (file && (await confirmed(_("Replace this box's matches, boards and settings with the backup?")))) {
    await change($("#backup"), "/care/api/restore", file, _("The backup is restored."));
  }
  picker.value = "";
};

if (sessionStorage.getItem(DONE)) toast(sessionStorage.getItem(DONE), "good");
sessionStorage.removeItem(DONE);

while ($("#leave")) {
  const { hub } = (await status()) ?? {};
  const standing = $("#standing");
  if (hub && hub.text !== standing.textContent) {
    const tone = hub.code === "joined" ? "good" : "warn";
    Object.assign(standing, { textContent: hub.text, hidden: false, className: `notice ${tone}` });
  }
  await pause();
}
