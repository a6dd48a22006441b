// The view of any game when only its score is kept: two big goal buttons, and no pitch.

import { confirmed, el, icon } from "../common/dom.js";
import { _ } from "../common/words.js";
import { button } from "./buttons.js";
import { BasePitch } from "./pitch.js";
import { SIDES, teamName } from "./sides.js";
import { football, picture, shirt } from "./shapes.js";

export class Pitch extends BasePitch {
  constructor(board) {
    super(board, [0, 0, ...board.size_mm], 1);
  }

  show() {}
}

export const illustration = () => football([0, 0], 0.9);
export const progress = () => null;
export const belongings = () => null;
export const pitchTaps = () => null;
export const corrections = () => ({});
export const describe = () => null;

export function pad({ state, setup }, _layout, { tap }) {
  if (state.awaiting === "penalty") {
    const outcome = (content, scored, style) => button(content, () => tap({ do: "penalty", scored }), style);
    const goal = outcome([picture(football([0, 0], 1)), _("Goal!")], true, "primary");
    return el("div", { class: "pair giant" }, goal, outcome([icon("close"), _("Missed")], false));
  }
  const scores = (team) =>
    button([picture(shirt(team)), _("Goal!"), el("small", {}, teamName(setup.teams, team))], () => tap({ do: "goal", team }), team);
  const end = async () => (await confirmed(_("End the match now, with this score?"))) && tap({ do: "correct", end: true });
  return [
    el("div", { class: "pair giant by-side" }, SIDES.map(scores)),
    !setup.time_limit_s && button([icon("flag"), _("End the match")], end, "slight"),
  ];
}
