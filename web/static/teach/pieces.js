// The step in which each piece is shown to the camera and tapped.
//
// A game lists the pieces that it wants as { kind, label, shape, sides?, optional?, learntInPlay? }. With `sides`, two
// labels, it is asked for once for each side, and home's sample is stored first.

import { el, icon } from "/static/common/dom.js";
import { _ } from "/static/common/words.js";
import { pictureUrl, showLive, shutter } from "./camera.js";
import { controlsFor, remove } from "./parts.js";

const PIECE_MM = [8, 150];
const SAME_PIECE_MM = 5; // A tap this near an earlier one chooses it. Any other tap is a new piece.
const MOST_SAMPLES = 16;

/** Whether a place in a picture is on or near something that the empty board does not have. */
function isCovered({ cell_px, columns, bits }, [x, y]) {
  const cell = Math.floor(y / cell_px) * columns + Math.floor(x / cell_px);
  return Boolean(atob(bits).charCodeAt(cell >> 3) & (128 >> (cell & 7)));
}

export function piecesStep(lesson) {
  const { draft, work } = lesson;
  const { amount, button, choices, remover, tick } = controlsFor(lesson);
  const listed = lesson.game.pieces(lesson.layout);
  const unlisted = draft.pieces.filter(({ kind, samples }) => samples.length && !listed.some((piece) => piece.kind === kind));
  const wanted = [...listed, ...(lesson.id ? unlisted : []).map(({ kind }) => ({ kind, label: kind, optional: true }))];
  const about = (kind) => wanted.find((piece) => piece.kind === kind);
  const pieceOf = (kind) => draft.pieces.find((piece) => piece.kind === kind);
  draft.pieces = wanted.map(({ kind, shape }) => pieceOf(kind) ?? { kind, ...structuredClone(shape), samples: [] });
  work.taps ??= draft.pieces.flatMap(({ kind, samples }) => samples.map((sample, n) => ({ kind, side: about(kind).sides ? Math.min(n, 1) : 0, ...sample })));
  work.taps = work.taps.filter(({ kind }) => about(kind));

  /** What can be asked for: each piece, and of some each side's. */
  const requests = () =>
    wanted.flatMap(({ kind, label, sides }) => (sides && !work.sidesAlike ? sides : [label]).map((name, side) => ({ kind, side, label: name })));
  const tapsOf = ({ kind, side }) => work.taps.filter((tap) => tap.kind === kind && tap.side === side);
  const isSame = (a) => (b) => a.kind === b.kind && a.side === b.side;
  const unanswered = (among = requests()) => among.find((request) => !tapsOf(request).length);
  const labelOf = (tap) => requests().find(isSame(tap))?.label ?? about(tap.kind).label;
  let file = null;
  let lying = null; // Where the box sees something on the board in this picture.
  let asked = unanswered() ?? requests()[0];
  let chosen = null;

  async function show(name) {
    lying = name && (await lesson.ask("pieces", { board: draft, picture: name }));
    file = lying && (await lesson.stage.show(await pictureUrl(name))) ? name : null;
    if (file) work.piecesFile = file;
    else showLive(lesson.stage);
  }

  async function enter() {
    for (const name of new Set(work.taps.map((tap) => tap.file))) {
      if (await pictureUrl(name)) continue;
      work.taps = work.taps.filter((tap) => tap.file !== name);
      lesson.complain(_("The box no longer has that picture. Please take it again."));
    }
    asked = unanswered() ?? asked;
    const last = work.piecesFile ?? work.taps.at(-1)?.file;
    await show(last && (await pictureUrl(last)) && last);
  }

  function add(at_px) {
    if (!file) return;
    lesson.complain(null);
    work.taps.push({ kind: asked.kind, side: asked.side, file, at_px });
    chosen = null;
    const later = requests().slice(requests().findIndex(isSame(asked)));
    asked = unanswered(later) ?? unanswered() ?? asked;
  }

  const onTap = (at_px) => file && (isCovered(lying, at_px) ? add(at_px) : lesson.complain(_("That is the bare board. Tap the middle of a piece.")));

  /** All the cards are one size, and so are all the faces of a die. */
  function resize(change) {
    const family = ({ kind }) => kind.split(":")[0];
    draft.pieces.filter((other) => family(other) === family(asked)).forEach(change);
  }

  const sizes = (piece) => [
    piece.size_mm
      ? [_("Width, in mm"), _("Length, in mm")].map((label, side) =>
          amount(label, piece.size_mm[side], PIECE_MM, (mm) => resize((other) => (other.size_mm[side] = mm))))
      : amount(_("Across, in mm"), piece.diameter_mm, PIECE_MM, (mm) => resize((other) => (other.diameter_mm = mm))),
    amount(_("Thickness, in mm"), piece.height_mm ?? 0, [0, 60], (mm) => resize((other) => (other.height_mm = mm))),
  ];

  function mark(tap) {
    const { size_mm, diameter_mm } = pieceOf(tap.kind);
    const scale = lying.px_per_mm;
    return {
      at: tap.at_px,
      label: labelOf(tap),
      size: size_mm?.map((mm) => mm * scale),
      radius: diameter_mm && (diameter_mm * scale) / 2,
      reach: SAME_PIECE_MM * scale,
      chosen: tap === chosen,
      onTap: () => (chosen = tap),
    };
  }

  function saveForTaps() {
    const { photo, ...board } = draft;
    return lesson.busy(() => lesson.save({ ...board, pieces: [] }));
  }

  const tapping = () => [
    el("p", { class: "notice good", role: "status" }, icon("tap"),
      tapsOf(asked).length && !unanswered() ? _("That is all of them. Check that the outlines fit.") : _("Tap the middle of: %(piece)s", { piece: asked.label })),
    chosen && remover(() => {
      remove(work.taps, chosen);
      [asked, chosen] = [requests().find(isSame(chosen)) ?? asked, null];
    }),
    wanted.some(({ sides }) => sides) && tick(_("Both sides’ pieces look the same"), Boolean(work.sidesAlike), (alike) => {
      work.sidesAlike = alike;
      asked = unanswered() ?? requests()[0];
    }),
    choices(_("Pieces"), requests().map((request, n) => [n, [tapsOf(request).length > 0 && icon("check"), request.label]]),
      requests().findIndex(isSame(asked)), (n) => ([asked, chosen] = [requests()[n], null])),
    sizes(pieceOf(asked.kind)),
    el("div", { class: "row" },
      button([icon("camera"), _("Another picture")], () => show(null)),
      button([icon("plus"), _("Add")], () => add([...lesson.stage.middle]))),
  ];

  return {
    title: _("The pieces"),
    help: lesson.game.piecesHelp,
    enter,
    marks: () => work.taps.filter((tap) => tap.file === file).map(mark),
    onTap,
    controls: () =>
      file ? tapping() : [
        shutter(lesson, (taken) => show(taken.file).then(lesson.redraw)),
        button([icon("tap"), _("No camera: save it for taps alone")], saveForTaps),
      ],
    leave() {
      const missing = unanswered(requests().filter(({ kind, side }) => side === 0 && !about(kind).optional));
      if (missing) {
        asked = missing;
        lesson.redraw();
        return lesson.complain(_("The camera has not been shown: %(piece)s", { piece: missing.label }));
      }
      for (const piece of draft.pieces) {
        const [[home, ...moreHome], [away, ...moreAway]] = [0, 1].map((side) => tapsOf({ kind: piece.kind, side }));
        const taps = [home, away, ...moreHome, ...moreAway].filter(Boolean).slice(0, MOST_SAMPLES);
        piece.samples = taps.map(({ file, at_px }) => ({ file, at_px }));
      }
      draft.pieces = draft.pieces.filter(({ kind, samples }) => samples.length || about(kind).learntInPlay);
      return true;
    },
  };
}
