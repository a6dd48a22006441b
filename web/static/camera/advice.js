// What Touchline makes of the phone's pictures, in words.

import { $, el, fill, icon } from "../common/dom.js";
import { _ } from "../common/words.js";

const ICONS = { good: "check", warn: "warning", bad: "warning" };
let shown;

/** Shows [tone, text] lines. Unchanged ones are left alone, or a screen reader would repeat them. */
export function say(lines) {
  if (shown === (shown = JSON.stringify(lines))) return;
  fill($("#advice"), lines.map(([tone, text]) => el("p", { class: `notice ${tone}` }, icon(ICONS[tone] ?? "camera"), text)));
}

/** The lines for the `sight` in a status. */
export function linesOn({ board, outline_px, advice, warning }) {
  return [
    ...advice.slice(0, 2).map((text) => ["warn", text]),
    !advice.length && ["good", _("The camera sees the whole board.")],
    !outline_px && ["", _("Touchline is looking for: %(board)s. For another board, start a new match.", { board })],
    warning && ["warn", warning],
  ].filter(Boolean);
}
