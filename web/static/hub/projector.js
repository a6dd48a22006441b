// Scores and standings for the wall. Nobody can scroll a wall, so each part's type shrinks until it fits.

import { follow } from "../common/api.js";
import { $ } from "../common/dom.js";
import { tableCards } from "./cards.js";
import { countdown, redrawn } from "./live.js";

const SMALLEST_PX = 8;
const SHRINK = 0.93;
const LARGEST_SHARE = 1 / 16; // Of the screen's height.

const showCards = tableCards($("#cards"));
const showCountdown = countdown($("#countdown"));
const showLeaders = redrawn($("#leaders"), "/tournament/leaders", fitAll);
let fittedFor;

function fit(part) {
  // Step by step, since a smaller size can gain a column: whether it fits is not monotonic.
  for (let size = innerHeight * LARGEST_SHARE; size > SMALLEST_PX; size *= SHRINK) {
    part.style.fontSize = `${size}px`;
    if (part.scrollHeight <= part.clientHeight && part.scrollWidth <= part.clientWidth) return;
  }
}

function fitAll() {
  document.querySelectorAll(".fits:not([hidden])").forEach(fit);
}

follow("/api/events", ({ tables, left_s, sheet }) => {
  const inUse = tables.filter((table) => !["offline", "no_tablet"].includes(table.status) || table.teams?.home);
  showCards(inUse);
  showCountdown(left_s);
  showLeaders(sheet);
  $("#empty").hidden = inUse.length > 0;
  $("#leaders").hidden = !sheet;
  const layout = `${inUse.length} ${Boolean(sheet)}`;
  if (layout !== fittedFor) fitAll();
  fittedFor = layout;
});

addEventListener("resize", fitAll);
document.fonts.addEventListener("loadingdone", fitAll);
$("#full-screen").hidden = !document.fullscreenEnabled;
$("#full-screen").onclick = () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
