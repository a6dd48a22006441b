// Teaching a Billon board: its pitch, holes, marks and die.

import { el, icon } from "/static/common/dom.js";
import { _ } from "/static/common/words.js";
import { accepted, alike, between, controlsFor, distance, median, nearest, remove } from "../parts.js";
import { frame } from "../stage.js";

const HOLE_MM = [10, 150];
const SIDES = ["home", "away"];
const COLOURS = {
  red: _("red"), blue: _("blue"), yellow: _("yellow"), black: _("black"), white: _("white"), orange: _("orange"),
  purple: _("purple"), pink: _("pink"), brown: _("brown"), grey: _("grey"), green: _("green"),
};

const nameOf = (colour) => COLOURS[colour] ?? colour;
const holeColours = (layout) => [...new Set(layout.holes.map((hole) => hole.colour))];

function swatch(colour) {
  const dot = el("span", { class: "swatch" });
  dot.style.background = colour;
  return [dot, nameOf(colour)];
}

export const title = _("Billon");

export const problems = {
  off_pitch: _("A hole, a goal or a mark lies off the pitch. Drag it inside, or go back and widen the pitch."),
  ends_swapped: _("The blue goal must be left of the centre spot, and the yellow goal right of it."),
  holes_overlap: _("Two holes or goals overlap. Move or remove one, or make it smaller."),
};

export function suggest({ flat: { spots, pitch_mm }, draft: { size_mm: [width] } }) {
  const [left, top, right, bottom] = pitch_mm;
  const middle = between([left, top], [right, bottom], 0.5);
  const circle = spots.find((spot) => spot.round && distance(spot.at_mm, middle) < spot.diameter_mm / 2);
  const centre = [...(circle?.at_mm ?? middle)];
  const onPitch = ({ at_mm: [x, y] }) => x > left && x < right && y > top && y < bottom;
  const round = spots.filter((spot) => spot.round && onPitch(spot) && spot !== circle);
  const size = median(alike(round).map((spot) => spot.diameter_mm)) ?? 40;
  const end = (x) => {
    const expected = between([x, centre[1]], centre, size / (right - left) + 0.03);
    const within = (reach) => round.filter((spot) => distance(spot.at_mm, expected) < reach);
    const goal = nearest(within(width / 4).filter((spot) => spot.colour === "green"), expected) ?? nearest(within(size), expected);
    const goal_mm = [...(goal?.at_mm ?? expected)];
    const marks = { six_metre_mm: between(goal_mm, centre, 0.2), penalty_mm: between(goal_mm, centre, 0.4) };
    return { goal_mm, goal_diameter_mm: goal?.diameter_mm ?? size, ...marks };
  };
  const ends = { home: end(left), away: end(right) };
  const holes = alike(round)
    .filter((spot) => SIDES.every((side) => distance(spot.at_mm, ends[side].goal_mm) > size / 2))
    .map(({ colour, at_mm, diameter_mm }) => ({ colour, at_mm: [...at_mm], diameter_mm }));
  return { pitch_mm: [...pitch_mm], centre_mm: centre, die: holeColours({ holes }), ends, holes };
}

/** A box [left, top, right, bottom] with a mark on two of its corners. */
function boxMarks(box, label) {
  const [left, top, right, bottom] = box;
  const corner = (from) => {
    const at = box.slice(from, from + 2);
    const keepOrder = (value, axis) => (from ? Math.max(value, box[axis] + 10) : Math.min(value, box[axis + 2] - 10));
    return { at, label, onMove: () => box.splice(from, 2, ...at.map(keepOrder)) };
  };
  return [frame([[left, top], [right, top], [right, bottom], [left, bottom]]), corner(0), corner(2)];
}

function pitchStep(lesson) {
  return {
    title: _("The pitch"),
    help: _("Drag the frame onto the lines of the pitch."),
    enter: lesson.showFlat,
    marks: () => boxMarks(lesson.layout.pitch_mm, _("Pitch")),
  };
}

