// Reloads the cup's page when the match on the table has changed in a way that the page would show.

import { follow } from "../common/api.js";
import { $ } from "../common/dom.js";

const shown = JSON.parse($("#cup").dataset.shown);
const gist = ({ match, can_undo, state }) => JSON.stringify([match, can_undo, state.winner, state.winner && [state.score, state.shootout]], ["home", "away"]);

// Starting a match from here changes the table too, and a reload would cancel the way to the scoreboard.
let leaving = false;
document.addEventListener("formdata", () => (leaving = true));
addEventListener("pageshow", () => (leaving = false));

follow("/api/events", (live) => {
  if (!leaving && gist(live) !== gist(shown)) location.reload();
  for (const field of document.querySelectorAll("[name=version]")) field.value = live.version;
});
