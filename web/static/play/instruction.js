// The one thing to do next, as a picture and a sentence.

import { el, fill } from "../common/dom.js";
import { _, widthOf } from "../common/words.js";
import { SIDES, teamName } from "./sides.js";
import { WHITE, disc, group, label, picture, shape, shirt } from "./shapes.js";

const putBack = () => [
  disc([0.35, -0.35], 0.6, { fill: "none", stroke: WHITE, "stroke-width": 0.14, "stroke-dasharray": "0.26 0.16" }),
  shape("arrow", [-0.35, 0.35], 0.7, "var(--warn)", -45),
];

/** What matters most just now: { tone, who, text, drawing(view) }. */
export function nextStep({ state, setup, player, paused, question, hint, reminder, instruction }) {
  if (question && !question.played_on) {
    const drawing = () => group("scale(0.1)", label([0, 0], 20, "?", "var(--warn)"));
    return { tone: "warn", who: _("The referee asks"), text: question.text, drawing };
  }
  if (state.winner) {
    const won = SIDES.includes(state.winner);
    const text = won ? _("%(team)s wins!", { team: teamName(setup.teams, state.winner) }) : _("It's a draw!");
    return { tone: won ? state.winner : "", text, drawing: () => shape("trophy", [0, 0], 0.95, "#ffcc14") };
  }
  if (paused) return { tone: "", text: _("Paused"), drawing: () => shape("pause", [0, 0], 0.8, WHITE) };
  if (hint) return { tone: "warn", text: hint.text, drawing: putBack };
  const drawing = (view) => view.illustration(state, instruction.code);
  if (state.awaiting === "start") return { tone: "", text: instruction.text, drawing };
  const who = [teamName(setup.teams, state.attacker), player].filter(Boolean).join(" · ");
  return { tone: state.attacker, who, text: instruction.text, coach: reminder?.text, drawing };
}

export function drawStep(root, { tone, who, text, coach, drawing }, view) {
  root.className = `next ${tone}`;
  fill(
    root,
    picture(drawing(view)),
    el(
      "div",
      {},
      who && el("p", { class: "who" }, SIDES.includes(tone) && picture(shirt(tone)), who),
      el("p", { class: `what ${widthOf(text) > 44 || coach ? "long" : ""}` }, text),
      coach && el("p", { class: "coach" }, _("Coach: %(tip)s", { tip: coach })),
    ),
  );
}
