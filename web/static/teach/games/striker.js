// Teaching a Card Striker board: its squares, lines, places and deck.

import { el, icon, svg } from "/static/common/dom.js";
import { _ } from "/static/common/words.js";
import { accepted, controlsFor, remove, snap } from "../parts.js";
import { counterpart, linesOf, spaced } from "./striker-guesses.js";

export { suggest } from "./striker-guesses.js";

const SIDES = { home: _("Home"), away: _("Away") };
const ROLES = { centre: _("Centre square"), shoot: _("Shoot"), long_shot: _("Long shot"), super_point: _("Super point") };
const SIGNS = { centre: "●", shoot: "■", long_shot: "▲", super_point: "★" }; // The names are wider than the squares.
const ZONES = { left: _("Left"), centre: _("Centre"), right: _("Right") };
const LONG_ZONES = { long_left: _("Long, left"), long_right: _("Long, right") };
const CARDS = {
  dribble: _("Dribble"), super_dribble: _("Super dribble"), pass: _("Pass"), super_pass: _("Super pass"), feint: _("Feint"),
};
const CARD = { size_mm: [56, 80], height_mm: 0.4 };
const CHIP = { diameter_mm: 24, height_mm: 2 };

export const title = _("Card Striker");

export const problems = {
  squares_overlap: _("Two squares overlap. Move or remove one, or make them smaller."),
  one_centre: _("Each side needs exactly one centre square. It can be the same one."),
  no_shot: _("Each side needs a square to shoot from."),
  too_short: _("Tap the board to add its squares."),
  thin_deck: _("A player needs at least two kinds of card."),
  not_whole: _("Cards and squares are counted in whole numbers."),
};

function squareMark(layout, square, more) {
  const sides = Object.keys(SIDES).filter((side) => square[side]);
  const roles = [...new Set(sides.map((side) => square[side]))];
  const label = `${_("Square %(id)s", { id: square.id })} ${roles.map((role) => ROLES[role]).join(", ")}`.trim();
  const text = roles.map((role) => SIGNS[role]).join("");
  return { at: square.at_mm, radius: layout.square_diameter_mm / 2, label, text, side: sides.length === 1 && sides[0], ...more };
}

function squaresStep(lesson) {
  const { layout } = lesson;
  const { amount, button, choices, remover, tick } = controlsFor(lesson);
  const added = [];
  let chosen = null;
  let mirrored = true;

  function give(side, role) {
    const other = side === "home" ? "away" : "home";
    const twin = mirrored && counterpart(layout.squares, chosen, lesson.flat.spots);
    for (const [square, owner] of [[chosen, side], [twin, other]]) {
      if (!square) continue;
      for (const rival of layout.squares) if (role === "centre" && rival[owner] === role) delete rival[owner];
      square[owner] = role;
    }
  }

  /** Looks for the lines of the squares that were added by hand. */
  async function leave() {
    if (!(await accepted(lesson))) return false;
    const found = added.length ? await linesOf(lesson, layout.squares, layout.square_diameter_mm) : {};
    for (const [kind, lines] of Object.entries(found ?? {})) layout[kind].push(...lines.filter((line) => line.some((id) => added.includes(id))));
    return Boolean(found);
  }

  function add(at_mm) {
    let n = 1;
    while (layout.squares.some(({ id }) => id === `s${n}`)) n += 1;
    layout.squares.push((chosen = { id: `s${n}`, at_mm }));
    added.push(chosen.id);
  }

  function drop() {
    remove(layout.squares, chosen);
    for (const kind of ["dribble_lines", "pass_lines"]) layout[kind] = layout[kind].filter((line) => !line.includes(chosen.id));
    chosen = null;
  }

  const signed = ([role, name]) => [role, [el("span", { "aria-hidden": true }, SIGNS[role]), el("span", {}, name)]];
  const roles = (side, legend) =>
    choices(legend, [[undefined, _("Plain")], ...Object.entries(ROLES).map(signed)], chosen[side], (role) => give(side, role));

  return {
    title: _("The squares"),
    help: _("The signs are guesses: ● centre, ■ shoot, ▲ long shot, ★ super point. Tap a square to change it, or the board to add one."),
    enter: lesson.showFlat,
    marks: () => layout.squares.map((square) => squareMark(layout, square, { reach: layout.square_diameter_mm / 2, chosen: square === chosen, onTap: () => (chosen = square) })),
    onTap: add,
    controls: () => [
      chosen && [roles("home", _("For home, attacking to the right")), roles("away", _("For away, attacking to the left"))],
      chosen && tick(_("The same in the other half"), mirrored, (on) => (mirrored = on)),
      el("div", { class: "row" },
        button([icon("plus"), _("Add")], () => add(lesson.draft.size_mm.map((side) => side / 2))),
        chosen && remover(drop)),
      amount(_("Across, in mm"), layout.square_diameter_mm, [10, 100], (mm) => (layout.square_diameter_mm = mm)),
    ],
    leave,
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
    help: _("Check the lines that were found. Tap square after square to draw more, or to rub one out."),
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
    title: _("Goals and time track"),
    help: _("Drag any mark that is out of place. Left and right are the shooter's. The time track follows its two ends."),
    enter: lesson.showFlat,
    marks: () => [
      layout.time_track_mm.map(space),
      Object.keys(SIDES).map((side) => [
        Object.entries({ ...ZONES, ...(hasLongShots && LONG_ZONES) }).map(([zone, label]) => mark(layout.goals_mm[side][zone], label, { side })),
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

export const piecesHelp = _("Lay the chips and one of each card apart on the board, cards upright. Take a picture, and tap each piece as it is named.");

const eachSides = (piece) => ({ ...piece, sides: Object.values(SIDES).map((side) => `${piece.label} (${side})`) });

export const pieces = ({ deck }) => [
  { kind: "ball", label: _("Ball"), shape: CHIP },
  { kind: "time", label: _("Time chip"), shape: CHIP },
  eachSides({ kind: "keeper", label: _("Keeper"), shape: CHIP }),
  ...Object.keys(CARDS).filter((card) => deck[card]).map((card) => eachSides({ kind: `card:${card}`, label: CARDS[card], shape: CARD })),
  ...Object.entries(ZONES).map(([zone, aim]) => ({ kind: `card:${zone}`, label: _("Shot: %(aim)s", { aim }), shape: CARD })),
  { kind: "card:back", label: _("Back of a card"), shape: CARD },
];
