// Billon's instructions, lessons and drills in pictures.

import { INK, WHITE, at, box, disc, group, shape } from "../../play/shapes.js";
import { leadsTo, no, sign, small, speechBubble, stroke, swap, trophy, twoPlayers, withMark, yes } from "../../play/signs.js";
import { dieFace, hole, puck } from "./colours.js";

const FINGERS = ["thumb", "index", "middle", "ring", "little"];
const FINGER_LINES = ["M-.3.55L-.85.05", "M-.3.2L-.42-.68", "M0 .2V-.88", "M.28.2L.38-.72", "M.48.35L.78-.35"];
const SKIN = "#ffd6b0";

export function hand(finger) {
  const line = (d, n) => stroke(d, FINGERS[n] === finger ? "#ff5252" : SKIN, 0.27);
  return [FINGER_LINES.map(line), box([-0.44, 0.02, 0.6, 0.92], { rx: 0.3, fill: SKIN })];
}

export const otherHand = () => group("scale(-1 1)", hand(null));

export function tumblingDie() {
  const pips = [[-0.5, -0.5, "#de2c32"], [0.5, -0.5, "#1864d6"], [0, 0, INK], [-0.5, 0.5, "#e0a800"], [0.5, 0.5, "#108c48"]];
  return group(
    at([0, 0], 0.78, 14),
    box([-1, -1, 1, 1], { rx: 0.3, fill: WHITE }),
    pips.map(([x, y, paint]) => disc([x, y], 0.22, { fill: paint })),
  );
}

const halfway = () => stroke("M0-1.1V1.1", WHITE, 0.1);

export const overTheLine = (rightwards) => [halfway(), shape("arrow", [0, 0], 0.9, "var(--go)", rightwards ? 0 : 180)];

export const onTheCentre = () => [disc([0, 0], 0.85, { fill: "none", stroke: WHITE, "stroke-width": 0.08 }), halfway(), puck([0, 0], 0.42)];

const target = (colour) => hole(colour, [0, 0], 0.98);
const inHole = (colour) => [target(colour), puck([0.25, 0.25], 0.42)];
const die = (colour) => small([0, 0], 0.75, dieFace(colour));
const flick = () => [small([-0.45, 0], 0.65, hand("index"), 90), puck([0.7, -0.25], 0.32)];
const short = (colour) => [hole(colour, [0.45, -0.35], 0.6), puck([-0.6, 0.6], 0.35)];
const pitch = (corners) => box(corners, { fill: "#2fa35c", stroke: WHITE, "stroke-width": 0.1 });
const ringedGoal = () => [hole("green", [0, 0], 0.72), disc([0, 0], 0.97, { fill: "none", stroke: WHITE, "stroke-width": 0.16 })];

const LESSONS = {
  aim: () => [flick(), inHole("red"), withMark(inHole("green"), trophy())],
  roll: () => [die("red"), leadsTo(), target("red")],
  flick: (colour) => [flick(), leadsTo(), withMark(inHole(colour), yes())],
  green: () => [die("green"), overTheLine(true), inHole("green")],
  shoot: () => [[halfway(), puck([0.6, 0], 0.4)], leadsTo(), ringedGoal()],
  goal: () => [inHole("green"), swap(), onTheCentre()],
  lead_of_two: () => [sign("2–0"), leadsTo(), trophy()],
  shootout: () => ["thumb", "index", "little"].map(hand),
  golden_goal: () => [otherHand(), inHole("green"), trophy()],
  too_soon: () => [withMark(target("green"), no()), withMark(ringedGoal(), yes())],
  flick_spent: (colour) => [short(colour), leadsTo(), flick()],
  hole_in: () => [withMark(inHole("red"), yes()), leadsTo(), tumblingDie()],
  no_flicks_left: () => [withMark(flick(), sign("0")), leadsTo(), swap()],
  wrong_colour: () => [die("red"), withMark(inHole("blue"), no()), swap()],
  same_hole: () => [withMark([hole("red", [-0.3, 0], 0.7), stroke("M0-.4C1.4-1 1.4 1 0 .4m.35-.15L0 .4l.2.35")], no()), leadsTo(), swap()],
  touchline: () => [[pitch([-1.2, -0.1, 1.2, 1.2]), puck([0, -0.65], 0.35)], swap(), [pitch([-1.2, -0.1, 1.2, 1.2]), puck([0, -0.1], 0.35)]],
  goal_line: () => [[pitch([-1.2, -1.2, 0.1, 1.2]), puck([0.65, 0], 0.35)], swap(), [hole("green", [0.45, 0], 0.55), puck([-0.6, 0], 0.35)]],
  own_goal: () => [withMark(inHole("green"), no()), leadsTo(), swap()],
};

export const lesson = (code, state) => LESSONS[code](state.colour);

const PLACINGS = {
  puck: onTheCentre,
  die: tumblingDie,
};

export const placing = (code) => PLACINGS[code]();

const EMBLEMS = {
  guide: () => [twoPlayers(), speechBubble()],
  ring: () => inHole("red"),
  fingers: () => hand("index"),
  fewest: () => [stroke("M-.75.75L-.45-.2.45-.45", WHITE, 0.1, { "stroke-dasharray": "0.02 0.2" }), hole("green", [0.5, -0.45], 0.52), puck([-0.72, 0.72], 0.3)],
};

export const emblem = (name) => EMBLEMS[name]();
