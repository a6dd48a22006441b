// A past match's shots, drawn on its board so that no mark hides another.

import { $, fill, svg } from "../common/dom.js";
import { viewOf } from "../play/games.js";
import { WHITE, disc, shape } from "../play/shapes.js";

const MARK_GAP = 1.85; // Between the middles of two marks, in ball radii.

/** Gives each shot a place for its mark: where it was taken, or the nearest spot that no other mark has. Goals choose first. */
function spread(shots, gap, [left, top, right, bottom]) {
  const taken = [];
  const isFree = ([x, y]) => taken.every(([u, v]) => Math.hypot(x - u, y - v) >= gap);
  const isInside = ([x, y]) => Math.min(x - left, right - x, y - top, bottom - y) >= gap / 2;
  function nearestFree([x, y]) {
    for (let step = 0; step < 2000; step++) {
      const [reach, turn] = [(gap / 4) * Math.sqrt(step), step * 2.4]; // A sunflower's spiral covers the ground evenly.
      const place = [x + reach * Math.cos(turn), y + reach * Math.sin(turn)];
      if (isFree(place) && isInside(place)) return place;
    }
    return [x, y];
  }
  const goalsFirst = [...shots].sort((a, b) => b.scored - a.scored);
  return goalsFirst.map((shot) => ({ ...shot, place: taken[taken.push(nearestFree(shot.from)) - 1] }));
}

function drawShots(shots, pitch) {
  const size = pitch.ballRadius;
  const goalsLast = spread(shots, size * MARK_GAP, pitch.view).reverse();
  pitch.ground.setAttribute("opacity", 0.55);
  const paths = goalsLast.map(({ place, to, scored }) =>
    svg("path", { d: `M${place}L${to}`, stroke: WHITE, "stroke-width": size / (scored ? 4 : 7), "stroke-dasharray": scored ? null : size / 2 }),
  );
  const marks = goalsLast.map(({ place, side, scored }) =>
    svg(
      "g",
      { class: scored ? "shot scored" : "shot" },
      disc(place, size * 0.85, { fill: `var(--${side})`, stroke: WHITE, "stroke-width": size / 8 }),
      shape(scored ? "star" : "cross", place, size * 0.62, `var(--on-${side})`, scored ? 0 : 45),
    ),
  );
  fill(pitch.marks, paths, marks);
  fill($("#shots"), pitch.root);
}

if ($("#shots")) {
  const [board, shots] = ["board", "shots"].map((name) => JSON.parse($("#shots").dataset[name]));
  drawShots(shots, new (await viewOf(board.game)).Pitch(board));
}
