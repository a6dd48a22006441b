// The step in which each piece is shown to the camera and tapped.

import { el, icon } from "/static/common/dom.js";
import { _ } from "/static/common/words.js";
import { pictureUrl, showLive, shutter } from "./camera.js";
import { controlsFor, distance, remove } from "./parts.js";

const PIECE_MM = [8, 150];

/** Gives the draft the pieces that its game asks for, keeping what has been taught. */
function listPieces(draft, wanted) {
  const known = (kind) => draft.pieces.find((piece) => piece.kind === kind);
  const others = draft.pieces.filter((piece) => piece.samples.length && !wanted.some(({ kind }) => kind === piece.kind));
  draft.pieces = [...wanted.map(({ kind, shape }) => known(kind) ?? { kind, ...structuredClone(shape), samples: [] }), ...others];
}

export function piecesStep(lesson) {
  const { draft } = lesson;
  const { amount, button, choices, remover } = controlsFor(lesson);
  const wanted = lesson.game.pieces(lesson.layout);
  listPieces(draft, wanted);
  const about = (piece) => wanted.find(({ kind }) => kind === piece.kind) ?? { label: piece.kind, optional: true };
  const untaught = () => draft.pieces.find((piece) => !piece.samples.length);
  const [first, second] = draft.photo.corners_px;
  const pxPerMm = distance(first, second) / draft.size_mm[0];
  let file = null;
  let piece = untaught() ?? draft.pieces[0];
  let sample = null;

  async function show(name) {
    file = name && (await lesson.stage.show(pictureUrl(name))) ? name : null;
    if (!file) showLive(lesson.stage);
    lesson.redraw();
  }

  function add(at_px) {
    if (!file) return;
    piece.samples.push({ file, at_px });
    sample = null;
    piece = untaught() ?? piece;
  }

  function choose(kind) {
    piece = draft.pieces.find((other) => other.kind === kind);
    sample = null;
  }

  /** All the cards are one size, and so are all the faces of the die. */
  function resize(change) {
    const family = ({ kind }) => kind.split(":")[0];
    draft.pieces.filter((other) => family(other) === family(piece)).forEach(change);
  }

  const sizes = () => [
    piece.size_mm
      ? [_("Width, in mm"), _("Length, in mm")].map((label, side) =>
          amount(label, piece.size_mm[side], PIECE_MM, (mm) => resize((other) => (other.size_mm[side] = mm))))
      : amount(_("Across, in mm"), piece.diameter_mm, PIECE_MM, (mm) => resize((other) => (other.diameter_mm = mm))),
    amount(_("Thickness, in mm"), piece.height_mm ?? 0, [0, 60], (mm) => resize((other) => (other.height_mm = mm))),
  ];

  const mark = (owner, shown) => ({
    at: shown.at_px,
    label: about(owner).label,
    size: owner.size_mm?.map((mm) => mm * pxPerMm),
    radius: owner.diameter_mm && (owner.diameter_mm * pxPerMm) / 2,
    chosen: shown === sample,
    onTap: () => ([piece, sample] = [owner, shown]),
  });

  return {
    title: _("The pieces"),
    help: lesson.game.piecesHelp,
    enter: () => show(draft.pieces.flatMap((other) => other.samples).at(-1)?.file),
    marks: () => draft.pieces.map((owner) => owner.samples.filter((shown) => shown.file === file).map((shown) => mark(owner, shown))),
    onTap: add,
    controls: () =>
      !file
        ? shutter(lesson, (taken) => show(taken.file))
        : [
            el("p", { class: "notice good", role: "status" }, icon("tap"), _("Tap the middle of: %(piece)s", { piece: about(piece).label })),
            sample && remover(() => {
              remove(piece.samples, sample);
              sample = null;
            }),
            choices(_("Pieces"), draft.pieces.map((other) => [other.kind, [other.samples.length > 0 && icon("check"), about(other).label]]), piece.kind, choose),
            sizes(),
            el("div", { class: "row" },
              button([icon("camera"), _("Another picture")], () => show(null)),
              button([icon("plus"), _("Add")], () => add(lesson.stage.size.map((side) => side / 2)))),
          ],
    leave() {
      const missing = draft.pieces.find((other) => !other.samples.length && !about(other).optional);
      if (missing) {
        choose(missing.kind);
        lesson.redraw();
        return lesson.complain(_("The camera has not been shown: %(piece)s", { piece: about(missing).label }));
      }
      draft.pieces = draft.pieces.filter((other) => other.samples.length || about(other).learntInPlay);
      return true;
    },
  };
}
