// Makes each piece of news heard and seen, once: sounds, speech, the screen reader and the celebration.

import { $, el, fill, toast } from "../common/dom.js";
import { _ } from "../common/words.js";
import { commonName, distinct, isFault, spoken } from "./calls.js";
import { preference, wasChosen } from "./preferences.js";
import { teamName } from "./sides.js";
import { football, picture } from "./shapes.js";
import { isAwake, playSounds, speak, voice } from "./sounds.js";

const CELEBRATION_MS = 2400;
const CONFETTI = 36;

const whistles = preference("whistle", true);
const speaks = preference("speech", false, (on) => {
  if (on && voice()) speak(_("Spoken calls"));
  else if (on) toast(_("This device has no voice for this language."), "warn");
});

/** The players are looking at the board, so a question is spoken unless they have turned speech off. */
const speaksQuestions = () => speaks() || (whistles() && !wasChosen("speech"));

document.addEventListener("click", () => ($("#wake-sound").hidden = true));

let lastStep, timer;

/** `afterGoal(play)` is called when a goal's celebration ends. */
export function announce(live, news, step, afterGoal) {
  const { teams } = live.setup;
  const plays = news.flatMap((item) => item.plays);
  const calls = plays.flatMap((play) => distinct(play.calls));
  const cues = news.flatMap((item) => item.cues);
  const stepText = [step.who, step.text, step.coach, step.guess && `${_("My best guess:")} ${step.guess}`].filter(Boolean).join(". ");
  const asked = live.asking && cues.includes("question");
  const firstState = lastStep === undefined;
  if (stepText !== lastStep || calls.length || asked) {
    const explained = (call) => `${spoken(call, teams)}. ${call.why}`;
    $("#commentary").textContent = [...calls.map(explained), stepText].join(" ");
    const aloud = !live.muted && !firstState && (live.asking ? speaksQuestions() : speaks());
    if (aloud) speak([...calls.map((call) => (isFault(call) ? explained(call) : spoken(call, teams))), stepText].join(". "));
  }
  lastStep = stepText;
  if (whistles() && !live.muted) playSounds([...calls.map(commonName), ...cues]);
  const wantsSound = !live.muted && (whistles() || speaks());
  $("#wake-sound").hidden = !wantsSound || isAwake() || !matchMedia("(pointer: coarse)").matches;

  if (plays.length || cues.includes("new_match")) endCelebration();
  const scoring = plays.findLast((play) => play.calls.some(({ call }) => call === "goal"));
  if (scoring && !plays.at(-1).calls.some(({ call }) => call === "undo")) {
    celebrate(scoring.calls.find(({ call }) => call === "goal").side, teams);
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
