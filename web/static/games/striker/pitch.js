// The Card Striker pitch. A pick gives a square's id.

import { fill, svg } from "../../base/dom.js";
import { _ } from "../../base/words.js";
import { BasePitch, boundsOf, grass, grown } from "../../play/pitch.js";
import { SIDES, other } from "../../play/sides.js";
import { INK, WHITE, box, disc, football, label, shape, shirt } from "../../play/shapes.js";
import { DRIBBLE, PASS, zoneMark } from "./cards.js";

const ROLES = {
  centre: ["shirt", _("Kick-off")],
  shoot: ["target", _("Shoot!")],
  long_shot: ["arrow", _("Long shot")],
  super_point: ["star", _("Super point")],
};

export const squareOf = (layout, id) => layout.squares.find((square) => square.id === id);

export class Pitch extends BasePitch {
  constructor(board) {
    const layout = board.striker;
    const radius = layout.square_diameter_mm / 2;
    const places = [...layout.squares.map((square) => square.at_mm), ...SIDES.flatMap((side) => Object.values(layout.goals_mm[side]))];
    const field = grown(boundsOf(places), 1.15 * radius);
    const shown = [...layout.time_track_mm, field.slice(0, 2), field.slice(2)];
    super(board, grown(boundsOf(shown), radius), radius * 0.78);
    this.layout = layout;
    this.radius = radius;
    fill(
      this.ground,
      svg("g", { class: "when-whole" }, box([0, 0, ...board.size_mm], { class: "surround" }), this.#surround()),
      box(this.view, { class: "surround", rx: radius / 2 }),
      grass(field),
      this.#track(layout.time_track_mm),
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
    const chip = layout.time_track_mm[state.time_chip];
    const inAHalf = state.period.endsWith("half") && state.awaiting !== "start";
    fill(
      this.marks,
      state.reach.map((id) => glow(this.placeOf(id), radius * 1.2)),
      zones[state.awaiting]?.map((place) => glow(place, radius * 0.95)),
      inAHalf && [
        disc(chip, radius * 0.85, { fill: "#de2c32", stroke: WHITE, "stroke-width": radius / 9 }),
        label(chip, radius * 1.05, state.time_chip),
      ],
    );
    const [dx, dy] = [0, 1].map((axis) => goal.centre[axis] - layout.goals_mm[state.attacker].centre[axis]);
    fill(
      this.ball,
      disc([0, 0], radius * 1.02, { fill: `var(--${state.attacker})`, stroke: INK, "stroke-width": radius / 10 }),
      football([0, 0], this.ballRadius),
      shape("arrow", [0, 0], radius * 0.62, `var(--${state.attacker})`, (Math.atan2(dy, dx) * 180) / Math.PI),
    );
    this.placeBall(this.placeOf(state.ball));
    if (!inAHalf) this.ball.setAttribute("display", "none");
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
      const turn = symbol === "arrow" && side === "away" ? 180 : 0;
      const half = `M${x - radius} ${y}A${radius} ${radius} 0 0 ${1 - n} ${x + radius} ${y}z`;
      return owners.length === 1
        ? [disc([x, y], radius, { fill: `var(--${side})` }), shape(symbol, [x, y], radius * 0.58, `var(--on-${side})`, turn)]
        : [svg("path", { d: half, fill: `var(--${side})` }), shape(symbol, [x, y + (n - 0.5) * radius * 0.95], radius * 0.4, `var(--on-${side})`, turn)];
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

  #track(places, paint = "var(--raised)", ink = "var(--muted)") {
    const spaces = places.map((place, n) => [disc(place, this.radius * 0.75, { fill: paint }), label(place, this.radius * 0.85, n, ink)]);
    return svg("g", { "aria-hidden": true }, spaces);
  }

  /** The places off the pitch, for when a piece has to go to one. */
  #surround() {
    const { layout, radius } = this;
    const starPlaces = Object.values({ ...layout.toss_mm, ...layout.bonus_mm });
    return [
      SIDES.map((side) => [
        this.#track(layout.score_track_mm?.[side] ?? [], `var(--${side})`, `var(--on-${side})`),
        shirt(side, layout.card_slots_mm[side], radius),
      ]),
      starPlaces.map((place) => shape("star", place, radius * 0.7, "var(--muted)")),
    ];
  }
}
