// A first guess at a Card Striker layout, from the spots and lines that the box found on the board.

import { alike, between, distance, median, nearest } from "../parts.js";

const TURNS = 12;
const SAME_SIZE = 0.08; // The logarithm of the ratio of two diameters.
const ZONES_APART_MM = 28; // Room for a keeper on each.
const LEAST_FRAME_MM = 48; // A box this large is a place for a card.

export const spaced = (from, to, turns) => Array.from({ length: turns + 1 }, (_space, n) => between(from, to, n / turns));

const xOf = (thing) => thing.at_mm[0];
const middleOf = (things) => [0, 1].map((axis) => {
  const values = things.map((thing) => thing.at_mm[axis]);
  return (Math.min(...values) + Math.max(...values)) / 2;
});
const colourOf = (square, spots) => nearest(spots, square.at_mm)?.colour;

async function findLines(lesson, discs) {
  const { photo, size_mm } = lesson.draft;
  return (await lesson.ask("lines", { photo, size_mm, discs }))?.lines;
}

/** Resolves to a layout's two lists of lines, as the board shows them between these squares. */
export async function linesOf(lesson, squares, diameter_mm) {
  const lines = await findLines(lesson, squares.map(({ at_mm }) => [at_mm, diameter_mm]));
  const ids = (dotted) => lines.filter((line) => line.dotted === dotted).map(({ ends }) => ends.map((n) => squares[n].id));
  return lines && { dribble_lines: ids(false), pass_lines: ids(true) };
}

/** The spots of the largest network of solid lines, and those of their size that any line joins to it. */
function joinedSpots(spots, lines) {
  function network(seeds, usable) {
    const reached = new Set(seeds);
    for (const n of reached) for (const { ends } of usable) if (ends.includes(n)) ends.forEach((end) => reached.add(end));
    return [...reached];
  }
  const solid = lines.filter((line) => !line.dotted);
  const [core = []] = spots.map((_spot, n) => network([n], solid)).sort((a, b) => b.length - a.length);
  if (core.length < 3) return [];
  const size = median(core.map((n) => spots[n].diameter_mm));
  // Lettering and edges can pass for a line, and the gap between crossing lines for a smaller square.
  const inTracks = findTracks(spots.filter((_spot, n) => !core.includes(n))).flat();
  const larger = (n) => Math.log(spots[n].diameter_mm / size);
  const fits = (n) => larger(n) > -SAME_SIZE && (core.includes(n) || (larger(n) < SAME_SIZE && !inTracks.includes(spots[n])));
  return network(core.filter(fits), lines.filter(({ ends }) => ends.every(fits))).sort((a, b) => a - b).map((n) => spots[n]);
}

/** The long rows of spots of one size. The likeliest to be the time track comes first. */
function findTracks(spots) {
  const rowOf = (one) => alike(spots.filter((spot) => Math.abs(spot.at_mm[1] - one.at_mm[1]) < 4));
  const unlikeness = (row) => Math.abs(row.length - TURNS - 1);
  return spots.map(rowOf).filter((row) => row.length > 8).sort((a, b) => unlikeness(a) - unlikeness(b));
}

/** A row's places, with those that were missed between two found ones. */
function withoutGaps(row) {
  const pitch = median(row.slice(1).map((spot, n) => xOf(spot) - xOf(row[n])));
  const steps = (from, to) => Math.max(1, Math.round((xOf(to) - xOf(from)) / pitch));
  return [[...row[0].at_mm], ...row.slice(1).flatMap((to, n) => spaced(row[n].at_mm, to.at_mm, steps(row[n], to)).slice(1))];
}

/** The square that is to the other side what this one is to its own: its mirror image, or its image turned round. */
export function counterpart(squares, square, spots) {
  const [x, y] = middleOf(squares);
  const [dx, dy] = [xOf(square) - x, square.at_mm[1] - y];
  const reach = Math.min(...squares.filter((other) => other !== square).map((other) => distance(other.at_mm, square.at_mm))) / 3;
  const images = [[x - dx, y - dy], [x - dx, y + dy]].map((at) => squares.find((other) => distance(other.at_mm, at) < reach)).filter(Boolean);
  return images.find((image) => colourOf(image, spots) === colourOf(square, spots)) ?? images[0];
}

/**
 * Kick-off is in the middle, and the commonest colour is plain. Of the other colours, the one nearest the goals is for
 * shots, the next on the way to goal for long shots, and any more for super points. Each works for the side attacking there.
 */
