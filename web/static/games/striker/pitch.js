// The Card Striker pitch. A pick gives a square's id.

import { fill, svg } from "../../common/dom.js";
import { _ } from "../../common/words.js";
import { BasePitch, boundsOf, grass, grown } from "../../play/pitch.js";
import { SIDES, other } from "../../play/sides.js";
import { INK, WHITE, at, box, disc, football, label, shape, shirt } from "../../play/shapes.js";
import { DRIBBLE, PASS, zoneMark } from "./cards.js";

const ROLES = {
  centre: ["shirt", _("Centre square")],
  shoot: ["target", _("Shoot!")],
  long_shot: ["arrow", _("Long shot")],
  super_point: ["star", _("Super point")],
};

/** Paler than the ball, as on the kit. */
const TINTS = { home: ["#c9defc", "#1864d6"], away: ["#fff0b3", "#b58500"] };

const squareOf = (layout, id) => layout.squares.find((square) => square.id === id);

export class Pitch extends BasePitch {
  constructor(board) {
    const layout = board.striker;
    const radius = layout.square_diameter_mm / 2;
    const places = [...layout.squares.map((square) => square.at_mm), ...SIDES.flatMap((side) => Object.values(layout.goals_mm[side]))];
    const field = grown(boundsOf(places), 1.15 * radius);
    const [left, top, right, bottom] = field;
    super(board, grown([left, top - 1.8 * radius, right, bottom], radius / 3), radius * 0.95);
    this.layout = layout;
    this.field = field;
    this.radius = radius;
    fill(
      this.ground,
      svg("g", { class: "when-whole" }, box([0, 0, ...board.size_mm], { class: "surround" }), this.#surround()),
      box(this.view, { class: "surround unless-whole", rx: radius / 2 }),
      grass(field),
      SIDES.map((side) => this.#goal(side)),
      this.#lines(layout.dribble_lines, { stroke: DRIBBLE, "stroke-width": radius / 3 }),
      this.#lines(layout.pass_lines, { stroke: WHITE, "stroke-width": radius / 2.6, "stroke-dasharray": `0 ${radius / 2}` }),
      this.#lines(layout.pass_lines, { stroke: PASS, "stroke-width": radius / 4, "stroke-dasharray": `0 ${radius / 2}` }),
      layout.squares.map((square) => this.#square(square)),
    );
  }

  placeOf(ball) {
    return squareOf(this.layout, ball).at_mm;
  }

  show(state) {
    const { layout, radius } = this;
    const glow = (place, size) => disc(place, size, { class: "target", "stroke-width": radius / 4.5 });
    const goal = layout.goals_mm[other(state.attacker)];
    const zones = { shot: [goal.left, goal.centre, goal.right], long_shot: [goal.long_left, goal.long_right] };
    const inAHalf = state.period.endsWith("half") && state.awaiting !== "start";
    const unreachable = layout.squares.filter(({ id }) => state.reach.length && !state.reach.includes(id));
    fill(
      this.marks,
      unreachable.map(({ at_mm }) => disc(at_mm, radius * 1.06, { fill: "#14663ab0" })),
      state.reach.map((id) => glow(this.placeOf(id), radius * 1.25)),
      zones[state.awaiting]?.map((place) => glow(place, radius * 0.95)),
      this.#clock(state),
    );
    const [dx, dy] = [0, 1].map((axis) => goal.centre[axis] - layout.goals_mm[state.attacker].centre[axis]);
    const pointer = { fill: `var(--${state.attacker})`, stroke: INK, "stroke-width": 0.09, "stroke-linejoin": "round" };
    fill(
      this.ball,
      svg("path", { d: "M.75-.92A1.19 1.19 0 1 0 .75.92L1.9 0z", transform: at([0, 0], radius, (Math.atan2(dy, dx) * 180) / Math.PI), ...pointer }),
      football([0, 0], this.ballRadius),
    );
    this.placeBall(this.placeOf(state.ball));
    if (!inAHalf) this.ball.setAttribute("display", "none");
  }

  /** The time track, in a row above the pitch wherever the board has it. */
  #clock({ turns, time_chip }) {
    const [left, top, right] = this.field;
    const step = (right - left) / (turns + 1);
    const size = Math.min(this.radius * 0.75, step * 0.46);
    const spaces = Array.from({ length: turns + 1 }, (_unused, n) => {
      const place = [left + (n + 0.5) * step, top - this.radius];
      const paint = n === time_chip ? { fill: "#de2c32", stroke: WHITE, "stroke-width": size / 7 } : { fill: "var(--raised)" };
      return [disc(place, size, paint), label(place, size * 1.2, n, n === time_chip ? WHITE : "var(--muted)")];
    });
    return svg("g", { class: "unless-whole", "aria-hidden": true }, spaces);
  }

  #lines(lines, paint) {
    const d = lines.map(([from, to]) => `M${this.placeOf(from)}L${this.placeOf(to)}`).join("");
    return svg("path", { d, "stroke-linecap": "round", ...paint });
  }

  #square(square) {
    const { radius } = this;
    const [x, y] = square.at_mm;
    const owners = SIDES.filter((side) => square[side]);
    const marks = owners.map((side, n) => {
      const [symbol] = ROLES[square[side]];
      const [pale, deep] = TINTS[side];
      const turn = symbol === "arrow" && side === "away" ? 180 : 0;
      const half = `M${x - radius} ${y}A${radius} ${radius} 0 0 ${1 - n} ${x + radius} ${y}z`;
      return owners.length === 1
        ? [disc([x, y], radius, { fill: pale }), shape(symbol, [x, y], radius * 0.58, deep, turn)]
        : [svg("path", { d: half, fill: pale }), shape(symbol, [x, y + (n - 0.5) * radius * 0.95], radius * 0.4, deep, turn)];
    });
    const rim = disc([x, y], radius, { fill: owners.length ? "none" : "#e3efe6", stroke: WHITE, "stroke-width": radius / 9 });
    const name = [square.id, ...owners.map((side) => ROLES[square[side]][1])].join(", ");
    return this.spot(svg("g", { "data-square": square.id }, marks, rim), name, square.id);
  }

  #goal(side) {
    const { radius } = this;
    const goal = this.layout.goals_mm[side];
    const net = (places, dashes) =>
      box(grown(boundsOf(places), radius), {
        rx: radius / 4, fill: "#ffffff55", stroke: `var(--${side})`, "stroke-width": radius / 5, "stroke-dasharray": dashes,
      });
    return [
      net([goal.left, goal.centre, goal.right]),
      [goal.long_left, goal.long_right].map((place) => place && net([place], radius / 2.5)),
      Object.entries(goal).map(([zone, place]) => zoneMark(zone.replace("long_", ""), place, radius * 0.68)),
    ];
  }

  #track(places, paint, ink) {
    const spaces = places.map((place, n) => [disc(place, this.radius * 0.75, { fill: paint }), label(place, this.radius * 0.85, n, ink)]);
    return svg("g", { "aria-hidden": true }, spaces);
  }

  /** The places off the pitch, for when a piece has to go to one. */
  #surround() {
    const { layout, radius } = this;
    const starPlaces = Object.values({ ...layout.toss_mm, ...layout.bonus_mm });
    return [
      this.#track(layout.time_track_mm, "#de2c32", WHITE),
      SIDES.map((side) => [
        this.#track(layout.score_track_mm?.[side] ?? [], `var(--${side})`, `var(--on-${side})`),
        shirt(side, layout.card_slots_mm[side], radius),
      ]),
      starPlaces.map((place) => shape("star", place, radius * 0.7, "var(--muted)")),
    ];
  }
}
