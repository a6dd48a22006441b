// The referee's calls, in a word or two.

import { _ } from "../common/words.js";
import { SIDES, teamName } from "./sides.js";

const WORDS = {
  kick_off: _("Kick-off"),
  success: _("Well played!"),
  flick_spent: _("Keep going"),
  turnover: _("Ball won"),
  out: _("Out"),
  goal: _("Goal!"),
  no_goal: _("No goal"),
  miss: _("Missed"),
  save: _("Saved!"),
  foul: _("Foul"),
  late: _("Late card"),
  feint: _("Feint"),
  bonus: _("Super point"),
  refill: _("Cards back"),
  reminder: _("Reminder"),
  added_time: _("Added time"),
  half_time: _("Half-time"),
  shootout: _("Shoot-out"),
  golden_goal: _("Golden goal"),
  full_time: _("Full time"),
  corrected: _("Corrected"),
  undo: _("Taken back"),
  refused: _("Not allowed"),
};

export const wordFor = (call) => WORDS[call.call] ?? call.call;

/** A call that only follows from the one before, such as the turnover after a foul, adds nothing to read. */
export const distinct = (calls) => calls.filter((call, n) => call.rule !== calls[n - 1]?.rule);

export const reasonFor = (call) => (call.call === "kick_off" ? null : call.why);

export const spoken = (call, teams) => `${wordFor(call)} ${SIDES.includes(call.side) ? teamName(teams, call.side) : ""}`;
