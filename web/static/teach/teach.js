// The teaching wizard. The draft is the board file itself, and each step edits its own part of it.
//
// A step is { title, help, enter?, marks?, onTap?, controls?, leave?, stop? }. `enter` chooses the picture, `marks` and
// `controls` are drawn again after every change, and `leave` resolves to false to stay on the step.

import { api } from "/static/common/api.js";
import { $, el, fill, icon } from "/static/common/dom.js";
import { _ } from "/static/common/words.js";
import { checkStep } from "./check.js";
import { cornersStep, photoStep } from "./photo.js";
import { piecesStep } from "./pieces.js";
import { Stage } from "./stage.js";

const start = JSON.parse($("#stage").dataset.start);
const modules = await Promise.all(start.games.map((game) => import(`./games/${game}.js`)));
const games = Object.fromEntries(start.games.map((game, n) => [game, modules[n]]));
const KEPT = `teach:${start.id}`; // So that a reload, or a visit to the PIN page, loses nothing.

const blank = { format: 1, name: "", game: start.games[0], size_mm: [420, 297], pieces: [] };
const kept = JSON.parse(sessionStorage.getItem(KEPT));
let at = 0;
let step;

const lesson = {
  id: start.id,
  games,
  draft: kept ?? start.draft ?? blank,
  /** The board from above, with what the box found on it. */
  flat: null,
  stage: new Stage($("#stage"), redraw),
  redraw,
  redrawMarks,
  next,
  get game() {
    return games[this.draft.game];
  },
  get layout() {
    return this.draft[this.draft.game];
  },
  /** Says what is wrong, and gives false for a step's `leave` to return. */
  complain(text) {
    $("#problem").textContent = text ?? "";
    $("#problem").hidden = !text;
    return false;
  },
  ask: (what, body) => api(`/api/teach/${what}`, body, { onError: lesson.complain }),
  showFlat: () => lesson.stage.show(lesson.flat.picture, lesson.draft.size_mm),
  finish(id) {
    sessionStorage.removeItem(KEPT);
    location.assign(`/setup?board=${id}`);
  },
};

const steps = () => [photoStep, cornersStep, ...lesson.game.steps, piecesStep, checkStep];

function redrawMarks() {
  lesson.stage.draw(step.marks?.() ?? [], step.onTap);
}

function redraw() {
  redrawMarks();
  const controls = () => [...$("#controls").querySelectorAll("button, input, select")];
  const focused = controls().indexOf(document.activeElement);
  fill($("#controls"), step.controls?.());
  controls()[focused]?.focus();
  sessionStorage.setItem(KEPT, JSON.stringify(lesson.draft));
}

async function go(to) {
  step?.stop?.();
  step = steps()[(at = to)](lesson);
  lesson.complain(null);
  await step.enter?.();
  $("#step-title").textContent = step.title;
  $("#step-help").textContent = step.help;
  $("#back").disabled = at === 0;
  fill($("#next"), at === steps().length - 1 ? [icon("check"), _("Save")] : [_("Next"), icon("next")]);
  const dot = (_step, n) =>
    el("li", { class: n < at && "done", "aria-current": n === at ? "step" : null }, el("span", { class: "unseen" }, n + 1));
  fill($("#progress"), steps().map(dot));
  redraw();
  $("#step-title").focus();
}

async function next() {
  $("#next").disabled = true;
  lesson.complain(null);
  const may = (await step.leave?.()) ?? true;
  if (may) await go(at + 1);
  $("#next").disabled = false;
}

$("#next").onclick = next;
$("#back").onclick = () => go(at - 1);
await go(0);
