// Card Striker on the screen. play/games.js lists what a view gives.

import { el, svg } from "../../common/dom.js";
import { _ } from "../../common/words.js";
import { SIDES, other } from "../../play/sides.js";
import { WHITE, at, box, football, group, picture, shape, shirt } from "../../play/shapes.js";
import { BONUSES, CARDS, ZONES, cardBack, cardFace, keeper, superShotCard, timeChip, zoneMark } from "./cards.js";
import { squareOf } from "./pitch.js";

export { pad } from "./pad.js";
export { Pitch } from "./pitch.js";
export const ballKind = "ball";
export const vocabulary = {
  calls: { late: _("Late card"), feint: _("Feint"), bonus: _("Super point"), refill: _("Cards back") },
  announcedAs: { late: "foul", feint: "success", bonus: "success" },
};
export const highestSettings = (layout) => ({ turns: layout.time_track_mm.length - 1 });

const line = { fill: "none", stroke: WHITE, "stroke-width": 0.1, "stroke-linecap": "round" };

export function illustration(state, code) {
  if (state.card) return cardFace(state.card);
  if (code === "time") return timeChip();
  if (code === "cards") return [-1, 1].map((way) => group(at([0.4 * way, 0], 0.75, 14 * way), cardBack()));
  if (code === "bonus") return shape("star", [0, 0.05], 1.05, "#ffcc14");
  if (code === "toss") return [football([0, -0.2], 0.7), svg("path", { d: "M-.9.3Q0 1.5.9.3m-.35.1l.35-.1.05.35", ...line })];
  return [box([-1, -0.9, 1, 0.1], { ...line, fill: "#ffffff33" }), group(at([0, -0.4], 0.4), keeper()), football([0, 0.62], 0.42)];
}

export function progress(state) {
  if (!state.period.endsWith("half") || state.awaiting === "start") return null;
  return state.added_time ? _("Added time") : _("Turn %(turn)s of %(turns)s", state);
}

export function belongings(state, side) {
  if (!state.period.endsWith("half")) return null;
  const { count, flipped } = state.keepers_left[side];
  return [
    Array.from({ length: count }, (_unused, n) => picture(keeper(flipped && n === 0))),
    el("span", { class: "unseen" }, _("Keepers: %(n)s", { n: count })),
    state.super_shot === side && [picture(superShotCard()), el("span", { class: "unseen" }, _("Super Shot"))],
  ];
}

export const pitchTaps = (state) =>
  state.awaiting === "ball" ? { action: (to) => ({ do: "ball", to }), allowed: state.reach } : null;

export const corrections = (state) => (state.period.endsWith("half") ? { refill: _("Both take all their cards back") } : {});

export function describe(action) {
  const shown = (side) => el("span", {}, picture(shirt(side)), picture(cardFace(action[side])), CARDS[action[side]]);
  if (action.do === "cards") return SIDES.map(shown);
  if (action.do === "shoot") return el("span", {}, picture(zoneMark(action.aim)), ZONES[action.aim]);
  if (action.do === "bonus") return BONUSES[action.pick];
  return null;
}

export function shot({ action }, before, layout) {
  if (action.do !== "shoot") return null;
  const zone = before.awaiting === "long_shot" ? `long_${action.aim}` : action.aim;
  return { from: squareOf(layout, before.ball).at_mm, to: layout.goals_mm[other(before.attacker)][zone] };
}
