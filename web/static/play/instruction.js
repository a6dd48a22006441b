// The one thing to do next, as a picture and a sentence.

import { el, fill } from "../common/dom.js";
import { _, widthOf } from "../common/words.js";
import { SIDES, other, teamName } from "./sides.js";
import { WHITE, disc, group, label, picture, shape, shirt } from "./shapes.js";

const putBack = () => [
  disc([0.35, -0.35], 0.6, { fill: "none", stroke: WHITE, "stroke-width": 0.14, "stroke-dasharray": "0.26 0.16" }),
  shape("arrow", [-0.35, 0.35], 0.7, "var(--warn)", -45),
];

/** What matters most just now: { tone, who, text, coach, guess, drawing(view) }. */
export function nextStep({ state, setup, players, paused, held, locked, question, asking, ending, hint, reminder, instruction }) {
  if (asking) {
    const drawing = () => group("scale(0.1)", label([0, 0], 20, "?", "var(--warn)"));
    const who = ending ? _("Before the final whistle") : _("The referee asks");
    return { tone: "warn", who, text: question.text, guess: question.answers[0].text, drawing };
  }
  if (state.winner) {
    const won = SIDES.includes(state.winner);
    const text = won ? _("%(team)s wins!", { team: teamName(setup.teams, state.winner) }) : _("It's a draw!");
    return { tone: won ? state.winner : "", text, drawing: () => shape("trophy", [0, 0], 0.95, "#ffcc14") };
  }
  if (paused || held) return { tone: "", text: held ? locked.text : _("Paused"), drawing: () => shape("pause", [0, 0], 0.8, WHITE) };
  if (hint) return { tone: "warn", text: hint.text, drawing: putBack };
  const drawing = (view) => view.illustration(state, instruction.code);
  if (["start", "goal"].includes(state.awaiting)) return { tone: "", text: instruction.text, drawing };
  const [player, rival] = [players[state.attacker], players[other(state.attacker)]];
  const names = player && rival ? _("%(player)s against %(rival)s", { player, rival }) : player;
  const who = [teamName(setup.teams, state.attacker), names].filter(Boolean).join(" · ");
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
