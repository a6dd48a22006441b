// Who plays where, scores and standings, for the wall. Nobody can scroll a wall, so each part's type shrinks
// until it fits; and where it would be too small to read from a desk, the part turns its own pages instead.

import { api, follow } from "../common/api.js";
import { $, el, fill } from "../common/dom.js";
import { lineUp, tableCards } from "./cards.js";
import { countdown, redrawn } from "./live.js";

const SMALLEST_SHARE = 1 / 36; // Of the screen's height: 20 px at 720 lines.
const LARGEST_SHARE = 1 / 16;
const SHRINK = 0.95;
const PAGE_MS = 7000;

const showCards = tableCards($("#cards"));
const showCountdown = countdown($("#countdown"));
const showLeaders = redrawn($("#leaders"), "/tournament/leaders", show);
let room, fittedFor;
let tournament = { teams: [] };

function fit(part) {
  const smallest = innerHeight * SMALLEST_SHARE;
  // Step by step, since a smaller size can gain a column: whether it fits is not monotonic.
  for (let size = innerHeight * LARGEST_SHARE; size > smallest; size *= SHRINK) {
    part.style.fontSize = `${size}px`;
    if (part.scrollHeight <= part.clientHeight && part.scrollWidth <= part.clientWidth) return;
  }
  part.style.fontSize = `${smallest}px`;
}

function fitAll() {
  document.querySelectorAll(".fits:not([hidden])").forEach(fit);
}

/** The next page begins with the first card or line that this one cuts off. */
function turnPage(part) {
  const { top, bottom } = part.getBoundingClientRect();
  const cut = [...part.querySelectorAll("article, li, .pairing")].find((each) => each.getBoundingClientRect().bottom > bottom + 1);
  part.scrollTop = cut ? part.scrollTop + (cut.getBoundingClientRect().top - top || part.clientHeight) : 0;
}

function show() {
  const { teams, finished } = tournament;
  const pupilsAt = ({ home, away }) => ({ home: teams[home]?.pupils, away: teams[away]?.pupils });
  const inUse = (table) => (table.numbers && !finished) || table.friendly || (!room.sheet && table.teams && !["offline", "no_tablet"].includes(table.status));
  const tables = room.tables.filter(inUse).map((table) => ({ ...table, pupils: table.numbers && pupilsAt(table.numbers) }));
  const seated = tables.flatMap((table) => Object.values(table.numbers ?? {}));
  const waiting = teams.filter((team, number) => team.present && !finished && !seated.includes(number));
  showCards(tables);

  const layout = JSON.stringify([tables.map((table) => [table.name, table.pupils, table.status]), waiting, $("#leaders").textContent]);
  if (layout === fittedFor) return;
  fittedFor = layout;
  fill($("#waiting"), waiting.map((team) => el("article", { class: "table waiting" }, el("h2", {}, team.name), lineUp(team.pupils))));
  $("#empty").hidden = tables.length + waiting.length > 0 || Boolean(room.sheet);
  $("#scores").hidden = Boolean(finished) && !tables.length;
  $("#leaders").hidden = !$("#leaders").firstElementChild;
  fitAll();
}

follow("/api/events", async (state) => {
  const changed = state.sheet !== room?.sheet;
  room = state;
  showCountdown(state.left_s);
  showLeaders(state.sheet);
  show();
  const reply = changed && (await api("/tournament/teams", undefined, { onError: () => (room = { ...room, sheet: undefined }) }));
  if (reply && room.sheet === state.sheet) {
    tournament = reply;
    show();
  }
});

setInterval(() => document.querySelectorAll(".fits").forEach(turnPage), PAGE_MS);
addEventListener("resize", fitAll);
document.fonts.addEventListener("loadingdone", fitAll);
$("#full-screen").hidden = !document.fullscreenEnabled;
$("#full-screen").onclick = () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
