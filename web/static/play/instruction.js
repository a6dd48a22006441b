// The one thing to do next, as a picture and a sentence.

import { el, fill } from "../common/dom.js";
import { _, widthOf } from "../common/words.js";
import { verdict } from "./drills.js";
import { SIDES, other, teamName } from "./sides.js";
import { WHITE, disc, group, label, picture, shape, shirt } from "./shapes.js";
import { robot, trophy, yes } from "./signs.js";

const putBack = () => [
  disc([0.35, -0.35], 0.6, { fill: "none", stroke: WHITE, "stroke-width": 0.14, "stroke-dasharray": "0.26 0.16" }),
  shape("arrow", [-0.35, 0.35], 0.7, "var(--warn)", -45),
];

/** What matters most just now: { tone, who, text, coach, guess, drawing(view) }. A `quiet` step is not spoken. */
export function nextStep(live) {
  const { state, setup, players, paused, held, locked, question, asking, ending, hint, reminder, instruction, settingOut } = live;
  if (asking) {
    const drawing = () => group("scale(0.1)", label([0, 0], 20, "?", "var(--warn)"));
    const who = ending ? _("Before the final whistle") : _("The referee asks");
    return { tone: "warn", who, text: question.text, guess: question.answers[0].text, drawing };
  }
  if (state.drill?.finished) {
    if (live.best === undefined) return { tone: "", text: _("The drill is over."), drawing: yes };
    const { isRecord, text } = verdict(state.drill, live.best);
    return { tone: isRecord ? "home" : "", text, drawing: isRecord ? trophy : yes };
  }
  if (state.winner) {
    const won = SIDES.includes(state.winner);
    const text = won ? _("%(team)s wins!", { team: teamName(setup.teams, state.winner) }) : _("It's a draw!");
    return { tone: won ? state.winner : "", text, drawing: trophy };
  }
  if (paused || held) return { tone: "", text: held ? locked.text : _("Paused"), drawing: () => shape("pause", [0, 0], 0.8, WHITE) };
  if (settingOut) return { tone: "", text: settingOut.next.text, drawing: (view) => view.placing(settingOut.next.code) };
  if (hint) return { tone: "warn", text: hint.text, drawing: putBack };
  if (state.computer?.is_up) return { tone: state.computer.side, text: instruction.text, drawing: robot, quiet: true };
  const drawing = (view) => view.illustration(state, instruction.code);
  if (["start", "goal"].includes(state.awaiting)) return { tone: "", text: instruction.text, drawing };
  if (state.drill) return { tone: state.attacker, text: instruction.text, drawing };
  if (state.computer) {
    const who = state.attacker === state.computer.side ? _("You defend") : _("You attack");
    return { tone: other(state.computer.side), who, text: instruction.text, coach: reminder?.text, drawing };
  }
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
