// Each colour has a symbol too, for players who cannot tell the colours apart.

import { INK, WHITE, box, disc, label, shape } from "../../play/shapes.js";

const COLOURS = {
  red: ["#de2c32", "heart", WHITE],
  blue: ["#1864d6", "square", WHITE],
  yellow: ["#ffcc14", "star", INK],
  purple: ["#8038b4", "triangle", WHITE],
  black: ["#1c2238", "cross", WHITE],
  green: ["#0a6b35", "ring", WHITE],
  white: ["#ffffff", "diamond", INK],
  orange: ["#f58a2a", "drop", INK],
  pink: ["#ff8fc0", "moon", INK],
  brown: ["#7a4a24", "bars", WHITE],
  grey: ["#aab0bd", "bow", INK],
};

function painted(colour, place, radius, ground) {
  const [paint, symbol, ink] = Object.hasOwn(COLOURS, colour) ? COLOURS[colour] : ["#f0e0c0", null, INK];
  return [
    ground({ fill: paint, stroke: WHITE, "stroke-width": radius / 9 }),
    symbol ? shape(symbol, place, radius * 0.52, ink) : label(place, radius, [...colour].slice(0, 2).join(""), ink),
  ];
}

export const hole = (colour, place, radius) => painted(colour, place, radius, (paint) => disc(place, radius, paint));

export const dieFace = (colour) => painted(colour, [0, 0], 1, (paint) => box([-1, -1, 1, 1], { rx: 0.3, ...paint }));

export const puck = (place, radius) => [
  disc(place, radius, { fill: WHITE, stroke: INK, "stroke-width": radius / 5 }),
  disc(place, radius * 0.5, { fill: "var(--side, #aab0bd)", stroke: INK, "stroke-width": radius / 12 }),
];
