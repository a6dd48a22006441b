// Teaching a Card Striker board: its squares, lines, places and deck.

import { el, icon, svg } from "/static/common/dom.js";
import { _ } from "/static/common/words.js";
import { accepted, alike, between, controlsFor, distance, median, nearest, remove, snap } from "../parts.js";

const SIDES = { home: _("Home"), away: _("Away") };
const ROLES = { centre: _("Kick-off"), shoot: _("Shoot"), long_shot: _("Long shot"), super_point: _("Super point") };
const SIGNS = { centre: "●", shoot: "■", long_shot: "▲", super_point: "★" }; // The names are wider than the squares.
const ZONES = { left: _("Left"), centre: _("Centre"), right: _("Right") };
const LONG_ZONES = { long_left: _("Long, left"), long_right: _("Long, right") };
const CARDS = {
  dribble: _("Dribble"), super_dribble: _("Super dribble"), pass: _("Pass"), super_pass: _("Super pass"), feint: _("Feint"),
};
const CARD = { size_mm: [56, 80], height_mm: 0.4 };
const CHIP = { diameter_mm: 24, height_mm: 2 };

const spaced = (from, to, turns) => Array.from({ length: turns + 1 }, (_space, n) => between(from, to, n / turns));

/** The long rows of spots of one size. The likeliest to be the time track, from 0 to 12, comes first. */
function findTracks(spots) {
  const rowOf = (one) => alike(spots.filter((spot) => Math.abs(spot.at_mm[1] - one.at_mm[1]) < 4));
  const unlikeness = (row) => Math.abs(row.length - 13);
  return spots.map(rowOf).filter((row) => row.length > 8).sort((a, b) => unlikeness(a) - unlikeness(b));
}

export const title = _("Card Striker");

export function suggest({ spots }, [width, height]) {
  const tracks = findTracks(spots);
  const track = tracks[0] ?? [];
  const rest = spots.filter((spot) => !tracks.flat().includes(spot));
  const found = alike(rest.some((spot) => spot.round) ? rest.filter((spot) => spot.round) : rest);
  const middleY = median(found.map((spot) => spot.at_mm[1])) ?? height / 2;
  const spotNear = (at, within) => {
    const spot = nearest(rest.filter((other) => !found.includes(other)), at);
    return spot && distance(spot.at_mm, at) < within ? [...spot.at_mm] : at;
  };
  // `down` is 1 where the attacker's left is the bottom of the picture.
  const goal = (x, down) => {
    const zone = (inwards, along) => spotNear([x + down * inwards * width, middleY + down * along * height], 0.035 * width);
    return { left: zone(0, 0.085), centre: zone(0, 0), right: zone(0, -0.085), long_left: zone(0.04, 0.2), long_right: zone(0.04, -0.2) };
  };
  const time_track_mm = track.length ? track.map((spot) => [...spot.at_mm]) : spaced([0.1 * width, 0.06 * height], [0.9 * width, 0.06 * height], 12);
  return {
    turns: time_track_mm.length - 1,
    square_diameter_mm: Math.round(median(found.map((spot) => spot.diameter_mm)) ?? 30),
    squares: found.map((spot, n) => ({ id: `s${n + 1}`, at_mm: [...spot.at_mm] })),
    dribble_lines: [],
    pass_lines: [],
    deck: { dribble: 2, super_dribble: 1, pass: 2, super_pass: 1, feint: 2 },
    steps: { dribble: 1, super_dribble: 2, pass: 1, super_pass: 2 },
    time_track_mm,
    card_slots_mm: { home: spotNear([0.38 * width, 0.87 * height], 30), away: spotNear([0.62 * width, 0.87 * height], 30) },
    goals_mm: { home: goal(0.04 * width, 1), away: goal(0.96 * width, -1) },
  };
}

function squareMark(layout, square, more) {
  const sides = Object.keys(SIDES).filter((side) => square[side]);
  const roles = [...new Set(sides.map((side) => square[side]))];
  const label = `${_("Square %(id)s", { id: square.id })} ${roles.map((role) => ROLES[role]).join(", ")}`.trim();
  const text = roles.map((role) => SIGNS[role]).join("");
  return { at: square.at_mm, radius: layout.square_diameter_mm / 2, label, text, side: sides.length === 1 && sides[0], ...more };
}

function squaresStep(lesson) {
  const { layout } = lesson;
  const { amount, button, choices, remover } = controlsFor(lesson);
  let chosen = null;

  function add(at_mm) {
    let n = 1;
    while (layout.squares.some(({ id }) => id === `s${n}`)) n += 1;
    layout.squares.push((chosen = { id: `s${n}`, at_mm }));
  }

  function drop() {
    remove(layout.squares, chosen);
    for (const kind of ["dribble_lines", "pass_lines"]) layout[kind] = layout[kind].filter((line) => !line.includes(chosen.id));
    chosen = null;
  }

  const signed = ([role, name]) => [role, [el("span", { "aria-hidden": true }, SIGNS[role]), el("span", {}, name)]];
  const roles = (side, legend) =>
    choices(legend, [[undefined, _("Plain")], ...Object.entries(ROLES).map(signed)], chosen[side], (role) => (chosen[side] = role));

  return {
    title: _("The squares"),
    help: _("Tap each special square and say what it is. Tap the board to add a square that is missing."),
    enter: lesson.showFlat,
    marks: () => layout.squares.map((square) => squareMark(layout, square, { chosen: square === chosen, onTap: () => (chosen = square) })),
    onTap: add,
    controls: () => [
      chosen && [roles("home", _("For home, attacking to the right")), roles("away", _("For away, attacking to the left"))],
      el("div", { class: "row" },
        button([icon("plus"), _("Add")], () => add(lesson.draft.size_mm.map((side) => side / 2))),
        chosen && remover(drop)),
      amount(_("Across, in mm"), layout.square_diameter_mm, [10, 100], (mm) => (layout.square_diameter_mm = mm)),
    ],
    leave: () => accepted(lesson),
  };
}

