// Small solid pictures, each about the origin and reaching about 1 from it. They match the printed kit's.

import { svg } from "../common/dom.js";

const ring = (outer, inner) => [outer, inner].map((r) => `M${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`).join("");

const PATHS = {
  heart: "M0 .9C-1.6-.15-.65-1.35 0-.5C.65-1.35 1.6-.15 0 .9z",
  square: "M-.75-.75h1.5v1.5h-1.5z",
  star: "M0-1L.28-.39.95-.31.46.15.59.81 0 .48-.59.81-.46.15-.95-.31-.28-.39z",
  triangle: "M0-.9L.95.7h-1.9z",
  cross: "M-.3-1h.6v.7H1v.6H.3V1h-.6V.3H-1v-.6h.7z",
  diamond: "M0-1L.8 0 0 1-.8 0z",
  drop: "M0-1C1.4.4.5 1 0 1S-1.4 .4 0-1z",
  moon: "M.5-.85A1 1 0 1 0 .8.55.8.8 0 0 1 .5-.85z",
  bars: "M-.9-.7h1.8v.5h-1.8zM-.9.2h1.8v.5h-1.8z",
  bow: "M-.9-.7L.9.7V-.7L-.9.7z",
  ring: ring(1, 0.55),
  target: ring(1, 0.72) + ring(0.42, 0),
  bolt: "M.35-1L-.6.15h.52L-.35 1 .6-.2H.08z",
  arrow: "M-1-.22H.15V-.65L1 0 .15.65V.22H-1z",
  shirt: "M.28-.72L.55-.66.98-.22.7.06.5-.12V.78h-1v-.9L-.7.06-.98-.22-.55-.66-.28-.72Q0-.35.28-.72z",
  glove: "M-.36.95V.6L-.9-.02-.72-.2-.45.05V-.75h.24v.55h.05V-.95h.24v.75h.05V-.88h.24v.68h.05V-.6h.22V.35L.46.6v.35z",
  hourglass: "M-.6-.85H.6V-.6L.12 0 .6.6v.25H-.6V.6L-.12 0-.6-.6z",
  trophy: "M-.55-.9H.55v.15H.95C.95-.15.7.05.45.1L.12.35V.65H.5V.95h-1V.65h.38V.35L-.45.1C-.7.05-.95-.15-.95-.75h.4z",
  pause: "M-.7-.8h.5V.8h-.5zM.2-.8h.5V.8H.2z",
};

export const INK = "#1c2238";
export const WHITE = "#fff";

export const at = ([x, y], scale = 1, turn = 0) => `translate(${x} ${y}) scale(${scale}) rotate(${turn})`;

export const group = (transform, ...children) => svg("g", { transform }, children);

export const shape = (name, place, radius, fill, turn = 0) =>
  svg("path", { d: PATHS[name], transform: at(place, radius, turn), fill, "fill-rule": "evenodd" });

export const disc = ([cx, cy], r, attributes = {}) => svg("circle", { cx, cy, r, ...attributes });

export const box = ([left, top, right, bottom], attributes = {}) =>
  svg("rect", { x: left, y: top, width: right - left, height: bottom - top, ...attributes });

export const label = ([x, y], size, text, fill = WHITE) =>
  svg("text", { x, y: y + 0.35 * size, "font-size": size, "font-weight": 800, "text-anchor": "middle", fill }, text);

export function football(place, radius) {
  const patch = (turn) => svg("path", { d: "M0-.4V-.66M0-.66L.34-.92H-.34z", transform: `rotate(${turn})` });
  return group(
    at(place, radius),
    disc([0, 0], 1, { fill: WHITE, stroke: INK, "stroke-width": 0.12 }),
    svg(
      "g",
      { fill: INK, stroke: INK, "stroke-width": 0.07 },
      svg("path", { d: "M0-.38L.36-.12.22.31h-.44L-.36-.12z" }),
      [0, 72, 144, 216, 288].map(patch),
    ),
  );
}

/** The sides differ in pattern as well as colour: home has a stripe, away a hoop. */
export function shirt(side, place = [0, 0], radius = 1) {
  const mark = side === "home" ? [-0.13, -0.4, 0.13, 0.72] : [-0.48, 0, 0.48, 0.28];
  const paint = { fill: `var(--${side})`, stroke: `var(--on-${side})`, "stroke-width": 0.1, "stroke-linejoin": "round" };
  return group(at(place, radius), svg("path", { d: PATHS.shirt, ...paint }), box(mark, { fill: `var(--on-${side})` }));
}

/** A picture to stand beside text. Its drawing lies between -1.1 and 1.1. */
export const picture = (...children) =>
  svg("svg", { class: "picture", viewBox: "-1.1 -1.1 2.2 2.2", "aria-hidden": true }, children);
