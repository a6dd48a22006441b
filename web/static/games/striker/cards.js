// Card Striker's cards, zones and bonuses, in the printed kit's colours.

import { svg } from "../../common/dom.js";
import { _ } from "../../common/words.js";
import { INK, WHITE, box, disc, shape } from "../../play/shapes.js";

export const CARDS = {
  dribble: _("Dribble"),
  super_dribble: _("Super dribble"),
  pass: _("Pass"),
  super_pass: _("Super pass"),
  feint: _("Feint"),
};
export const ZONES = { left: _("Left"), centre: _("Centre"), right: _("Right") };
export const BONUSES = {
  super_shot: _("Super Shot"),
  drop_keeper: _("Leave them one keeper"),
  restore_keepers: _("Get our keepers back"),
};

export const DRIBBLE = "#f06e14";
export const PASS = "#8038b4";
const KINDS = {
  dribble: [DRIBBLE, () => shape("arrow", [0, 0], 0.6, WHITE)],
  pass: [PASS, () => [-0.42, 0, 0.42].map((x) => disc([x, -x / 2], 0.16, { fill: WHITE }))],
  feint: ["#108c48", () => svg("path", { d: "M.3.6C-1 .2 1-.1-.3-.55m0 .3v-.3h.35", fill: "none", stroke: WHITE, "stroke-width": 0.18 })],
};
const ZONE_MARKS = { left: ["#d62a78", "triangle"], centre: [INK, "ring"], right: ["#008494", "square"] };

const blank = (paint, edge = WHITE) => box([-0.75, -1, 0.75, 1], { rx: 0.15, fill: paint, stroke: edge, "stroke-width": 0.12 });

export function cardFace(card) {
  const [paint, mark] = KINDS[card.replace("super_", "")];
  const isSuper = card.startsWith("super_");
  return [blank(paint, isSuper ? "#ffcc14" : WHITE), mark(), isSuper && shape("star", [0.6, -0.62], 0.48, "#ffcc14")];
}

export const cardBack = () => [blank("#4c6aa8"), shape("diamond", [0, 0], 0.5, WHITE)];

export const superShotCard = () => [blank("#ffcc14"), shape("bolt", [0, 0], 0.75, "#de2c32")];

export function zoneMark(zone, place = [0, 0], radius = 1) {
  const [paint, symbol] = ZONE_MARKS[zone];
  return [disc(place, radius, { fill: paint, stroke: WHITE, "stroke-width": radius / 10 }), shape(symbol, place, radius / 2, WHITE)];
}

/** In the colours of the side that it stands under. */
export function keeper(flipped = false) {
  const [paint, ink] = ["var(--side, #108c48)", "var(--on-side, #fff)"];
  return [
    disc([0, 0], 1, { fill: flipped ? "#8794b3" : paint, stroke: WHITE, "stroke-width": 0.12 }),
    shape("glove", [0.08, 0], 0.68, flipped ? INK : ink, flipped ? 180 : 0),
  ];
}

export const timeChip = (place = [0, 0], radius = 1) => [
  disc(place, radius, { fill: "#de2c32", stroke: WHITE, "stroke-width": radius / 9 }),
  shape("hourglass", place, radius * 0.65, WHITE),
];
