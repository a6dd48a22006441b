// A drill on the screen: its result against the player's best. `state.drill` is the same in any game.

import { _ } from "../common/words.js";

export const bestText = (best) => _("Best: %(n)s", { n: best });

/** `best` is that of the player's other runs, or null. */
export function verdict({ result, fewer_is_better }, best) {
  const isRecord = best == null ? result > 0 : fewer_is_better ? result < best : result > best;
  if (isRecord) return { isRecord, text: _("A new personal best: %(n)s!", { n: result }) };
  return { isRecord, text: _("Your result: %(n)s. Have another go!", { n: result }) };
}