function linesStep(lesson) {
  const { layout } = lesson;
  const { button, choices } = controlsFor(lesson);
  const place = (id) => layout.squares.find((square) => square.id === id).at_mm;
  let kind = "dribble_lines";
  let from = null;

  function join(id) {
    const drawn = layout[kind].find((line) => line.includes(from) && line.includes(id));
    if (from && from !== id && drawn) remove(layout[kind], drawn);
    else if (from && from !== id) layout[kind].push([from, id]);
    from = from === id ? null : id;
  }

  const line = (name) => (ends) => {
    const [[x1, y1], [x2, y2]] = ends.map(place);
    return svg("line", { class: name, x1, y1, x2, y2 });
  };

  return {
    title: _("The lines"),
    help: _("Tap square after square to join them. Go over a line again to rub it out."),
    enter: lesson.showFlat,
    marks: () => [
      layout.dribble_lines.map(line("line")),
      layout.pass_lines.map(line("line dotted")),
      layout.squares.map((square) => squareMark(layout, square, { fixed: true, chosen: square.id === from, onTap: () => join(square.id) })),
    ],
    onTap: () => (from = null),
    controls: () => [
      choices(_("Draw"), [["dribble_lines", _("Thick: dribble")], ["pass_lines", _("Dotted: pass")]], kind, (chosen) => ([kind, from] = [chosen, null])),
      button(_("Start from another square"), () => (from = null), { disabled: !from }),
    ],
    leave() {
      const joined = [...layout.dribble_lines, ...layout.pass_lines].flat();
      from = layout.squares.find(({ id }) => !joined.includes(id))?.id;
      lesson.redraw();
      return !from || lesson.complain(_("No line leads to the marked square yet."));
    },
  };
}

function placesStep(lesson) {
  const { layout } = lesson;
  const hasLongShots = layout.squares.some((square) => square.home === "long_shot" || square.away === "long_shot");
  const respace = (turns) => {
    const track = layout.time_track_mm;
    track.splice(1, Infinity, ...spaced(track[0], track.at(-1), (layout.turns = turns)).slice(1, -1), track.at(-1));
  };
  const mark = (at, label, more) => at && { at, label, radius: CHIP.diameter_mm / 2, onDrop: () => snap(lesson, at), ...more };
  const space = (at, n) => {
    const isEnd = n === 0 || n === layout.time_track_mm.length - 1;
    return mark(at, _("Time %(n)s", { n }), { text: n, onMove: () => isEnd && respace(layout.turns) });
  };
  return {
    title: _("Goals, track and cards"),
    help: _("Drag each mark to its place. Left and right are the shooter's. Move the two ends of the time track first."),
    enter: lesson.showFlat,
    marks: () => [
      layout.time_track_mm.map(space),
      Object.keys(SIDES).map((side) => [
        Object.entries({ ...ZONES, ...(hasLongShots && LONG_ZONES) }).map(([zone, label]) => mark(layout.goals_mm[side][zone], label, { side })),
        mark(layout.card_slots_mm[side], SIDES[side], { side, size: CARD.size_mm }),
      ]),
    ],
    controls: () => controlsFor(lesson).amount(_("Turns in a half"), layout.turns, [2, 60], (turns) => respace(Math.round(turns))),
    leave: () => accepted(lesson),
  };
}

function deckStep(lesson) {
  const { deck, steps: reach } = lesson.layout;
  const { amount } = controlsFor(lesson);
  const counts = (values, cards, range) => cards.map((card) => amount(CARDS[card], values[card] ?? 0, range, (n) => (values[card] = n)));
  return {
    title: _("The cards"),
    help: _("How many of each card does one player hold?"),
    enter: lesson.showFlat,
    controls: () => [
      counts(deck, Object.keys(CARDS), [0, 20]),
      el("details", {}, el("summary", {}, _("Squares that each card moves")), counts(reach, Object.keys(CARDS).slice(0, -1), [1, 10])),
    ],
    leave: () => accepted(lesson),
  };
}

export const steps = [squaresStep, linesStep, placesStep, deckStep];

export const piecesHelp = _("Lay chips and cards apart on the board, cards upright. Take a picture and tap them. If the two sides' cards or keepers differ, tap both.");

export const pieces = ({ deck }) => [
  { kind: "ball", label: _("Ball"), shape: CHIP },
  { kind: "time", label: _("Time chip"), shape: CHIP },
  { kind: "keeper", label: _("Keeper"), shape: CHIP },
  ...Object.keys(CARDS).filter((card) => deck[card]).map((card) => ({ kind: `card:${card}`, label: CARDS[card], shape: CARD })),
  ...Object.entries(ZONES).map(([zone, aim]) => ({ kind: `card:${zone}`, label: _("Shot: %(aim)s", { aim }), shape: CARD })),
  { kind: "card:back", label: _("Back of a card"), shape: CARD },
];