function guessRoles(squares, spots) {
  const middle = middleOf(squares);
  const [outward, sideways] = [0, 1].map((axis) => (square) => Math.abs(square.at_mm[axis] - middle[axis]));
  const kickOff = nearest(squares.filter((square) => xOf(square) < middle[0] + 10), middle);
  kickOff.home = "centre";
  (counterpart(squares, kickOff, spots) ?? kickOff).away = "centre";
  const rest = squares.filter((square) => !square.home && !square.away);
  const colours = [...new Set(rest.map((square) => colourOf(square, spots)))];
  const inBothHalves = (group) => new Set(group.map((square) => xOf(square) > middle[0])).size === 2;
  const [, ...special] = colours.map((colour) => rest.filter((square) => colourOf(square, spots) === colour)).sort((a, b) => b.length - a.length);
  const [shoot, ...others] = special.filter(inBothHalves).sort((a, b) => median(b.map(outward)) - median(a.map(outward)));
  const [long, ...bonus] = others.sort((a, b) => median(a.map(sideways)) - median(b.map(sideways)));
  const farthest = Math.max(...rest.map(outward));
  const roles = { shoot: shoot ?? rest.filter((square) => outward(square) > 0.85 * farthest), long_shot: long ?? [], super_point: bonus.flat() };
  for (const [role, group] of Object.entries(roles)) for (const square of group) square[xOf(square) > middle[0] ? "home" : "away"] = role;
}

/** Three zones in a column beyond the squares, and a long one past each end. `down` is 1 where the attacker's left is down. */
function guessGoal(spots, edgeX, middleY, down, [width, height]) {
  const beyond = spots.filter((spot) => down * (edgeX - xOf(spot)) > 10 && spot.diameter_mm < LEAST_FRAME_MM);
  const [centre] = beyond.filter((spot) => Math.abs(spot.at_mm[1] - middleY) < ZONES_APART_MM / 2).sort((a, b) => b.diameter_mm - a.diameter_mm);
  const [x, y] = centre?.at_mm ?? [(edgeX + (down > 0 ? 0 : width)) / 2, middleY];
  const column = beyond.filter((spot) => centre && Math.abs(Math.log(spot.diameter_mm / centre.diameter_mm)) < 0.35 && Math.abs(xOf(spot) - x) < 40);
  function outwards(sign) {
    let last = y;
    return [0, 1].map(() => {
      const ahead = column.filter(({ at_mm }) => sign * (at_mm[1] - last) > 15 && sign * (at_mm[1] - last) < 70);
      const at = nearest(ahead, [x, last])?.at_mm ?? [x, Math.min(Math.max(last + sign * ZONES_APART_MM, 0), height)];
      last = at[1];
      return [...at];
    });
  }
  const [[left, long_left], [right, long_right]] = [outwards(down), outwards(-down)];
  return { left, centre: [x, y], right, long_left, long_right };
}

/** Cards are read wherever they land, so these only hint at whose is whose: printed frames, or else the two halves. */
function guessCardPlaces(spots, [width, height]) {
  const frames = spots.filter((spot) => !spot.round && spot.diameter_mm > LEAST_FRAME_MM);
  const pairs = frames.flatMap((a) => frames.filter((b) => xOf(b) > xOf(a) + LEAST_FRAME_MM).map((b) => [[...a.at_mm], [...b.at_mm]]));
  const offCentre = (pair) => distance(between(...pair, 0.5), [width / 2, height / 2]);
  const [home, away] = pairs.sort((a, b) => offCentre(a) - offCentre(b))[0] ?? [0.25, 0.75].map((share) => [share * width, height / 2]);
  return { home, away };
}

export async function suggest(lesson) {
  const { flat: { spots }, draft: { size_mm } } = lesson;
  const [width, height] = size_mm;
  const candidates = spots.slice(0, 200);
  const lines = await findLines(lesson, candidates.map(({ at_mm, diameter_mm }) => [at_mm, diameter_mm]));
  if (!lines) return null;
  const joined = joinedSpots(candidates, lines);
  const tracks = findTracks(spots.filter((spot) => !joined.includes(spot)));
  const found = joined.length ? joined : alike(spots.filter((spot) => !tracks.flat().includes(spot)));
  const rest = spots.filter((spot) => !found.includes(spot) && !tracks.flat().includes(spot));
  const squares = found.map((spot, n) => ({ id: `s${n + 1}`, at_mm: [...spot.at_mm] }));
  const square_diameter_mm = Math.round(median(found.map((spot) => spot.diameter_mm)) ?? 30);
  const isFound = squares.length > 2;
  if (isFound) guessRoles(squares, found);
  const xs = isFound ? squares.map(xOf) : [0.15 * width, 0.85 * width];
  const middleY = isFound ? middleOf(squares)[1] : height / 2;
  const time_track_mm = tracks.length ? withoutGaps(tracks[0]) : spaced([0.1 * width, 0.06 * height], [0.9 * width, 0.06 * height], TURNS);
  const joining = (dotted) => lines.filter((line) => line.dotted === dotted)
    .map(({ ends }) => ends.map((n) => squares[found.indexOf(candidates[n])]?.id)).filter((ids) => ids.every(Boolean));
  return {
    turns: time_track_mm.length - 1,
    square_diameter_mm,
    squares,
    dribble_lines: joining(false),
    pass_lines: joining(true),
    deck: { dribble: 2, super_dribble: 1, pass: 2, super_pass: 1, feint: 2 },
    steps: { dribble: 1, super_dribble: 2, pass: 1, super_pass: 2 },
    time_track_mm,
    card_slots_mm: guessCardPlaces(rest, size_mm),
    goals_mm: { home: guessGoal(rest, Math.min(...xs), middleY, 1, size_mm), away: guessGoal(rest, Math.max(...xs), middleY, -1, size_mm) },
  };
}
