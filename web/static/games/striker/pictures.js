// Card Striker's instructions, lessons and levels in pictures.

import { INK, WHITE, box, disc, football, shape, shirt } from "../../play/shapes.js";
import { leadsTo, no, robot, sign, small, speechBubble, stroke, swap, trophy, twoPlayers, withMark, yes } from "../../play/signs.js";
import { DRIBBLE, PASS, cardBack, cardFace, keeper, superShotCard, timeChip, zoneMark } from "./cards.js";

const net = () => box([-1, -0.9, 1, 0.1], { fill: "#ffffff33", stroke: WHITE, "stroke-width": 0.1 });

export const star = () => shape("star", [0, 0.05], 1.05, "#ffcc14");
export const toss = () => [football([0, -0.2], 0.7), stroke("M-.9.3Q0 1.5.9.3m-.35.1l.35-.1.05.35", WHITE, 0.1)];
export const shotAtGoal = () => [net(), small([0, -0.4], 0.4, keeper()), football([0, 0.62], 0.42)];
export const twoCards = (left = cardBack(), right = cardBack()) => [small([-0.48, 0], 0.68, left, -10), small([0.48, 0], 0.68, right, 10)];

const ball = () => football([0, 0], 0.8);
const scored = () => [net(), small([-0.5, -0.4], 0.4, keeper()), football([0.5, -0.4], 0.38)];
const saved = () => [net(), small([0, -0.4], 0.45, keeper()), football([0.25, 0.25], 0.38)];
const fan = () => ["dribble", "pass", "feint"].map((card, n) => small([0.45 * (n - 1), 0.1 * Math.abs(n - 1)], 0.68, cardFace(card), 18 * (n - 1)));
const scoreChip = (side) => [disc([0, 0], 0.95, { fill: `var(--${side})`, stroke: WHITE, "stroke-width": 0.1 }), shape("trophy", [0, 0], 0.55, `var(--on-${side})`)];
const centre = () => [disc([0, 0], 0.95, { fill: "#c9defc" }), shirt("home", [0, 0], 0.6)];
const along = (line) => [line, football([-0.62, 0.62], 0.42), disc([0.68, -0.68], 0.35, { fill: WHITE })];
const thick = () => along(stroke("M-.6.6L.6-.6", DRIBBLE, 0.3));
const dotted = () => along([[WHITE, 0.3], [PASS, 0.2]].map(([paint, width]) => stroke("M-.6.6L.6-.6", paint, width, { "stroke-dasharray": "0 0.34" })));
const keeperOff = () => withMark(keeper(), no());
const smallKeeper = (flipped) => small([0, 0], 0.85, keeper(flipped));

const LESSONS = {
  aim: () => [ball(), scored(), trophy()],
  toss: () => [toss(), leadsTo(), twoPlayers()],
  mark_toss: () => [toss(), leadsTo(), withMark(shirt("home"), star())],
  clock: () => [timeChip(), leadsTo(), sign("+1")],
  guess: () => [fan(), withMark(twoCards(), sign("?", "var(--warn)"))],
  discard: () => [cardFace("pass"), leadsTo(), withMark(cardBack(), no())],
  no_hands: () => [robot(), leadsTo(), thick()],
  dribble: () => [cardFace("dribble"), leadsTo(), thick()],
  pass: () => [cardFace("pass"), leadsTo(), dotted()],
  super_card: () => [cardFace("super_dribble"), thick(), thick()],
  bonus: () => [superShotCard(), keeperOff(), withMark(keeper(), yes())],
  mark_bonus: () => [star(), leadsTo(), superShotCard()],
  shot: () => [withMark(cardBack(), sign("?", "var(--warn)")), leadsTo(), shotAtGoal()],
  long_shot: () => [zoneMark("left", [0, 0], 0.8), withMark(zoneMark("centre"), no()), zoneMark("right", [0, 0], 0.8)],
  super_shot: () => [superShotCard(), leadsTo(), keeperOff()],
  shootout: () => [sign("="), swap(), shotAtGoal()],
  after_shot: () => [shotAtGoal(), swap(), withMark(centre(), ball())],
  forgot_clock: () => [withMark(timeChip(), sign("1")), leadsTo(), withMark(ball(), sign("2"))],
  together: () => [withMark(twoCards(), yes()), withMark(twoCards(cardFace("pass")), no())],
  same_kind: () => [twoCards(cardFace("pass"), cardFace("pass")), leadsTo(), swap()],
  different_kinds: () => [twoCards(cardFace("dribble"), cardFace("pass")), leadsTo(), withMark(ball(), yes())],
  feint: () => [cardFace("feint"), smallKeeper(true), keeperOff()],
  refill: () => [cardFace("pass"), leadsTo(), fan()],
  goal: () => [scored(), leadsTo(), withMark(scoreChip("home"), sign("+1"))],
  save: () => [saved(), withMark(keeper(), yes())],
  added_time: () => [withMark(timeChip(), sign("+")), leadsTo(), shotAtGoal()],
  half_time: () => [withMark(timeChip(), sign("0")), fan(), swap()],
};

export const lesson = (code) => LESSONS[code]();

const PLACINGS = {
  time: timeChip,
  score_home: () => scoreChip("home"),
  score_away: () => scoreChip("away"),
  ball,
  keepers: () => [small([0.4, -0.25], 0.7, [cardBack(), disc([0, 0], 0.5, { fill: INK })], 10), small([-0.35, 0.35], 0.65, keeper())],
  hands: fan,
  hand: fan,
};

export const placing = (code) => PLACINGS[code]();

const level = (stars) => [small([0, -0.3], 0.72, robot()), Array.from({ length: stars }, (_unused, n) => shape("star", [0.7 * (n - (stars - 1) / 2), 0.75], 0.36, WHITE))];

const EMBLEMS = {
  guide: () => [twoPlayers(), speechBubble()],
  guide_alone: () => [shirt("home", [-0.5, 0.3], 0.6), small([0.55, 0.35], 0.5, robot()), speechBubble()],
  easy: () => level(1),
  normal: () => level(2),
  hard: () => level(3),
};

export const emblem = (name) => EMBLEMS[name]();
