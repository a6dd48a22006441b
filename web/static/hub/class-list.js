// The class list's page: shows what was read, and the plan, after each change and before anything is made.

import { api, follow } from "../common/api.js";
import { $ } from "../common/dom.js";
import { complain } from "./forms.js";
import { showNotices, swap } from "./live.js";

const TYPING_MS = 300;

const form = $("#class");
const { names, file, keep, drop, tables } = form.elements;
const preview = $("#preview");
const kept = new Map(); // By row: whether the teacher has put it back or taken it out.
let timer;
let asked = 0;

async function read() {
  const mine = ++asked;
  let problem;
  const given = names.value.trim() || file.files.length;
  const reply = given && (await api("/tournament/preview", new FormData(form), { onError: (text) => (problem = text) }));
  if (mine !== asked) return;
  if (problem) complain(form, problem);
  else $("[role=alert]", form).hidden = true;
  if (reply || !given) swap(preview, reply ? reply.html : "");
  tables.placeholder = $("[data-tables]", preview)?.dataset.tables ?? "";
  preview.setAttribute("aria-busy", false);
}

/** Choices about one list mean nothing for the next. */
function forgetChoices(sheetToo) {
  kept.clear();
  for (const select of preview.querySelectorAll(sheetToo ? "select" : "[name=role]")) select.disabled = true;
}

form.addEventListener("input", ({ target }) => {
  if (target === names) file.value = "";
  if (target === file) names.value = "";
  if (target === names || target === file || target.name === "sheet") forgetChoices(target.name !== "sheet");
  if (target.dataset.row) kept.set(target.dataset.row, target.checked);
  if (target.name === "size" && target.type === "radio" && $("#groups")) $("#groups").checked = false;
  keep.value = [...kept.keys()].filter((row) => kept.get(row)).join(" ");
  drop.value = [...kept.keys()].filter((row) => !kept.get(row)).join(" ");

  asked++;
  preview.setAttribute("aria-busy", true);
  $("#make")?.setAttribute("disabled", ""); // Nothing is made from a reading that the teacher has not seen.
  clearTimeout(timer);
  timer = setTimeout(read, target === names || target.type === "number" ? TYPING_MS : 0);
});

follow("/api/events", ({ notices, sheet }) => (sheet ? location.reload() : showNotices(notices)));
read();
