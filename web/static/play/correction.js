// The dialog in which the players set the score, the ball or the possession directly.

import { $, confirmed, el, fill, icon } from "../common/dom.js";
import { _ } from "../common/words.js";
import { button, toggle } from "./buttons.js";
import { SIDES, teamBadge, teamName } from "./sides.js";

const MOST_GOALS = 99;

function counter(heading, name, value, onChange) {
  const output = el("output", {}, value);
  const step = (by, symbol, label) => {
    const node = button(icon(symbol), () => {
      value = Math.min(Math.max(value + by, 0), MOST_GOALS);
      output.textContent = value;
      onChange(value);
    });
    node.setAttribute("aria-label", label);
    return node;
  };
  const less = step(-1, "minus", _("%(name)s: one fewer", { name }));
  return el("div", { class: "counter" }, heading, el("div", {}, less, output, step(1, "plus", _("%(name)s: one more", { name }))));
}

/** `send(action, version)` resolves to the ruling. The version is that of the match as the dialog shows it. */
export function openCorrection({ state, setup: { teams }, version }, { view, board }, send) {
  const dialog = $("#correction");
  const changes = {};
  const tally = (key, heading) => {
    const set = (side) => (goals) => (changes[key] = { ...(changes[key] ?? state[key]), [side]: goals });
    const counters = SIDES.map((side) => counter(teamBadge(teams, side), teamName(teams, side), state[key][side], set(side)));
    return el("fieldset", {}, el("legend", {}, heading), el("div", { class: "pair" }, counters));
  };
  const possession = (side) => {
    const radio = el("input", { type: "radio", name: "attacker", checked: side === state.attacker, onchange: () => (changes.attacker = side) });
    return el("label", { class: "choice" }, radio, el("span", {}, teamBadge(teams, side)));
  };
  const pitch = new view.Pitch(board);
  pitch.show(state);
  pitch.pick((ball) => pitch.placeBall(pitch.placeOf((changes.ball = ball))));

  const submit = async (action) => {
    dialog.close();
    await send(action, version);
  };
  const save = () => (Object.keys(changes).length ? submit({ do: "correct", ...changes }) : dialog.close());
  const end = async () => (await confirmed(_("End the match now, with this score?"))) && submit({ do: "time_up" });
  fill(
    $("#correction-form"),
    el(
      "div",
      { class: "stack" },
      tally("score", _("Goals")),
      state.kicks.length > 0 && tally("shootout", _("Shoot-out")),
      !state.winner && el("fieldset", {}, el("legend", {}, _("Who has the ball?")), el("div", { class: "pair" }, SIDES.map(possession))),
      Object.entries(view.corrections(state)).map(([key, name]) => toggle(name, (on) => (on ? (changes[key] = true) : delete changes[key]))),
    ),
    !state.winner && el("div", { class: "stack" }, el("p", { class: "muted" }, _("Tap where the ball really is.")), pitch.root),
    el(
      "div",
      { class: "row spread" },
      button([icon("check"), _("Done")], save, "primary"),
      !state.winner && button([icon("flag"), _("End the match")], end, "danger"),
    ),
  );
  dialog.showModal();
}
