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

/** A question, and all of a guided match, is spoken unless the players have turned speech off. */
const speaksUnasked = () => speaks() || (whistles() && !wasChosen("speech"));

document.addEventListener("click", () => ($("#wake-sound").hidden = true));

let lastStep, lastLessons, timer;

/** `afterGoal(play)` is called when a goal's celebration ends. */
export function announce(live, view, news, step, afterGoal) {
  const { teams } = live.setup;
  const plays = news.flatMap((item) => item.plays);
  const calls = plays.flatMap((play) => distinct(play.calls));
  const cues = news.flatMap((item) => item.cues);
  const stepText = [step.who, step.text, step.coach, step.guess && `${_("My best guess:")} ${step.guess}`].filter(Boolean).join(". ");
  const asked = live.asking && cues.includes("question");
  const firstState = lastStep === undefined;
  const lessons = live.lessons.map(({ text }) => text).join(" ");
  const newLessons = lessons !== lastLessons ? lessons : "";
  if (stepText !== lastStep || calls.length || asked || newLessons) {
    const revealed = plays.filter(({ source }) => source === "computer").map(({ action }) => view.narrate(action, live.state));
    const explained = (call) => `${spoken(call, teams)}. ${call.why}`;
    $("#commentary").textContent = [...revealed, ...calls.map(explained), newLessons, stepText].filter(Boolean).join(" ");
    const aloud = !live.muted && (live.guide || !firstState) && (live.asking || live.guide ? speaksUnasked() : speaks());
    const called = calls.map((call) => (isFault(call) ? explained(call) : spoken(call, teams)));
    const words = [...revealed, ...called, newLessons, !step.quiet && stepText].filter(Boolean).join(". ");
    const lessonGoesOn = lessons && !newLessons && !live.asking;
    if (aloud && words) speak(words, lessonGoesOn || plays.at(-1)?.source === "computer");
  }
  [lastStep, lastLessons] = [stepText, lessons];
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
