// The referee's calls and the periods of a match, in a word or two.

import { _ } from "../common/words.js";
import { SIDES, teamName } from "./sides.js";

const CALLS = {
  kick_off: _("Kick-off"),
  success: _("Well played!"),
  turnover: _("Ball won"),
  out: _("Out"),
  goal: _("Goal!"),
  no_goal: _("No goal"),
  miss: _("Missed"),
  save: _("Saved!"),
  foul: _("Foul"),
  reminder: _("Reminder"),
  added_time: _("Added time"),
  half_time: _("Half-time"),
  shootout: _("Shoot-out"),
  full_time: _("Full time"),
  corrected: _("Corrected"),
  undo: _("Taken back"),
  refused: _("Not allowed"),
};
const PERIODS = {
  first_half: _("1st half"),
  second_half: _("2nd half"),
  shootout: _("Shoot-out"),
  over: _("Full time"),
};

let own = {};

/** Takes the `vocabulary` of the game that is on the screen. */
export function useVocabulary(vocabulary) {
  own = vocabulary;
}

export const wordFor = (call) => own.calls?.[call.call] ?? CALLS[call.call] ?? call.call;

export const periodName = (period) => own.periods?.[period] ?? PERIODS[period];

/** The common call whose sound and colour this one has. */
export const commonName = (call) => own.announcedAs?.[call.call] ?? call.call;

/** Whether somebody did something that the rules do not allow. */
export const isFault = (call) => ["foul", "refused", "no_goal", "reminder"].includes(commonName(call));

/** A call that only follows from the one before, such as the turnover after a foul, adds nothing to read. */
export const distinct = (calls) => calls.filter((call, n) => call.rule !== calls[n - 1]?.rule);

export const reasonFor = (call) => (call.call === "kick_off" ? null : call.why);

export const spoken = (call, teams) => `${wordFor(call)} ${SIDES.includes(call.side) ? teamName(teams, call.side) : ""}`;
