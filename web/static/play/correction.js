// The dialog in which the players set the score, the ball or the possession directly.
// The match may go on behind it. What was entered stays as entered, and the rest follows the match.

import { api } from "../common/api.js";
import { $, confirmed, el, fill, icon, toast } from "../common/dom.js";
import { _ } from "../common/words.js";
import { button, keepingFocus, toggle } from "./buttons.js";
import { SIDES, teamBadge, teamName } from "./sides.js";

const MOST_GOALS = 99;
/** How often a correction is sent, if the match moves on each time before it arrives. */
const TRIES = 5;

export class CorrectionDialog {
  #dialog = $("#correction");
  #fields = el("div", { class: "stack" });
  #tallies = { score: {}, shootout: {} };
  #changes = {};
  #sending = false;
  #live;
  #view;
  #pitch;

  constructor(live, { view, board }) {
    const { winner, ball } = live.state;
    this.#live = live;
    this.#view = view;
    this.#pitch = new view.Pitch(board);
    this.#pitch.pick((pick) => this.#change({ ball: this.#pitch.restartFrom(pick) }));
    const end = async () => (await confirmed(_("End the match now, with this score?"))) && this.#submit({ end: true });
    fill(
      $("#correction-form"),
      this.#fields,
      !winner && ball && el("div", { class: "stack" }, el("p", { class: "muted" }, _("Tap where the ball really is.")), this.#pitch.root),
      el(
        "div",
        { class: "row spread" },
        button([icon("check"), _("Done")], () => this.#submit({}), "primary"),
        !winner && button([icon("flag"), _("End the match")], end, "danger"),
      ),
    );
    this.#draw();
    this.#dialog.showModal();
  }

  follow(live) {
    if (!this.#dialog.open || live.version <= this.#live.version || live.match !== this.#live.match) return;
    this.#live = live;
    this.#draw();
  }

  #change(changes) {
    Object.assign(this.#changes, changes);
    this.#draw();
  }

  #tally(key, state = this.#live.state) {
    return { ...state[key], ...this.#tallies[key] };
  }

  #draw() {
    const { state } = this.#live;
    const pair = (heading, part) => el("fieldset", {}, el("legend", {}, heading), el("div", { class: "pair by-side" }, SIDES.map(part)));
    const inShootout = state.kicks.length > 0 || state.period === "shootout";
    const anyoneAttacks = !state.winner && state.awaiting !== "goal";
    const gameSwitch = ([key, name]) => toggle(key, name, Boolean(this.#changes[key]), (on) => this.#change({ [key]: on || undefined }));
    keepingFocus(this.#fields, () =>
      fill(
        this.#fields,
        pair(_("Goals"), (side) => this.#counter("score", side)),
        inShootout && pair(_("Shoot-out"), (side) => this.#counter("shootout", side)),
        anyoneAttacks && pair(_("Who has the ball?"), (side) => this.#possession(side)),
        Object.entries(this.#view.corrections(state)).map(gameSwitch),
      ),
    );
    this.#pitch.show({ ...state, ball: this.#changes.ball ?? state.ball });
    if (this.#changes.ball) this.#pitch.placeBall(this.#pitch.placeOf(this.#changes.ball));
  }

  #counter(key, side) {
    const { teams } = this.#live.setup;
    const [name, goals] = [teamName(teams, side), this.#tally(key)[side]];
    const step = (by, symbol, label) => {
      const onclick = () => {
        this.#tallies[key][side] = Math.min(Math.max(goals + by, 0), MOST_GOALS);
        this.#draw();
      };
      return el("button", { type: "button", class: "button", "aria-label": label, "data-name": `${key}-${side}-${symbol}`, onclick }, icon(symbol));
    };
    const [fewer, more] = [step(-1, "minus", _("%(name)s: one fewer", { name })), step(1, "plus", _("%(name)s: one more", { name }))];
    return el("div", { class: "counter" }, teamBadge(teams, side), el("div", {}, fewer, el("output", {}, goals), more));
  }

  #possession(side) {
    const checked = side === (this.#changes.attacker ?? this.#live.state.attacker);
    const radio = el("input", { type: "radio", name: "attacker", "data-name": side, checked, onclick: () => (this.#changes.attacker = side) });
    return el("label", { class: "choice" }, radio, el("span", {}, teamBadge(this.#live.setup.teams, side)));
  }

  /** The dialog closes only once the match has taken the correction. */
  async #submit(more) {
    if (this.#sending) return;
    this.#sending = true;
    const taken = await this.#send(more, this.#live, TRIES);
    this.#sending = false;
    if (taken) this.#dialog.close();
  }

  async #send(more, { state, version }, triesLeft) {
    const entered = Object.keys(this.#tallies).filter((key) => Object.keys(this.#tallies[key]).length);
    const changes = { ...this.#changes, ...Object.fromEntries(entered.map((key) => [key, this.#tally(key, state)])), ...more };
    if (Object.values(changes).every((value) => value === undefined)) return true;
    let error;
    const ruling = await api("api/tap", { action: { do: "correct", ...changes }, version }, { onError: (text, code) => (error = { text, code }) });
    if (error?.code === "stale" && triesLeft > 1) {
      const live = await api("api/state");
      if (live?.match === this.#live.match) return this.#send(more, live, triesLeft - 1);
    }
    const trouble = error?.text ?? ruling?.calls.find(({ call }) => call === "refused")?.why;
    if (trouble) toast(trouble, "warn");
    return Boolean(ruling) && !trouble;
  }
}