function holesStep(lesson) {
  const { holes } = lesson.layout;
  const { amount, button, choices, remover } = controlsFor(lesson);
  const coloursBefore = holeColours(lesson.layout);
  let chosen = null;

  function add(at_mm) {
    const diameter_mm = median(holes.map((hole) => hole.diameter_mm)) ?? 40;
    holes.push((chosen = { colour: chosen?.colour ?? "red", at_mm, diameter_mm }));
  }

  return {
    title: _("The holes"),
    help: _("Tap a hole to change or remove it. Tap the board to add one. The two goals come next."),
    enter: lesson.showFlat,
    marks: () => holes.map((hole) => ({
      at: hole.at_mm, radius: hole.diameter_mm / 2, reach: hole.diameter_mm / 2, label: nameOf(hole.colour), chosen: hole === chosen, onTap: () => (chosen = hole),
    })),
    onTap: add,
    controls: () => [
      chosen && [
        choices(_("Colour"), Object.keys(COLOURS).map((colour) => [colour, swatch(colour)]), chosen.colour, (colour) => (chosen.colour = colour)),
        amount(_("Across, in mm"), chosen.diameter_mm, HOLE_MM, (mm) => (chosen.diameter_mm = mm)),
      ],
      el("div", { class: "row" },
        button([icon("plus"), _("Add")], () => add([...lesson.layout.centre_mm])),
        chosen && remover(() => {
          remove(holes, chosen);
          chosen = null;
        })),
    ],
    leave() {
      const colours = holeColours(lesson.layout);
      const hasHole = (colour) => colour === "green" || colours.includes(colour);
      const isNew = (colour) => !coloursBefore.includes(colour);
      lesson.layout.die = [...new Set([...lesson.layout.die.filter(hasHole), ...colours.filter(isNew)])];
      lesson.layout.pips = lesson.layout.pips?.map((colour) => (lesson.layout.die.includes(colour) ? colour : colours[0]));
      return holes.length > 0 || lesson.complain(_("Add at least one hole."));
    },
  };
}

function marksStep(lesson) {
  const { ends, centre_mm } = lesson.layout;
  const resize = (mm) => SIDES.forEach((side) => (ends[side].goal_diameter_mm = mm));
  return {
    title: _("Goals and marks"),
    help: _("Drag each mark to its place. Play restarts from the six-metre mark, and penalties are taken from the spot."),
    enter: lesson.showFlat,
    marks: () => [
      { at: centre_mm, label: _("Centre spot") },
      SIDES.map((side) => [
        { at: ends[side].goal_mm, side, radius: ends[side].goal_diameter_mm / 2, label: _("Goal") },
        { at: ends[side].six_metre_mm, side, label: _("6 m") },
        { at: ends[side].penalty_mm, side, label: _("Penalty spot") },
      ]),
    ],
    controls: () => controlsFor(lesson).amount(_("Goals across, in mm"), ends.home.goal_diameter_mm, HOLE_MM, resize),
    leave: () => accepted(lesson),
  };
}

function dieStep(lesson) {
  const { layout } = lesson;
  const { choices, tick } = controlsFor(lesson);
  const usePips = (pips) => (layout.pips = pips ? [0, 1, 2, 3, 4, 5].map((n) => layout.die[n % layout.die.length]) : undefined);

  function allow(colour, on) {
    if (on) layout.die.push(colour);
    else if (layout.die.length > 1) layout.die = layout.die.filter((face) => face !== colour);
    usePips(layout.pips);
  }

  const pip = (colour, n) =>
    el("label", { class: "amount" }, "⚀⚁⚂⚃⚄⚅"[n] + ` ${n + 1}`, el("select", { onchange: ({ target }) => (layout.pips[n] = target.value) },
      layout.die.map((face) => el("option", { value: face, selected: face === colour }, nameOf(face)))));

  return {
    title: _("The die"),
    help: _("Which colours can be rolled? For an ordinary die, choose Dots and give each number its colour."),
    enter: lesson.showFlat,
    controls: () => [
      [...new Set([...holeColours(layout), "green"])].map((colour) =>
        tick(swatch(colour), layout.die.includes(colour), (on) => allow(colour, on))),
      choices(_("Our die has"), [[false, _("Colours")], [true, _("Dots")]], Boolean(layout.pips), usePips),
      layout.pips?.map(pip),
    ],
    leave: () => accepted(lesson),
  };
}

export const steps = [pitchStep, holesStep, marksStep, dieStep];

export const piecesHelp = _("Put the puck on the board, take a picture, and tap it. A die with colours needs a picture of each face; one with dots needs none.");

export const pieces = (layout) => [
  { kind: "puck", label: _("Puck"), shape: { diameter_mm: 22, height_mm: 5 }, optional: true, learntInPlay: true },
  ...(layout.pips ? [] : [...new Set(layout.die)]).map((colour) => ({
    kind: `die:${colour}`,
    label: _("Die: %(colour)s", { colour: nameOf(colour) }),
    shape: { size_mm: [18, 18], height_mm: 18 },
  })),
];
