// What every game's pitch has: grass, a ball, a ghost, and places to tap. Units are the board's millimetres.

import { fill, svg } from "../common/dom.js";
import { _ } from "../common/words.js";
import { isFlipped } from "./sides.js";
import { box, disc, shape } from "./shapes.js";

const STRIPES = 10;

export const grown = ([left, top, right, bottom], by) => [left - by, top - by, right + by, bottom + by];

export const holds = ([left, top, right, bottom], [x, y]) => left <= x && x <= right && top <= y && y <= bottom;

export function boundsOf(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

export function grass(area, centre = [(area[0] + area[2]) / 2, (area[1] + area[3]) / 2]) {
  const [left, top, right, bottom] = area;
  const stripe = (right - left) / STRIPES;
  const chalk = { class: "chalk", "stroke-width": stripe / 25 };
  return [
    Array.from({ length: STRIPES }, (_unused, n) =>
      box([left + n * stripe, top, right, bottom], { class: n % 2 ? "grass mown" : "grass" }),
    ),
    box(area, chalk),
    svg("path", { d: `M${centre[0]} ${top}V${bottom}`, ...chalk }),
    disc(centre, stripe * 0.7, chalk),
  ];
}

/** A game's subclass draws into `ground`, and gives `show(state)` and `placeOf(ball)`. */
export class BasePitch {
  #onPick = null;
  #spots = [];

  constructor(board, view, ballRadius) {
    this.board = board;
    this.view = view;
    this.ballRadius = ballRadius;
    this.ground = svg("g");
    this.marks = svg("g", { class: "marks" });
    this.ball = svg("g", { class: "ball", display: "none" });
    this.seen = svg("g", { class: "seen" });
    this.ghost = svg("g", { class: "ghost" });
    this.drawing = svg("g", {}, this.ground, this.marks, this.seen, this.ball, this.ghost);
    this.root = svg("svg", { class: "pitch", role: "group", "aria-label": _("The pitch") }, this.drawing);
    this.flipped = isFlipped();
    this.#frame(view);
  }

  /** Makes `node` something to tap, or to reach by keyboard. `value` is what a pick of it gives. */
  spot(node, name, value) {
    node.addEventListener("click", (event) => {
      if (!node.hasAttribute("tabindex")) return;
      event.stopPropagation();
      this.picked(value);
    });
    node.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      this.picked(typeof value === "function" ? value() : value);
    });
    this.#spots.push({ node, name, value });
    return node;
  }

  /** From now on taps go to `onPick`, or nowhere if it is null. `allowed` narrows the spots. */
  pick(onPick, allowed = null) {
    this.#onPick = onPick;
    this.root.classList.toggle("picking", Boolean(onPick));
    for (const { node, name, value } of this.#spots) {
      const open = onPick && (!allowed || allowed.includes(value));
      for (const [attribute, text] of Object.entries({ tabindex: 0, role: "button", "aria-label": name })) {
        if (open) node.setAttribute(attribute, text);
        else node.removeAttribute(attribute);
      }
    }
  }

  picked(value) {
    this.#onPick?.(value);
  }

  /** Where play would go on from, if the ball were at the place that was picked. */
  restartFrom(pick) {
    return pick;
  }

  placeBall([x, y]) {
    this.ball.removeAttribute("display");
    this.ball.style.transform = `translate(${x}px, ${y}px)`;
  }

  /** Traces the ball as the camera sees it, on its way to where the referee will have it. */
  showSeen(place) {
    fill(this.seen, place && disc(place, this.ballRadius * 0.8));
  }

  /** Shows where a piece belongs, and the way there from where it lies. */
  showGhost(hint) {
    const to = hint?.to_mm;
    const beyond = Boolean(to) && !holds(this.view, to);
    this.root.classList.toggle("whole", beyond);
    this.#frame(beyond ? [0, 0, ...this.board.size_mm] : this.view);
    const radius = this.ballRadius * 1.35;
    fill(this.ghost, to && [
      hint.from_mm && [
        svg("path", { d: `M${hint.from_mm}L${to}`, "stroke-width": radius / 6 }),
        shape("cross", hint.from_mm, radius * 0.6, "#ff5252", 45),
      ],
      disc(to, radius, { "stroke-width": radius / 5 }),
    ]);
  }

  #frame([left, top, right, bottom]) {
    this.root.setAttribute("viewBox", `${left} ${top} ${right - left} ${bottom - top}`);
    if (this.flipped) this.drawing.setAttribute("transform", `rotate(180 ${(left + right) / 2} ${(top + bottom) / 2})`);
  }
}
