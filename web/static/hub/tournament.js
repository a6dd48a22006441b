// The tournament page: keeps its standings live, and fills its dialogs.

import { follow } from "../common/api.js";
import { $ } from "../common/dom.js";
import { countdown, redrawn, showNotices } from "./live.js";

const showProgress = redrawn($("#progress"), "/tournament/progress");
const showCountdown = countdown($("#countdown"));
let shownFor;
const result = $("#result form").elements;

follow("/api/events", ({ tables, sheet, left_s, notices }) => {
  if (!sheet) return location.reload(); // The class was deleted or put away on another screen.
  const away = tables.filter((table) => ["offline", "no_tablet"].includes(table.status));
  shownFor = JSON.stringify([sheet, tables.length, away.map((table) => table.name)]);
  showProgress(shownFor + location.search);
  showCountdown(left_s);
  showNotices(notices);
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-round]");
  if (!link) return;
  event.preventDefault();
  history.replaceState(null, "", link.href);
  showProgress(shownFor + location.search);
});

document.addEventListener("sent", ({ detail }) => {
  $("#said").textContent = detail.said ?? "";
  $("#said").hidden = !detail.said;
  if (detail.said) $("#said").scrollIntoView({ block: "nearest" });
});

function offerShootout() {
  $("#shootout").hidden = result.home.value === "" || result.home.value !== result.away.value;
}

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-fills]");
  if (!opener) return;
  const fields = JSON.parse(opener.dataset.fills);
  for (const form of document.getElementById(opener.dataset.opens).querySelectorAll("form")) {
    form.reset();
    for (const [name, value] of Object.entries(fields)) {
      const field = form.elements.namedItem(name);
      if (field) field.value = value;
    }
  }
  for (const side of ["home", "away"]) $(`#${side}-name`).textContent = fields[`${side}_name`];
  $("#again").hidden = !("begun" in opener.dataset);
  offerShootout();
});

$("#result").addEventListener("input", offerShootout);
document.addEventListener("change", ({ target }) => target.closest("#automatic")?.requestSubmit());
