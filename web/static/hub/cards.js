// One card for each table, for the teacher's page and the projector.

import { el, fill, icon, minutesAndSeconds } from "../common/dom.js";
import { _ } from "../common/words.js";

/** Label, tone and icon, the most urgent first. */
export const STATUSES = {
  question: [_("Stuck on a question"), "warn", "question"],
  offline: [_("Offline"), "bad", "warning"],
  no_tablet: [_("No tablet"), "bad", "qr"],
  playing: [_("Playing"), "good", "ball"],
  paused: [_("On pause"), "", "pause"],
  ready: [_("Ready"), "", "whistle"],
  finished: [_("Finished"), "", "flag"],
  no_device: [_("No device"), "", "edit"],
};

export function badge(status, count) {
  const [label, tone, picture] = STATUSES[status];
  return el("span", { class: `badge ${tone}` }, icon(picture), label, count && el("b", {}, count));
}

/**
 * Gives a function that shows a list of tables in `place`. A card is redrawn only when it changes, and
 * `footer(name)`, if given, makes its lasting controls as {node, update(table)}: a goal never spoils a tap.
 */
export function tableCards(place, footer) {
  const cards = new Map();

  function make(name) {
    const card = { body: el("div"), clock: el("span", { class: "clock" }), controls: footer?.(name) };
    card.node = el("article", { "data-table": name }, card.body, card.controls?.node);
    cards.set(name, card);
    return card;
  }

  function tick() {
    for (const { clock, table, heardAt } of cards.values()) {
      const seconds = table.clock_s + (table.running ? (performance.now() - heardAt) / 1000 : 0);
      const over = table.limit_s && seconds >= table.limit_s;
      const text = over ? _("Time is up!") : seconds ? minutesAndSeconds(seconds) : "";
      if (clock.textContent !== text) clock.textContent = text;
    }
  }
  setInterval(tick, 250);

  return (tables) => {
    const nodes = tables.map((table) => {
      const card = cards.get(table.name) ?? make(table.name);
      const look = JSON.stringify({ ...table, clock_s: 0 });
      if (look !== card.look) {
        card.node.className = `table ${table.status}`;
        fill(card.body, face(table, card.clock));
        card.controls?.update(table);
      }
      return Object.assign(card, { look, table, heardAt: performance.now() }).node;
    });
    for (const [name, card] of cards) if (!nodes.includes(card.node)) cards.delete(name);
    if (nodes.length !== place.children.length || nodes.some((node, n) => node !== place.children[n])) {
      fill(place, nodes);
    }
    tick();
  };
}

/** A team's pupils, with furigana. Only a projector that has given the PIN is told them. */
export function lineUp(pupils) {
  const spelt = ({ name, reading }) => el("span", {}, reading ? el("ruby", {}, name, el("rt", {}, reading)) : name);
  return pupils?.length ? el("p", { class: "line-up" }, pupils.map(spelt)) : null;
}

function face(table, clock) {
  const usual = { home: _("Blue team"), away: _("Yellow team") };
  const shootout = table.shootout?.home || table.shootout?.away;
  const side = (name) => [
    el(
      "p",
      { class: `side ${name}` },
      el("span", {}, table.teams[name] || usual[name]),
      table.winner === name && icon("trophy"),
      shootout ? el("small", {}, `(${table.shootout[name]})`) : null,
      table.score && el("b", {}, table.score[name]),
    ),
    lineUp(table.pupils?.[name]),
  ];
  return [
    el("header", {}, el("h2", {}, table.name), clock),
    table.teams && [side("home"), side("away")],
    el("p", { class: "row" }, badge(table.held && table.status === "ready" ? "paused" : table.status), table.friendly && el("span", { class: "badge" }, _("Friendly")), camera(table)),
    table.problem && el("p", { class: "problem" }, icon("warning"), table.problem),
  ];
}

function camera(table) {
  if (!table.camera || table.status === "offline" || table.camera === "watching" || (table.address && table.camera === "none")) return null;
  const label = table.camera === "none" ? _("No camera") : _("Camera trouble");
  return el("span", { class: `badge camera ${table.camera === "none" ? "" : "warn"}` }, icon("camera"), label);
}
