// Card Striker on the screen. play/games.js lists what a view gives.

import { el } from "../../common/dom.js";
import { _ } from "../../common/words.js";
import { SIDES } from "../../play/sides.js";
import { football, picture, shirt } from "../../play/shapes.js";
import { robot } from "../../play/signs.js";
import { BONUSES, CARDS, ZONES, cardBack, cardFace, keeper, superShotCard, timeChip, zoneMark } from "./cards.js";
import { shotAtGoal, star, toss, twoCards } from "./pictures.js";

export { pad } from "./pad.js";
export { emblem, lesson, placing } from "./pictures.js";
export { Pitch } from "./pitch.js";
export const ballKind = "ball";
export const vocabulary = {
  calls: { late: _("Late card"), feint: _("Feint"), bonus: _("Super point"), refill: _("Cards back") },
  announcedAs: { late: "foul", feint: "success", bonus: "success" },
};
export const highestSettings = (layout) => ({ turns: layout.time_track_mm.length - 1 });

export function illustration(state, code) {
  if (state.card) return cardFace(state.card);
  const pictures = { time: timeChip, cards: state.computer ? cardBack : twoCards, bonus: star, toss, keepers: keeper };
  return (pictures[code] ?? shotAtGoal)();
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

/** The player's half of a play and the computer's, large. */
function revealed(action, { computer }) {
  const half = (owner, ...content) => el("span", {}, picture(owner), content);
  const zone = (name) => [picture(zoneMark(name)), el("span", { class: "unseen" }, ZONES[name])];
  const card = (side) => half(side === computer.side ? robot() : shirt(side), picture(cardFace(action[side])), CARDS[action[side]]);
  const halves = action.do === "cards" ? SIDES.map(card) : [half(football([0, 0], 1), zone(action.aim)), half(keeper(), action.keepers.map(zone))];
  return el("span", { class: "revealed" }, halves);
}

export function narrate(action, { computer }) {
  if (action.do === "cards") return _("The computer shows: %(card)s", { card: CARDS[action[computer.side]] });
  if (action.do === "bonus") return BONUSES[action.pick];
  return null;
}

export function describe(action, state) {
  if (state?.computer && ["cards", "shoot"].includes(action.do)) return revealed(action, state);
  const shown = (side) => el("span", {}, picture(shirt(side)), picture(cardFace(action[side])), CARDS[action[side]]);
  if (action.do === "cards") return SIDES.map(shown);
  if (action.do === "shoot") return el("span", {}, picture(zoneMark(action.aim)), ZONES[action.aim]);
  if (action.do === "bonus") return BONUSES[action.pick];
  return null;
}
