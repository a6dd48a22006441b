// House rules that are saved by name: choosing one fills the form in.

import { api } from "../common/api.js";
import { $, confirmed, el, fill, icon, toast } from "../common/dom.js";
import { _ } from "../common/words.js";
import { button } from "../play/buttons.js";

const form = $("#setup");
const list = $("#saved-rules");
const nameField = $("#rules-name");
let saved = JSON.parse(list.dataset.saved);
let game;

/** Gives whether the form has a field that can hold the value. */
function setField(name, value) {
  const text = String(value ?? "");
  const fields = [...form.elements].filter((field) => field.name === name && field.type !== "hidden");
  for (const field of fields) {
    if (field.type === "number") field.value = text;
    else field.checked = field.value === text;
  }
  return fields.some((field) => field.type === "number" || field.checked);
}

function use({ name, rules, time_limit_s, coach }) {
  for (const [setting, value] of Object.entries(rules)) setField(`${game}.${setting}`, value);
  setField("coach", coach);
  setField("time_limit_min", setField("time_limit_s", time_limit_s) ? null : Number((time_limit_s / 60).toFixed(2)));
  nameField.value = name;
  toast(_("The rules are now: %(name)s", { name }), "good");
}

function take(reply) {
  saved = reply?.saved ?? saved;
  showSavedFor(game);
  return reply;
}

export function showSavedFor(chosenGame) {
  game = chosenGame;
  const entry = (each) => {
    const { name } = each;
    const forget = async () =>
      (await confirmed(_("Delete the rules “%(name)s”?", { name }))) && take(await api("api/house-rules/delete", { game, name }));
    const remove = el("button", { type: "button", class: "button quiet", "aria-label": _("Delete the rules “%(name)s”?", { name }), onclick: forget }, icon("trash"));
    return el("span", { class: "saved" }, button([icon("star"), name], () => use(each)), remove);
  };
  fill(list, saved.filter((each) => each.game === game).map(entry));
}

async function save() {
  if (!form.reportValidity()) return;
  const name = nameField.value.trim();
  if (!name) toast(_("Give these rules a name first."), "warn");
  else if (take(await api("api/house-rules", new FormData(form)))) toast(_("Saved as %(name)s", { name }), "good");
}

$("#save-rules").addEventListener("click", save);
nameField.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault(); // Or the form would start the match.
  save();
});
