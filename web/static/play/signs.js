// Small pictures that any game's guide uses. Like those of shapes.js, each reaches about 1 from the origin.

import { svg } from "../common/dom.js";
import { INK, WHITE, at, box, disc, group, label, shape, shirt } from "./shapes.js";

export const stroke = (d, paint = WHITE, width = 0.14, more = {}) =>
  svg("path", { d, fill: "none", stroke: paint, "stroke-width": width, "stroke-linecap": "round", "stroke-linejoin": "round", ...more });

export const small = (place, scale, drawing, turn = 0) => group(at(place, scale, turn), drawing);

export const leadsTo = () => shape("arrow", [0, 0], 0.6, "var(--muted)");
export const yes = () => stroke("M-.7.05L-.2.55.75-.55", "var(--go)", 0.3);
export const no = () => shape("cross", [0, 0], 0.85, "#ff5252", 45);
export const trophy = () => shape("trophy", [0, 0], 0.95, "#ffcc14");
export const sign = (text, paint = WHITE) => group("scale(0.1)", label([0, 0], text.length > 2 ? 11 : 16, text, paint));
export const withMark = (drawing, mark) => [small([-0.15, -0.15], 0.85, drawing), disc([0.6, 0.6], 0.48, { fill: "var(--night)" }), small([0.6, 0.6], 0.45, mark)];

/** The ball changes sides. */
export const swap = () => [shirt("home", [-0.52, -0.48], 0.55), shirt("away", [0.52, 0.48], 0.55), stroke("M.2-.6H.65V-.15m-.2-.2l.2.2.2-.2M-.2.6H-.65V.15m-.2.2l.2-.2.2.2", WHITE, 0.11)];

export const twoPlayers = () => [shirt("home", [-0.5, 0.3], 0.6), shirt("away", [0.5, 0.3], 0.6)];

export const speechBubble = () => [
  svg("path", { d: "M-.5-1.05h1a.15.15 0 0 1 .15.15v.4a.15.15 0 0 1-.15.15H.1L-.1-.15V-.35h-.4a.15.15 0 0 1-.15-.15v-.4a.15.15 0 0 1 .15-.15z", fill: WHITE }),
  [-0.3, 0, 0.3].map((x) => disc([x, -0.7], 0.08, { fill: INK })),
];

export const robot = () => [
  stroke("M0-.55V-.85", WHITE, 0.1),
  disc([0, -0.88], 0.15, { fill: "#ff5252" }),
  box([-1, -0.1, 1, 0.4], { rx: 0.12, fill: WHITE }),
  box([-0.8, -0.58, 0.8, 0.85], { rx: 0.28, fill: "var(--away)", stroke: INK, "stroke-width": 0.06 }),
  [-0.35, 0.35].map((x) => [disc([x, -0.05], 0.23, { fill: WHITE }), disc([x, -0.03], 0.12, { fill: INK })]),
  stroke("M-.35.42Q0 .68.35.42", INK, 0.1),
];
