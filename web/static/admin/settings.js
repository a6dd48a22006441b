// Saving settings and restoring a backup. Both restart the box, and the page waits for it.

import { api } from "../common/api.js";
import { $, confirmed, el, toast } from "../common/dom.js";
import { _, language } from "../common/words.js";

const POLL_MS = 700;
const DOWNLOAD_MS = 60_000;
const DONE = "touchline-restarted";

const pause = () => new Promise((resolve) => setTimeout(resolve, POLL_MS));
const status = () => api("/care/api/status", undefined, { onError() {} });
const values = (form) => Object.fromEntries(new FormData(form));

function complain(card, text) {
  Object.assign($("[role=alert]", card), { textContent: text, hidden: false });
}

async function change(card, url, body, doneText) {
  for (const alert of document.querySelectorAll(".card [role=alert]")) alert.hidden = true;
  $("#restarting").showModal();
  const before = await api(url, body, { onError: (text) => complain(card, text) });
  if (!before) return $("#restarting").close();
  while ([undefined, before.start].includes((await status())?.start)) await pause();
  sessionStorage.setItem(DONE, doneText);
  location.reload();
}

// Each card's settings, and how they stood when the page was opened.
const cards = Object.entries({
  camera: values,
  pins: (form) => ({ pins: values(form) }),
  hub: (form) => ({ hub: values(form) }),
}).map(([id, read]) => ({ form: $(`#${id}`), read, opened: JSON.stringify(read($(`#${id}`))) }));

/** Saves `given` and every other card that was changed, since the restart reloads them all. */
function save(pressed, given) {
  const others = cards.filter(({ form, read, opened }) => form !== pressed && JSON.stringify(read(form)) !== opened);
  if (!others.every(({ form }) => form.reportValidity())) return;
  const settings = Object.assign({}, ...others.map(({ form, read }) => read(form)), given);
  change(pressed, "/care/api/settings", settings, _("The settings are saved."));
}

for (const { form, read } of cards) {
  form.onsubmit = (event) => {
    event.preventDefault();
    save(form, read(form));
  };
}
$("#leave")?.addEventListener("click", () => save($("#hub"), { hub: null }));

/** A plain link would save a refusal as if it were the backup. */
async function download(url) {
  try {
    const response = await fetch(`${url}?lang=${language}`);
    if (!response.ok) return complain($("#backup"), (await response.json()).error.text);
    const [, name] = response.headers.get("Content-Disposition").match(/filename="?([^";]+)/);
    const href = URL.createObjectURL(await response.blob());
    el("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
  } catch {
    complain($("#backup"), _("No answer. Check the connection and try again."));
  }
}

for (const button of document.querySelectorAll("[data-download]")) {
  button.onclick = async () => {
    button.disabled = true;
    $("#backup [role=alert]").hidden = true;
    await download(button.dataset.download);
    button.disabled = false;
  };
}
for (const button of document.querySelectorAll("[data-delete]")) {
  button.onclick = async () => {
    if (!(await confirmed(_("Delete this copy for ever?")))) return;
    if (await api(button.dataset.delete, {}, { onError: (text) => complain($("#backup"), text) })) button.closest(".replaced").remove();
  };
}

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
