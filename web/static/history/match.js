// One past match: its score, shot map and timeline, drawn from the same JSON that the page offers to save.

import { api } from "../common/api.js";
import { $, el, fill, minutesAndSeconds, svg } from "../common/dom.js";
import { _ } from "../common/words.js";
import { distinct, reasonFor, wordFor } from "../play/calls.js";
import { viewOf } from "../play/games.js";
import { Score } from "../play/score.js";
import { SIDES, teamBadge } from "../play/sides.js";
import { WHITE, disc, shape } from "../play/shapes.js";

const ROUTINE = ["success", "flick_spent", "turnover", "out", "feint", "refill", "reminder", "refused"];
const TIE_BREAKS = ["shootout", "golden_goal"];
const MARK_GAP = 1.85; // Between the middles of two marks, in ball radii.

function shotsOf({ entries, board, game }, view) {
  const standing = entries.filter((entry) => entry.stands);
  return standing.slice(1).flatMap((entry, n) => {
    const before = standing[n].state;
    const shot = TIE_BREAKS.includes(before.period) ? null : view.shot(entry, before, board[game]);
    return shot ? [{ ...shot, side: before.attacker, scored: entry.calls.some(({ call }) => call === "goal") }] : [];
  });
}

/** Gives each shot a place for its mark: where it was taken, or the nearest spot that no other mark has. Goals choose first. */
function spread(shots, gap, [left, top, right, bottom]) {
  const taken = [];
  const isFree = ([x, y]) => taken.every(([u, v]) => Math.hypot(x - u, y - v) >= gap);
  const isInside = ([x, y]) => Math.min(x - left, right - x, y - top, bottom - y) >= gap / 2;
  function nearestFree([x, y]) {
    for (let step = 0; step < 2000; step++) {
      const [reach, turn] = [(gap / 4) * Math.sqrt(step), step * 2.4]; // A sunflower's spiral covers the ground evenly.
      const place = [x + reach * Math.cos(turn), y + reach * Math.sin(turn)];
      if (isFree(place) && isInside(place)) return place;
    }
    return [x, y];
  }
  const goalsFirst = [...shots].sort((a, b) => b.scored - a.scored);
  return goalsFirst.map((shot) => ({ ...shot, place: taken[taken.push(nearestFree(shot.from)) - 1] }));
}

function drawShots(shots, pitch) {
  const size = pitch.ballRadius;
  const goalsLast = spread(shots, size * MARK_GAP, pitch.view).reverse();
  pitch.ground.setAttribute("opacity", 0.55);
  const paths = goalsLast.map(({ place, to, scored }) =>
    svg("path", { d: `M${place}L${to}`, stroke: WHITE, "stroke-width": size / (scored ? 4 : 7), "stroke-dasharray": scored ? null : size / 2 }),
  );
  const marks = goalsLast.map(({ place, side, scored }) =>
    svg(
      "g",
      { class: scored ? "shot scored" : "shot" },
      disc(place, size * 0.85, { fill: `var(--${side})`, stroke: WHITE, "stroke-width": size / 8 }),
      shape(scored ? "star" : "cross", place, size * 0.62, `var(--on-${side})`, scored ? 0 : 45),
    ),
  );
  fill(pitch.marks, paths, marks);
  fill($("#shots"), pitch.root);
}

function drawFigures(shots, { entries, setup, state }) {
  const calls = entries.filter((entry) => entry.stands).flatMap((entry) => entry.calls);
  const figures = [
    [_("Goals"), (side) => state.score[side]],
    [_("Shots"), (side) => shots.filter((shot) => shot.side === side).length],
    [_("Ball won"), (side) => calls.filter((call) => call.call === "turnover" && call.side === side).length],
  ];
  fill(
    $("#figures"),
    el("tr", {}, el("td"), SIDES.map((side) => el("th", { scope: "col" }, teamBadge(setup.teams, side)))),
    figures.map(([name, count]) => el("tr", {}, el("th", { scope: "row" }, name), SIDES.map((side) => el("td", {}, count(side))))),
  );
}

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
  const shots = shotsOf(report, view);
  new Score($("#score")).show({ ...report, clock: { elapsed_s: report.clock_s } }, view);
  drawShots(shots, new view.Pitch(report.board));
  drawFigures(shots, report);
  drawTimeline(report, view);
  $("#every-play").addEventListener("change", () => drawTimeline(report, view));
}
