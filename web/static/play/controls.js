// What a screen that may run the match adds to the scoreboard: its buttons, the tap pad and taps on the pitch.

import { api } from "../common/api.js";
import { $, el, fill, icon, toast } from "../common/dom.js";
import { _ } from "../common/words.js";
import { DOUBLE_TAP_MS, button, focusIn, keepingFocus, whenChanged } from "./buttons.js";
import { CorrectionDialog } from "./correction.js";
import { checklist } from "./guide.js";
import { SIDES, teamName } from "./sides.js";
import { picture, shirt } from "./shapes.js";

export class Controls {
  #live;
  #game;
  #pitch;
  #correction;
  #byTap = false;
  #redrawPage;

  constructor(redrawPage) {
    this.#redrawPage = redrawPage;
    $("#undo").addEventListener("click", () => this.tap({ do: "undo" }));
    $("#pause").addEventListener("click", () => this.send("pause", { on: !this.#live.paused }));
    $("#mute").addEventListener("click", () => api("api/mute", { on: !this.#live.muted }));
    $("#correct").addEventListener("click", () => (this.#correction = new CorrectionDialog(this.#live, this.#game)));
    $("#by-tap").addEventListener("click", () => {
      this.#byTap = !this.#byTap;
      this.show(this.#live, this.#game, this.#pitch);
    });
  }

  /** The screen is redrawn between the two halves of a double tap, so it takes no tap for a moment. */
  async send(name, body) {
    if (document.body.classList.contains("busy")) return null;
    document.body.classList.add("busy");
    const rested = new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP_MS));
    const reply = await api(`api/${name}`, body, { onError: (text) => toast(text, "warn") });
    rested.then(() => document.body.classList.remove("busy"));
    return reply;
  }

  /** Resolves to the ruling, or to null if the tap did not reach the match. */
  tap = (action) => this.send("tap", { action, version: this.#live.version });

  show(live, game, pitch) {
    [this.#live, this.#game, this.#pitch] = [live, game, pitch];
    const { state, paused, held, asking } = live;
    $("#undo").disabled = $("#correct").disabled = !live.can_undo || held;
    $("#correct").hidden = Boolean(state.drill);
    $("#pause").disabled = !live.can_undo || held || Boolean(state.winner);
    $("#mute").setAttribute("aria-pressed", live.muted);
    $("#by-tap").hidden = live.camera.status !== "watching";
    $("#by-tap").setAttribute("aria-pressed", this.#byTap);
    this.#drawPause(paused);
    this.#drawPadIfChanged(live.version, this.#seen, paused, held, asking, live.players, live.settingOut);
    const taps = !this.#seen && !paused && !asking && !state.computer?.is_up && game.view.pitchTaps(state, game.layout);
    if (!taps && $("#pitch").contains(document.activeElement)) focusIn($("#pad"));
    pitch.pick(taps ? (place) => this.tap(taps.action(place)) : null, taps?.allowed);
    this.#correction?.follow(live);
  }

  /** Whether the plays come from the camera. */
  get #seen() {
    return this.#live.camera.status === "watching" && !this.#byTap;
  }

  #drawPause = whenChanged((paused) =>
    fill($("#pause"), icon(paused ? "play" : "pause"), el("span", {}, paused ? _("Resume") : _("Pause"))),
  );

  #drawPad = () => keepingFocus($("#pad"), () => fill($("#pad"), this.#pad()));

  #drawPadIfChanged = whenChanged(this.#drawPad);

  #pad() {
    const { state, setup, version, paused, held, asking, locked, can_undo } = this.#live;
    if (held || asking) return null;
    if (this.#live.settingOut) return checklist(this.#live, this.#game.view, this.#redrawPage);
    const roll = () => this.send("roll", { version });
    const newMatch = !locked && el("a", { class: "button", href: "setup" }, icon("settings"), _("New match"));
    const again = [icon("again"), state.drill ? _("Try again") : _("Rematch")];
    if (state.winner) return [button(again, () => this.send("rematch", { version }), "primary big"), newMatch];
    if (paused) return button([icon("play"), _("Resume")], () => this.send("pause", { on: false }), "primary big");
    if (state.computer?.is_up) return null;
    if (state.awaiting !== "start") {
      return this.#game.view.pad(this.#live, this.#game.layout, { tap: this.tap, roll, redraw: this.#drawPad, seen: this.#seen });
    }
    if (state.score_only || state.drill) return [button([icon("whistle"), _("Kick-off")], roll, "primary big"), newMatch];
    const starts = (team) => button([picture(shirt(team)), teamName(setup.teams, team)], () => this.tap({ do: "start", team }), `${team} big`);
    return [
      el("p", {}, _("Who starts?")),
      el("div", { class: "pair by-side" }, SIDES.map(starts)),
      el("div", { class: "row" }, button([icon("coin"), _("Toss for us")], roll), !can_undo && newMatch),
    ];
  }
}
