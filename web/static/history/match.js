// One past match: its score and timeline, drawn from the same JSON that the page offers to save.

import { api } from "../common/api.js";
import { $, el, fill, minutesAndSeconds } from "../common/dom.js";
import { _ } from "../common/words.js";
import { distinct, reasonFor, wordFor } from "../play/calls.js";
import { viewOf } from "../play/games.js";
import { Score } from "../play/score.js";
import { teamBadge } from "../play/sides.js";

const ROUTINE = JSON.parse($("#timeline").dataset.routine);
const TIE_BREAKS = ["shootout", "golden_goal"];

/** The score that a goal, a penalty or a correction left. A penalty counts in the shoot-out's tally alone. */
function scoreAfter({ call }, state, before) {
  const tally = ({ home, away }) => `${home} – ${away}`;
  const shootout = `${_("Shoot-out")} ${tally(state.shootout)}`;
  const inTieBreak = TIE_BREAKS.includes(before.period);
  if (["corrected", "undo", "full_time"].includes(call)) {
    return inTieBreak || state.shootout.home || state.shootout.away ? `${tally(state.score)} (${shootout})` : tally(state.score);
  }
  if (inTieBreak) return ["goal", "no_goal", "miss", "save", "foul", "late"].includes(call) && shootout;
  return call === "goal" && tally(state.score);
}

function drawTimeline({ entries, setup }, view) {
  const everyPlay = $("#every-play").checked;
  const lines = entries.flatMap(({ calls, action, clock_s, stands, state }, n) => {
    const struck = !stands && action.do !== "undo";
    const line = (...content) => el("li", { class: struck ? "struck" : "" }, el("time", {}, minutesAndSeconds(clock_s)), el("div", {}, content));
    const shown = everyPlay && !struck && view.describe(action);
    return [
      ...(shown ? [line(el("p", { class: "shown" }, shown))] : []),
      ...distinct(calls)
        .filter(({ call }) => everyPlay || (stands && !ROUTINE.includes(call)))
        .map((call) => {
          const score = scoreAfter(call, state, entries[n - 1]?.state ?? state);
          const heading = el("p", { class: "row" }, el("strong", {}, wordFor(call)), teamBadge(setup.teams, call.side), score && el("strong", { class: "made" }, score));
          return line(heading, el("p", { class: "muted" }, reasonFor(call)));
        }),
    ];
  });
  fill($("#timeline"), lines);
}

const report = await api($("#report").href);
if (report) {
  const view = await viewOf(report.game);
  for (const [side, team] of Object.entries(report.setup.teams)) team.name = $("#score").dataset[side]; // The computer's is not stored.
  new Score($("#score")).show({ ...report, clock: { elapsed_s: report.clock_s } }, view);
  drawTimeline(report, view);
  $("#every-play").addEventListener("change", () => drawTimeline(report, view));
}
