import { el } from "../common/dom.js";
import { _ } from "../common/words.js";
import { picture, shirt } from "./shapes.js";

export const SIDES = ["home", "away"];

export const other = (side) => (side === "home" ? "away" : "home");

export const teamName = (teams, side) => teams[side].name || (side === "home" ? _("Blue team") : _("Yellow team"));

export const teamBadge = (teams, side) =>
  SIDES.includes(side) && el("span", { class: `badge ${side}` }, picture(shirt(side)), el("span", {}, teamName(teams, side)));
