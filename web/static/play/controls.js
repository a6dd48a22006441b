// What a screen that may run the match adds to the scoreboard: its buttons, the tap pad and taps on the pitch.

import { api } from "../common/api.js";
import { $, el, fill, icon, toast } from "../common/dom.js";
import { _ } from "../common/words.js";
import { button, keepingFocus, whenChanged } from "./buttons.js";
import { openCorrection } from "./correction.js";
import { SIDES, teamName } from "./sides.js";
import { picture, shirt } from "./shapes.js";

/** The screen is redrawn between the two halves of a double tap, so the second has to be ignored. */
const DOUBLE_TAP_MS = 350;

export class Controls {
  #live;
  #game;
  #byTap = false;
  #refusals = 0;

  constructor(redraw) {
    this.redraw = redraw;
    $("#undo").addEventListener("click", () => this.tap({ do: "undo" }));
    $("#pause").addEventListener("click", () => this.send("pause", { on: !this.#live.paused }));
    $("#mute").addEventListener("click", () => api("api/mute", { on: !this.#live.muted }));
    $("#correct").addEventListener("click", () => openCorrection(this.#live, this.#game, this.tap));
    $("#by-tap").addEventListener("click", () => {
      this.#byTap = !this.#byTap;
      redraw();
    });
  }

  async send(name, body) {
    if (document.body.classList.contains("busy")) return null;
    document.body.classList.add("busy");
    const rested = new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP_MS));
    const reply = await api(`api/${name}`, body, { onError: (text) => toast(text, "warn") });
    rested.then(() => document.body.classList.remove("busy"));
    return reply;
  }

  tap = async (action, version = this.#live.version) => {
    const ruling = await this.send("tap", { action, version });
    const refusal = ruling?.calls.find(({ call }) => call === "refused");
    if (refusal) toast(refusal.why, "warn");
    if (refusal || !ruling) {
      this.#refusals += 1; // The match is as it was, but the pad has to start afresh.
      this.redraw();
    }
  };

  show(live, game, pitch) {
    this.#live = live;
    this.#game = game;
    const { state, paused, question } = live;
    const watching = live.camera.status === "watching";
    const seen = watching && !this.#byTap;
    const waiting = Boolean(question && !question.played_on);
    $("#undo").disabled = $("#correct").disabled = !live.can_undo;
    $("#pause").disabled = !live.can_undo || Boolean(state.winner);
    $("#mute").setAttribute("aria-pressed", live.muted);
    $("#by-tap").hidden = !watching;
    $("#by-tap").setAttribute("aria-pressed", this.#byTap);
    this.#drawPause(paused);
    this.#drawPad(live.version, seen, paused, waiting, this.#refusals);
    const taps = !seen && !paused && !waiting && game.view.pitchTaps(state, game.layout);
    pitch.pick(taps ? (place) => this.tap(taps.action(place)) : null, taps?.allowed);
  }

  #drawPause = whenChanged((paused) =>
    fill($("#pause"), icon(paused ? "play" : "pause"), el("span", { class: "wide-only" }, paused ? _("Resume") : _("Pause"))),
  );

  #drawPad = whenChanged((version, seen, paused, waiting) =>
    keepingFocus($("#pad"), () => fill($("#pad"), waiting ? null : this.#pad(version, seen, paused))),
  );

  #pad(version, seen, paused) {
    const { state, setup } = this.#live;
    const roll = () => this.send("roll", { version });
    const newMatch = el("a", { class: "button", href: "setup" }, icon("settings"), _("New match"));
    if (state.winner) return [button([icon("again"), _("Rematch")], () => this.send("rematch", { version }), "primary big"), newMatch];
    if (paused) return button([icon("play"), _("Resume")], () => this.send("pause", { on: false }), "primary big");
    if (state.awaiting !== "start") return this.#game.view.pad(state, this.#game.layout, { tap: this.tap, roll, seen });
    const starts = (team) => button([picture(shirt(team)), teamName(setup.teams, team)], () => this.tap({ do: "start", team }), `${team} big`);
    return [el("p", {}, _("Who starts?")), SIDES.map(starts), button([icon("coin"), _("Toss for us")], roll), !this.#live.can_undo && newMatch];
  }
}
