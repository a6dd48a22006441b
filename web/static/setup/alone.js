// The page that starts a guided match, a match against the computer or a drill.

import { api } from "../common/api.js";
import { $, fill, icon } from "../common/dom.js";
import { bestText } from "../play/drills.js";
import { viewOf } from "../play/games.js";
import { picture } from "../play/shapes.js";
import { start } from "./start.js";

const player = $("#player");

async function showBests() {
  const name = player.value;
  for (const chip of document.querySelectorAll("[data-player]")) chip.setAttribute("aria-pressed", chip.dataset.player === name);
  const reply = await api(`api/bests?name=${encodeURIComponent(name)}`);
  if (!reply || name !== player.value) return;
  for (const tile of document.querySelectorAll("[data-drill]")) {
    const { boardId } = tile.closest("section").dataset;
    const best = reply.bests.find((each) => each.board === boardId && each.name === tile.dataset.drill);
    fill($("small", tile), best && [icon("trophy"), " ", bestText(best.result)]);
  }
}

function startFrom(tile, boardId) {
  const fields = new FormData();
  const chosen = { ...JSON.parse(tile.dataset.fields), board: boardId, "home.name": player.value };
  for (const [name, value] of Object.entries(chosen)) fields.set(name, value);
  return start(fields);
}

for (const section of document.querySelectorAll("[data-board]")) {
  const board = JSON.parse(section.dataset.board);
  const view = await viewOf(board.game);
  fill($(".thumbnail", section), new view.Pitch(board).root);
  for (const tile of section.querySelectorAll("[data-emblem]")) {
    tile.prepend(picture(view.emblem(tile.dataset.emblem)));
    tile.addEventListener("click", () => startFrom(tile, section.dataset.boardId));
    tile.disabled = false;
  }
}

for (const chip of document.querySelectorAll("[data-player]")) {
  chip.addEventListener("click", () => {
    player.value = chip.dataset.player;
    showBests();
  });
}
player.addEventListener("input", showBests);
showBests();
