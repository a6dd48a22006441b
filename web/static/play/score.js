// The score bar, shared by the scoreboard, the overlay and the match report.

import { el, fill, minutesAndSeconds } from "../common/dom.js";
import { _, widthOf } from "../common/words.js";
import { whenChanged } from "./buttons.js";
import { periodName } from "./calls.js";
import { bestText } from "./drills.js";
import { SIDES, teamName } from "./sides.js";
import { picture, shirt } from "./shapes.js";
import { trophy } from "./signs.js";

const KICKS_SHOWN = 5;
const LONG_NAME = 13;
const LAST_MINUTE_S = 60;

export class Score {
  #clock = el("span", { class: "clock", role: "timer" });
  #time = { elapsed_s: 0, running: false };
  #heardAt = 0;
  #view;

  constructor(root) {
    this.root = root;
    setInterval(() => this.#tick(), 250);
  }

  show({ state, setup, clock, best }, view) {
    this.#view = view;
    if (clock !== this.#time) [this.#time, this.#heardAt] = [clock, performance.now()];
    this.#draw(state, setup.teams, best);
    this.#tick();
  }

  #draw = whenChanged((state, teams, best) => {
    if (state.drill) return fill(this.root, drillScore(state.drill, teams, best));
    const goals = (side) => el("span", { id: `goals-${side}` }, state.score[side]);
    const stage = [periodName(state.period), this.#view.progress(state)].map((text) => text && el("span", {}, text));
    const [home, away] = SIDES.map((side) => this.#team(state, teams, side));
    return fill(
      this.root,
      home,
      el("p", { class: "goals" }, goals("home"), el("span", { class: "dash" }, "–"), goals("away")),
      away,
      el("p", { class: "when" }, this.#clock, stage),
    );
  });

  #team(state, teams, side) {
    const name = teamName(teams, side);
    const attacking = state.attacker === side && !["start", "goal", "nothing"].includes(state.awaiting);
    const inShootout = state.kicks.length > 0 || state.period === "shootout";
    return [
      el(
        "p",
        { class: `team ${side} ${attacking ? "attacking" : ""} ${widthOf(name) > LONG_NAME ? "long" : ""}` },
        picture(shirt(side)),
        el("span", {}, name),
      ),
      el("p", { class: `belongings ${side}` }, inShootout ? tally(state, side) : this.#view.belongings(state, side)),
    ];
  }

  #tick() {
    const { elapsed_s, running, limit_s } = this.#time;
    const now_s = Math.min(elapsed_s + (running ? (performance.now() - this.#heardAt) / 1000 : 0), limit_s ?? Infinity);
    const text = minutesAndSeconds(now_s) + (limit_s ? ` / ${minutesAndSeconds(limit_s)}` : "");
    if (this.#clock.textContent !== text) this.#clock.textContent = text;
    this.#clock.classList.toggle("ending", Boolean(limit_s) && running && limit_s - now_s <= LAST_MINUTE_S);
  }
}

/** `scored` is undefined for a kick that is still to be taken. */
function kickMark(scored) {
  const [style, sign] = scored === undefined ? ["", ""] : scored ? ["scored", "✓"] : ["missed", "✕"];
  return el("span", { class: `kick ${style}`, "aria-hidden": true }, sign);
}

function drillScore({ title, result, marks, rounds }, teams, best) {
  const name = teamName(teams, "home");
  const made = el("span", { class: "marks-made" }, Array.from({ length: rounds }, (_unused, n) => kickMark(marks[n])));
  return [
    el("p", { class: `team home ${widthOf(name) > LONG_NAME ? "long" : ""}` }, picture(shirt("home")), el("span", {}, name)),
    el("p", { class: "goals", id: "result" }, result),
    el("p", { class: "team away best" }, picture(trophy()), el("span", {}, best != null && bestText(best))),
    el("p", { class: "when" }, el("span", {}, _(title)), made),
  ];
}

function tally(state, side) {
  const kicks = state.kicks.filter((kick) => kick.side === side).slice(-KICKS_SHOWN);
  const mark = (_unused, n) => kickMark(kicks[n]?.scored);
  return [
    el("span", { class: "unseen" }, _("Shoot-out")),
    el("strong", { id: `shootout-${side}` }, state.shootout[side]),
    Array.from({ length: KICKS_SHOWN }, mark),
  ];
}
