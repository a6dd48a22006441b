// The first two steps: a picture of the empty board, and its corners.

import { el, icon } from "/static/common/dom.js";
import { _ } from "/static/common/words.js";
import { pictureUrl, showLive, shutter } from "./camera.js";
import { controlsFor, moved } from "./parts.js";
import { frame } from "./stage.js";

const PAPERS = { A4: [297, 210], A3: [420, 297], A2: [594, 420] };
const SIDE_MM = [100, 2000];

/** Fetches the board from above. The layout moves with the corners and the size, unless the board is now another. */
export async function flatten(lesson) {
  const { draft, work } = lesson;
  const marked = structuredClone({ photo: draft.photo, size_mm: draft.size_mm });
  const { thumbnail, ...before } = work.madeOn ?? { ...marked, size_mm: lesson.savedSize };
  const flat = await lesson.ask("flatten", { ...marked, ...(lesson.layout && { before, thumbnail }) });
  if (!flat) return false;
  lesson.flat = flat;
  const layout = flat.moved ? moved(lesson.layout, flat.moved) : await lesson.game.suggest(lesson);
  if (!layout) return false;
  if (!flat.moved && before.photo.file !== marked.photo.file) [draft.pieces, work.taps] = [[], null];
  draft[draft.game] = layout;
  work.madeOn = { ...marked, thumbnail: flat.thumbnail };
  return true;
}

export function photoStep(lesson) {
  const { draft } = lesson;
  const { button, choices } = controlsFor(lesson);

  function chooseGame(game) {
    if (game === draft.game) return;
    delete draft[draft.game];
    Object.assign(draft, { game, pieces: [] });
    lesson.work.taps = null;
  }

  return {
    title: _("The empty board"),
    help: _("Take every piece off, and keep hands away. The whole board must be in the picture."),
    enter: () => showLive(lesson.stage),
    controls: () => [
      lesson.unfinished && button([icon("again"), _("Go on with “%(name)s”", { name: lesson.unfinished.draft.name })], lesson.resume),
      el("label", { class: "field" }, el("span", {}, _("Name of the board")), el("input", {
        maxlength: 60, value: draft.name, placeholder: _("My board"), oninput: ({ target }) => (draft.name = target.value),
      })),
      !lesson.id && choices(_("Game"), Object.entries(lesson.games).map(([game, { title }]) => [game, title]), draft.game, chooseGame),
      shutter(lesson, (photo) => {
        draft.photo = photo;
        return lesson.advance();
      }),
    ],
    leave() {
      draft.name = draft.name.trim() || _("My board");
      return Boolean(draft.photo) || lesson.complain(_("Take the picture first."));
    },
  };
}

export function cornersStep(lesson) {
  const { draft } = lesson;
  const { amount, button, choices } = controlsFor(lesson);
  const corners = draft.photo.corners_px;
  const side = (label, axis) =>
    amount(label, draft.size_mm[axis], SIDE_MM, (mm) => (draft.size_mm[axis] = mm), _("In millimetres, 42 cm is 420."));

  function usePaper(name) {
    draft.size_mm = [...PAPERS[name]];
    lesson.mistyped.clear();
  }

  return {
    title: _("Its corners"),
    help: _("Drag the dots onto the corners of the board. The side from 1 to 2 is a long one, with the home goal next to 1."),
    enter: async () => lesson.stage.show(await pictureUrl(draft.photo.file)),
    marks: () => [frame(corners), corners.map((at, n) => ({ at, label: _("Corner %(n)s", { n: n + 1 }), text: n + 1 }))],
    controls: () => [
      button([icon("again"), _("Turn the numbers")], () => corners.push(corners.shift())),
      choices(_("Size of the board"), Object.keys(PAPERS).map((name) => [name, name]),
        Object.keys(PAPERS).find((name) => String(PAPERS[name]) === String(draft.size_mm)), usePaper),
      side(_("From 1 to 2, in mm"), 0),
      side(_("From 2 to 3, in mm"), 1),
    ],
    leave: () => flatten(lesson),
  };
}
