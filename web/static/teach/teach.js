// The teaching wizard. The draft is the board file itself, and each step edits its own part of it.
//
// A step is { title, help, enter?, marks?, onTap?, controls?, leave?, stop? }. `enter` chooses the picture, `marks` and
// `controls` are drawn again after every change, and `leave` resolves to false to stay on the step.
//
// Each step is an entry in the browser's history, and the work is kept in sessionStorage, so Back and reload lose nothing.

import { api } from "/static/common/api.js";
import { $, el, fill, icon } from "/static/common/dom.js";
import { _ } from "/static/common/words.js";
import { giveBackPictures, pictureUrl } from "./camera.js";
import { checkStep } from "./check.js";
import { cornersStep, flatten, photoStep } from "./photo.js";
import { piecesStep } from "./pieces.js";
import { Stage } from "./stage.js";

const start = JSON.parse($("#stage").dataset.start);
const modules = await Promise.all(start.games.map((game) => import(`./games/${game}.js`)));
const games = Object.fromEntries(start.games.map((game, n) => [game, modules[n]]));
const KEPT = `teach:${start.id}`;
const ZOOM_STEP = 1.6;
const FIRST_LAYOUT_STEP = 2;
const PROBLEMS = { off_board: _("A mark lies off the board. Drag it back.") };

const blank = { format: 1, name: "", game: start.games[0], size_mm: [420, 297], pieces: [] };
const kept = JSON.parse(sessionStorage.getItem(KEPT));
const isReturning = Boolean(kept && history.state && kept.token === history.state.token);
let at = 0;
let step;

/**
 * Everything that is kept. `madeOn` is the photo, size and thumbnail that the layout was made on, `taps` are the pieces
 * as they were pointed at, and `token` tells this work's history entries from those of one that was given up.
 */
const fresh = { token: Math.random(), draft: start.draft ?? blank, madeOn: null, taps: null };

const lesson = {
  id: start.id,
  savedSize: start.draft && [...start.draft.size_mm],
  hasTable: start.has_table,
  games,
  work: isReturning ? kept : fresh,
  /** Work that was left unfinished in this tab. It is offered, never taken up unasked. */
  unfinished: !isReturning && kept?.draft.photo && JSON.stringify(kept.draft) !== JSON.stringify(start.draft) ? kept : null,
  /** The board from above, with what the box found on it. */
  flat: null,
  /** By label, the inputs that hold a bad value. */
  mistyped: new Map(),
  stage: new Stage($("#stage"), redraw),
  redraw,
  redrawMarks,
  busy,
  advance,
  get draft() {
    return this.work.draft;
  },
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
  /** Resolves to the box's reply, or to null once the trouble has been said in this page's own words. */
  async ask(what, body, onError = lesson.complain) {
    let failure;
    const post = () => api(`/api/teach/${what}`, body, { onError: (text, code) => (failure = { text, code }) });
    let reply = await post();
    if (!reply && failure?.code === "picture_forgotten") reply = await giveBackPictures().then(post);
    if (!reply && failure) onError({ ...PROBLEMS, ...this.game.problems }[failure.code] ?? failure.text, failure.code);
    return reply;
  },
  showFlat: () => lesson.stage.show(lesson.flat.picture, lesson.draft.size_mm),
  resume: () => busy(() => {
    [lesson.work, lesson.unfinished] = [lesson.unfinished, null];
    return go(lesson.work.at, "pushState");
  }),
  /** Resolves to false, for a step's `leave`: the page either stays or goes elsewhere. */
  async save(board) {
    const saved = await lesson.ask("save", { board, id: lesson.id });
    if (!saved) return false;
    step.stop?.();
    lesson.work.saved = true;
    sessionStorage.removeItem(KEPT);
    location.assign(lesson.hasTable ? `/setup?board=${saved.id}` : "/boards");
    return false;
  },
};

const steps = () => [photoStep, cornersStep, ...lesson.game.steps, piecesStep, checkStep];

function redrawMarks() {
  lesson.stage.draw(step.marks?.() ?? [], step.onTap);
  if (!lesson.unfinished && !lesson.work.saved) sessionStorage.setItem(KEPT, JSON.stringify({ ...lesson.work, at }));
}

function redraw() {
  redrawMarks();
  const controls = () => [...$("#controls").querySelectorAll("button, input, select")];
  const focused = controls().indexOf(document.activeElement);
  fill($("#controls"), step.controls?.());
  controls()[focused]?.focus();
}

/** One thing at a time, in the order asked for. */
let queue = Promise.resolve();
function busy(action) {
  const show = (isBusy) => {
    $("main").setAttribute("aria-busy", isBusy);
    $("#next").disabled = isBusy;
    $("#back").disabled = isBusy || at === 0;
  };
  show(true);
  lesson.complain(null);
  return (queue = queue.then(() => action()).catch(console.error).finally(() => show(false)));
}

/** The furthest step up to `to` that can be shown. After a restart of the box and a reload, a picture may be gone. */
async function reachable(to) {
  const { draft, work } = lesson;
  if (draft.photo && !(await pictureUrl(draft.photo.file))) {
    delete draft.photo;
    lesson.complain(_("The box no longer has that picture. Please take it again."));
  }
  if (!draft.photo) return 0;
  const isAsSaved = !work.madeOn && draft.photo.file === start.draft?.photo?.file;
  if (isAsSaved && !(await flatten(lesson))) return 0;
  if (to >= FIRST_LAYOUT_STEP && !(lesson.layout && lesson.flat) && !(await flatten(lesson))) return 1;
  return to;
}

async function go(to, remember) {
  step?.stop?.();
  if (to > 0) lesson.unfinished = null;
  at = await reachable(to);
  history[remember]({ token: lesson.work.token, at }, "");
  lesson.mistyped.clear();
  step = steps()[at](lesson);
  await step.enter?.();
  $("#step-title").textContent = step.title;
  $("#step-help").textContent = step.help;
  fill($("#next"), at === steps().length - 1 ? [icon("check"), _("Save")] : [_("Next"), icon("next")]);
  const dot = (_step, n) =>
    el("li", { class: n < at && "done", "aria-current": n === at ? "step" : null }, el("span", { class: "unseen" }, n + 1));
  fill($("#progress"), steps().map(dot));
  redraw();
  $("#step-title").focus();
}

/** Goes to the next step if this one is in order. */
async function advance(remember = "pushState") {
  const [mistake] = lesson.mistyped.values();
  const may = mistake ? lesson.complain(mistake.problem) : ((await step.leave?.()) ?? true);
  if (may) await go(at + 1, remember);
}

addEventListener("popstate", ({ state }) => busy(async () => {
  const to = state?.token === lesson.work.token ? state.at : 0;
  // The browser's Forward is checked like Next, and never saves.
  if (to > at && at < steps().length - 1) await advance("replaceState");
  else await go(Math.min(to, at), "replaceState");
  history.replaceState({ token: lesson.work.token, at }, "");
}));
$("#next").onclick = () => busy(advance);
$("#back").onclick = () => busy(() => go(at - 1, "replaceState"));
$("#zoom-in").onclick = () => lesson.stage.zoomBy(ZOOM_STEP);
$("#zoom-out").onclick = () => lesson.stage.zoomBy(1 / ZOOM_STEP);
await busy(() => go(isReturning ? history.state.at : 0, "replaceState"));
