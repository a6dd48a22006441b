// The last step: what the camera now finds, live, before anything is saved.

import { el, icon } from "/static/common/dom.js";
import { _ } from "/static/common/words.js";
import { frame } from "./stage.js";

const PAUSE_MS = 700;

export function checkStep(lesson) {
  const { draft } = lesson;
  const labels = Object.fromEntries(lesson.game.pieces(lesson.layout).map(({ kind, label }) => [kind, label]));
  let seen = null;
  let stopped = false;
  let picture; // Without a camera, the check is made on the last picture that was taught.

  async function look() {
    let noCamera = false;
    const onError = (text, code) => (code !== "offline" && !picture && !seen ? (noCamera = true) : stopped || lesson.complain(text));
    const found = await lesson.ask("check", { board: draft, picture }, onError);
    if (found && !stopped && (await lesson.stage.show(found.picture, found.size_px)) && !stopped) {
      seen = found;
      lesson.redraw();
    }
    if (noCamera) picture = draft.pieces.flatMap((piece) => piece.samples).at(-1)?.file ?? draft.photo.file;
    if (!stopped && (noCamera || !picture)) setTimeout(look, PAUSE_MS);
  }

  return {
    title: _("Check it"),
    help: _("Move the pieces about. Each should get its own name. If one does not, go back and show it once more."),
    enter: () => void look(),
    stop: () => (stopped = true),
    marks: () => [
      seen?.outline_px && frame(seen.outline_px),
      seen?.pieces.map(({ kind, at_px }) => ({ at: at_px, label: labels[kind] ?? kind, fixed: true })),
    ],
    controls: () => [
      !seen && el("p", { class: "notice" }, _("Learning the board…")),
      seen?.outline_px && el("p", { class: "notice good" }, icon("check"), _("Board found. Pieces seen: %(n)s", { n: seen.pieces.length })),
      seen?.advice.map((text) => el("p", { class: "notice warn" }, icon("warning"), text)),
    ],
    leave: () => lesson.save(draft),
  };
}
