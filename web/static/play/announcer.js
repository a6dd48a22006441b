// Makes each piece of news heard and seen, once: sounds, speech, the screen reader and the celebration.

import { $, el, fill, toast } from "../common/dom.js";
import { _ } from "../common/words.js";
import { distinct, spoken } from "./calls.js";
import { teamName } from "./sides.js";
import { football, picture } from "./shapes.js";
import { playSounds, speak, voice } from "./sounds.js";

const CELEBRATION_MS = 2400;
const CONFETTI = 36;

/** A button whose setting this screen remembers. */
function preference(id, usually, onChange = () => {}) {
  const button = $(`#${id}`);
  let on = (localStorage.getItem(id) ?? String(usually)) === "true";
  button.setAttribute("aria-pressed", on);
  button.addEventListener("click", () => {
    on = !on;
    localStorage.setItem(id, on);
    button.setAttribute("aria-pressed", on);
    onChange(on);
  });
  return () => on;
}

const whistles = preference("whistle", true);
const speaks = preference("speech", false, (on) => {
  if (on && voice()) speak(_("Spoken calls"));
  else if (on) toast(_("This device has no voice for this language."), "warn");
});

let lastStep, timer;

/** `afterGoal(play)` is called when a goal's celebration ends. */
export function announce(live, news, step, afterGoal) {
  const { teams } = live.setup;
  const plays = news.flatMap((item) => item.plays);
  const calls = plays.flatMap((play) => distinct(play.calls));
  const stepText = [step.who, step.text, step.coach].filter(Boolean).join(". ");
  const toDo = stepText !== lastStep || calls.length ? [stepText] : [];
  const firstState = lastStep === undefined;
  lastStep = stepText;
  if (toDo.length) {
    $("#commentary").textContent = [...calls.map((call) => `${spoken(call, teams)}. ${call.why}`), ...toDo].join(" ");
    if (speaks() && !live.muted && !firstState) speak([...calls.map((call) => spoken(call, teams)), ...toDo].join(". "));
  }
  if (whistles() && !live.muted) playSounds([...calls.map(({ call }) => call), ...news.flatMap((item) => item.cues)]);

  if (plays.length || news.some((item) => item.cues.includes("new_match"))) endCelebration();
  const scoring = plays.findLast((play) => play.calls.some(({ call }) => call === "goal"));
  if (scoring) {
    celebrate(scoring.calls[0].side, teams);
    timer = setTimeout(() => {
      endCelebration();
      afterGoal(scoring);
    }, CELEBRATION_MS);
  }
}

function celebrate(side, teams) {
  const confetti = Array.from({ length: CONFETTI }, (_unused, n) => {
    const scrap = el("i");
    Object.assign(scrap.style, { left: `${(100 * n) / CONFETTI}%`, animationDelay: `${Math.random() * 0.9}s` });
    return scrap;
  });
  const banner = el("div", {}, el("strong", {}, picture(football([0, 0], 1)), _("Goal!")), el("span", {}, teamName(teams, side)));
  Object.assign(fill($("#celebration"), banner, confetti), { className: `celebration ${side}`, hidden: false });
}

function endCelebration() {
  clearTimeout(timer);
  $("#celebration").hidden = true;
}
