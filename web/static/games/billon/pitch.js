// The Billon pitch. A pick gives a point, which lies outside the lines for a puck that went out.

import { fill, svg } from "../../common/dom.js";
import { _ } from "../../common/words.js";
import { BasePitch, grass, grown, holds } from "../../play/pitch.js";
import { SIDES, other } from "../../play/sides.js";
import { WHITE, box, disc, label, shape, shirt } from "../../play/shapes.js";
import { hole, puck } from "./colours.js";

const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Pitch extends BasePitch {
  constructor(board) {
    const layout = board.billon;
    const unit = (layout.pitch_mm[2] - layout.pitch_mm[0]) / 36;
    super(board, grown(layout.pitch_mm, 2 * unit), unit * 1.25);
    this.layout = layout;
    const [left, top, right, bottom] = layout.pitch_mm;
    const out = (y) => label([layout.centre_mm[0], y], 1.3 * unit, _("Out"), "var(--muted)");
    fill(
      this.ground,
      box(this.view, { class: "surround", rx: unit }),
      svg("g", { class: "while-picking", "aria-hidden": true }, out(top - unit), out(bottom + unit)),
      grass(layout.pitch_mm, layout.centre_mm),
      SIDES.map((side) => this.#end(side, side === "home" ? left - unit : right + unit, unit)),
      layout.holes.map(({ colour, at_mm, diameter_mm }) =>
        this.spot(svg("g", {}, hole(colour, at_mm, diameter_mm / 2)), _(colour), at_mm),
      ),
      this.#cursor(unit),
    );
    fill(this.ball, disc([0, 0], this.ballRadius * 1.5, { fill: "#08132b66" }), puck([0, 0], this.ballRadius));
    this.root.addEventListener("click", ({ clientX, clientY }) => {
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.drawing.getScreenCTM().inverse());
      this.picked([Math.round(x), Math.round(y)]);
    });
  }

  placeOf(ball) {
    return ball;
  }

  /** A puck that went out comes back on the touchline, or on the six-metre mark if it crossed a goal line. */
  restartFrom(place) {
    const { pitch_mm, ends } = this.layout;
    if (holds(pitch_mm, place)) return place;
    const [left, top, right, bottom] = pitch_mm;
    if (place[0] < left || place[0] > right) return ends[place[0] < left ? "home" : "away"].six_metre_mm;
    return [place[0], place[1] < top ? top : bottom];
  }

  show(state) {
    const { holes, ends, centre_mm } = this.layout;
    const end = ends[other(state.attacker)];
    const counts = ({ at_mm }) => state.targets?.some(([x, y]) => x === at_mm[0] && y === at_mm[1]);
    const targets = holes.filter(counts).map((each) => [each.at_mm, each.diameter_mm]);
    if (state.may_shoot) targets.push([end.goal_mm, end.goal_diameter_mm]);
    const forwards = state.attacker === "home" ? 0 : 180;
    const playing = !["start", "nothing"].includes(state.awaiting);
    fill(
      this.marks,
      targets.map(([place, size]) => disc(place, size * 0.58, { class: "target", "stroke-width": size / 11 })),
      playing && [0.1, 0.9].map((share) => {
        const y = this.layout.pitch_mm[1] * share + this.layout.pitch_mm[3] * (1 - share);
        return shape("arrow", [centre_mm[0], y], this.ballRadius * 1.3, `var(--${state.attacker})`, forwards);
      }),
    );
    this.ball.setAttribute("class", `ball ${playing ? state.attacker : ""}`);
    this.placeBall(state.ball);
  }

  #end(side, behind, unit) {
    const { goal_mm, goal_diameter_mm, six_metre_mm, penalty_mm } = this.layout.ends[side];
    const [y, radius] = [goal_mm[1], goal_diameter_mm / 2];
    const name = (side === "home") !== this.flipped ? _("Left goal") : _("Right goal");
    return [
      box([behind - unit, y - 1.6 * radius, behind + unit, y + 1.6 * radius], { fill: `var(--${side})`, rx: unit / 3 }),
      shirt(side, [behind, y], unit * 0.9),
      [six_metre_mm, penalty_mm].map((place) => disc(place, unit / 4, { fill: WHITE })),
      this.spot(svg("g", {}, hole("green", goal_mm, radius)), name, goal_mm),
    ];
  }

  /** For a keyboard: a cross that the arrow keys move to any place, in or out. */
  #cursor(unit) {
    let place = this.layout.centre_mm;
    const cursor = svg("g", { class: "cursor" });
    const draw = () => fill(cursor, shape("cross", place, 1.6 * unit, "#ff5252"));
    cursor.addEventListener("keydown", (event) => {
      const step = ARROW_KEYS[event.key];
      if (!step) return;
      event.preventDefault();
      place = place.map((mm, axis) =>
        Math.round(Math.min(Math.max(mm + step[axis] * (this.flipped ? -unit : unit), this.view[axis]), this.view[axis + 2])),
      );
      draw();
    });
    return this.spot(draw(), _("Anywhere else: move with the arrow keys, then press Enter"), () => place);
  }
}
