import { el } from "../common/dom.js";
import { _ } from "../common/words.js";
import { picture, shirt } from "./shapes.js";

export const SIDES = ["home", "away"];

export const other = (side) => (side === "home" ? "away" : "home");

export const teamName = (teams, side) => teams[side].name || (side === "home" ? _("Blue team") : _("Yellow team"));

export const teamBadge = (teams, side) =>
  SIDES.includes(side) && el("span", { class: `badge ${side}` }, picture(shirt(side)), el("span", {}, teamName(teams, side)));

/** Whether this screen shows the table from its far side, with home on the right. */
export const isFlipped = () => document.documentElement.classList.contains("flipped");

/** Whose go it is in each team that acts now, given the teams with their players. */
export const playersUp = (teams, goes) =>
  Object.fromEntries(Object.entries(goes).map(([side, go]) => [side, teams[side].players[go % teams[side].players.length]]));
