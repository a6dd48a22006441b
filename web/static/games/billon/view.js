// Billon on the screen. play/games.js lists what a view gives.

import { el, icon } from "../../common/dom.js";
import { _ } from "../../common/words.js";
import { button } from "../../play/buttons.js";
import { holds } from "../../play/pitch.js";
import { isFlipped, other } from "../../play/sides.js";
import { INK, picture, shape } from "../../play/shapes.js";
import { dieFace, hole, puck } from "./colours.js";
import { hand, onTheCentre, otherHand, overTheLine, tumblingDie } from "./pictures.js";

export { emblem, lesson, placing } from "./pictures.js";
export { Pitch } from "./pitch.js";
export const ballKind = "puck";
export const vocabulary = {
  calls: { flick_spent: _("Keep going"), turnover: _("Puck won"), golden_goal: _("Golden goal") },
  periods: { golden_goal: _("Golden goal") },
  announcedAs: { golden_goal: "added_time" },
};
export const highestSettings = () => ({});

export function illustration(state, code) {
  if (state.finger) return hand(state.finger);
  if (code === "other_hand") return otherHand();
  if (code === "cross") return overTheLine((state.attacker === "home") !== isFlipped());
  if (["no_target", "drill_start"].includes(code)) return puck([0, 0], 0.6);
  if (state.colour) return hole(state.colour, [0, 0], 0.98);
  if (state.awaiting === "roll") return tumblingDie();
  return onTheCentre();
}

export const progress = () => null;

export function belongings(state, side) {
  if (side !== state.attacker || state.period !== "play" || !state.flicks_left) return null;
  const pucks = Array.from({ length: state.flicks_left }, () => picture(puck([0, 0], 0.9)));
  return [pucks, el("span", {}, _("Flicks left: %(n)s", { n: state.flicks_left }))];
}

const face = (colour) => [picture(dieFace(colour)), _(colour)];

export function pad({ state }, layout, { tap, roll, seen }) {
  if (state.awaiting === "roll") {
    const faces = [...new Set(layout.die)].map((colour) => button(face(colour), () => tap({ do: "roll", colour })));
    return [
      !seen && [el("p", {}, _("Which colour came up?")), el("div", { class: "keys" }, faces)],
      button([icon("die"), _("Roll for me")], roll, seen ? "" : "primary"),
    ];
  }
  if (seen) return null;
  if (state.period === "play" || state.drill?.fewer_is_better) {
    return el("p", { class: "tip" }, icon("tap"), _("Tap the pitch where the puck stopped, or outside the line where it went out."));
  }
  const flick = (rest_mm) => () => tap({ do: "flick", rest_mm });
  const [ring] = state.targets;
  const scored = flick(ring ?? layout.ends[other(state.attacker)].goal_mm);
  const goal = button([picture(shape("star", [0, 0], 1, INK)), ring ? _("In the ring!") : _("Goal!")], scored, "primary big");
  return el("div", { class: "pair" }, goal, button([icon("close"), _("Missed")], flick(state.ball), "big"));
}

export function pitchTaps(state, layout) {
  const action = (place) => ({ do: "flick", [holds(layout.pitch_mm, place) ? "rest_mm" : "out_mm"]: place });
  return state.awaiting === "flick" ? { action } : null;
}

export const corrections = () => ({});

export function answerPicture(code, { colour }) {
  if (["die_shows", "die_counts"].includes(code)) return picture(dieFace(colour));
  return code === "in_hole" ? picture(hole(colour, [0, 0], 0.98)) : null;
}

export const describe = (action) => (action.do === "roll" ? face(action.colour) : null);
