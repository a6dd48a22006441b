// The set-up form: it shows the chosen game's rules, and what the camera makes of the chosen board.

import { api } from "../common/api.js";
import { $, el, fill, icon, svg } from "../common/dom.js";
import { _ } from "../common/words.js";
import { whenChanged } from "../play/buttons.js";
import { viewOf } from "../play/games.js";
import { start } from "./start.js";

const LOOK_EVERY_MS = 700;

const form = $("#setup");
const games = new Map();
const chosen = () => new FormData(form).get("board");

for (const thumbnail of form.querySelectorAll("[data-board]")) {
  const board = JSON.parse(thumbnail.dataset.board);
  const view = await viewOf(board.game);
  fill(thumbnail, new view.Pitch(board).root);
  games.set($("input", thumbnail.closest("label")).value, { name: board.game, view, layout: board[board.game] });
}
const houseRules = $("#saved-rules") && (await import("./house-rules.js"));

function showGame() {
  const { name, view, layout } = games.get(chosen());
  for (const part of form.querySelectorAll("[data-game]")) part.hidden = part.disabled = part.dataset.game !== name;
  for (const [setting, most] of Object.entries(view.highestSettings(layout))) form.elements[`${name}.${setting}`].max = most;
  houseRules?.showSavedFor(name);
}

const advise = whenChanged((tone, lines) =>
  fill($("#advice"), lines.map((text) => el("p", { class: `notice ${tone}` }, icon({ good: "check", warn: "warning" }[tone] ?? "tap"), text))),
);

async function look() {
  const onError = (text) => {
    fill($("#viewfinder"), icon("camera"));
    advise("", [text]);
  };
  const check = !document.hidden && (await api(`api/camera/check?board=${encodeURIComponent(chosen())}`, undefined, { onError }));
  if (check) {
    const [width, height] = check.size_px;
    const image = Object.assign(el("img", { alt: _("What the camera sees") }), { src: check.picture });
    const outline = check.outline_px && svg("polygon", { points: check.outline_px.join(" ") });
    await image.decode();
    fill($("#viewfinder"), image, svg("svg", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": true }, outline));
    if (check.advice.length) advise("warn", check.advice.slice(0, 2));
    else advise("good", [_("The camera sees the whole board.")]);
  }
  setTimeout(look, LOOK_EVERY_MS);
}

form.addEventListener("input", ({ target }) => {
  if (target.name === "board") showGame();
  if (target.name === "time_limit_s") form.elements.time_limit_min.value = "";
  if (target.name === "time_limit_min") for (const length of form.elements.time_limit_s) length.checked = !target.value && !length.value;
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  start(new FormData(form));
});
showGame();
$(".go button").disabled = false;
look();
