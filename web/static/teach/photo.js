// The first two steps: a picture of the empty board, and its corners.

import { el, icon } from "/static/common/dom.js";
import { _ } from "/static/common/words.js";
import { pictureUrl, showLive, shutter } from "./camera.js";
import { controlsFor } from "./parts.js";
import { frame } from "./stage.js";

const PAPERS = { A4: [297, 210], A3: [420, 297], A2: [594, 420] };
const SIDE_MM = [100, 2000];

export function photoStep(lesson) {
  const { draft } = lesson;
  const { choices } = controlsFor(lesson);

  function chooseGame(game) {
    if (game === draft.game) return;
    delete draft[draft.game];
    Object.assign(draft, { game, pieces: [] });
  }

  return {
    title: _("The empty board"),
    help: _("Take every piece off, and keep hands away. The whole board must be in the picture."),
    enter: () => showLive(lesson.stage),
    controls: () => [
      el("label", { class: "field" }, el("span", {}, _("Name of the board")), el("input", {
        maxlength: 60, value: draft.name, placeholder: _("My board"), oninput: ({ target }) => (draft.name = target.value),
      })),
      !lesson.id && choices(_("Game"), Object.entries(lesson.games).map(([game, { title }]) => [game, title]), draft.game, chooseGame),
      shutter(lesson, (photo) => {
        draft.photo = photo;
        return lesson.next();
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
  const sizeBefore = String(draft.size_mm);

  return {
    title: _("Its corners"),
    help: _("Drag the dots onto the corners of the board. The side from 1 to 2 is a long one, with the home goal next to 1."),
    async enter() {
      if (await lesson.stage.show(pictureUrl(draft.photo.file))) return;
      lesson.complain(_("The box no longer has that picture. Please take it again."));
    },
    marks: () => [frame(corners), corners.map((at, n) => ({ at, label: _("Corner %(n)s", { n: n + 1 }), text: n + 1 }))],
    controls: () => [
      button([icon("again"), _("Turn the numbers")], () => corners.push(corners.shift())),
      choices(_("Size of the board"), Object.keys(PAPERS).map((name) => [name, name]), null, (name) => (draft.size_mm = [...PAPERS[name]])),
      amount(_("From 1 to 2, in mm"), draft.size_mm[0], SIDE_MM, (mm) => (draft.size_mm[0] = mm)),
      amount(_("From 2 to 3, in mm"), draft.size_mm[1], SIDE_MM, (mm) => (draft.size_mm[1] = mm)),
    ],
    async leave() {
      lesson.flat = await lesson.ask("flatten", { photo: draft.photo, size_mm: draft.size_mm });
      if (!lesson.flat) return false;
      const resized = sizeBefore !== String(draft.size_mm);
      if (!lesson.layout || resized) draft[draft.game] = lesson.game.suggest(lesson.flat, draft.size_mm);
      return true;
    },
  };
}
