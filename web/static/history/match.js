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

function shotsOf({ entries, board, game }, view) {
  const standing = entries.filter((entry) => entry.stands);
  return standing.slice(1).flatMap((entry, n) => {
    const before = standing[n].state;
    const shot = before.period === "shootout" || before.period === "golden_goal" ? null : view.shot(entry, before, board[game]);
    return shot ? [{ ...shot, side: before.attacker, scored: entry.calls.some(({ call }) => call === "goal") }] : [];
  });
}

function drawShots(shots, pitch) {
  const size = pitch.ballRadius;
  pitch.ground.setAttribute("opacity", 0.55);
  fill(pitch.marks, shots.map(({ from, to, side, scored }) => [
    svg("path", { d: `M${from}L${to}`, stroke: WHITE, "stroke-width": size / (scored ? 4 : 7), "stroke-dasharray": scored ? null : size / 2 }),
    disc(from, size * 0.9, { fill: `var(--${side})`, stroke: WHITE, "stroke-width": size / 8 }),
    shape(scored ? "star" : "cross", from, size * 0.65, `var(--on-${side})`, scored ? 0 : 45),
  ]));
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

function drawTimeline({ entries, setup }, view) {
  const everyPlay = $("#every-play").checked;
  const lines = entries.flatMap(({ calls, action, clock_s, stands, state }) => {
    const struck = !stands && action.do !== "undo";
    const line = (...content) => el("li", { class: struck ? "struck" : "" }, el("time", {}, minutesAndSeconds(clock_s)), el("div", {}, content));
    const shown = everyPlay && !struck && view.describe(action);
    return [
      ...(shown ? [line(el("p", { class: "shown" }, shown))] : []),
      ...distinct(calls)
        .filter(({ call }) => everyPlay || (stands && !ROUTINE.includes(call)))
        .map((call) => {
          const score = call.call === "goal" && el("strong", {}, `${state.score.home} – ${state.score.away}`);
          const heading = el("p", { class: "row" }, el("strong", {}, wordFor(call)), teamBadge(setup.teams, call.side), score);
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
