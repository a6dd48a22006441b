// The teacher's page.

import { follow } from "../common/api.js";
import { $, el, fill, icon } from "../common/dom.js";
import { _ } from "../common/words.js";
import { STATUSES, badge, tableCards } from "./cards.js";
import { countdown, order, showNotices } from "./live.js";

const all = $("#all"); // Only a screen that has given the PIN has it.
const showCards = tableCards($("#cards"), all && controls);
const showCountdown = countdown($("#countdown"));

function controls(name) {
  const button = (verb, picture, label) =>
    el("button", { class: "button", title: label, "aria-label": `${label}: ${name}`, onclick: () => order(verb, name) }, icon(picture));
  const start = button("start", "play", _("Start"));
  const pause = button("pause", "pause", _("Pause"));
  const mute = button("mute", "sound", _("Mute"));
  const unmute = button("unmute", "mute", _("Sound on"));
  const finish = button("finish", "flag", _("Finish"));
  const open = el("a", { class: "button", title: _("Scoreboard"), "aria-label": `${_("Scoreboard")}: ${name}` }, icon("screen"));

  function update(table) {
    const focused = [start, pause, mute, unmute].indexOf(document.activeElement);
    start.hidden = !(pause.hidden = !table.running);
    mute.hidden = !(unmute.hidden = !table.muted);
    start.disabled = mute.disabled = unmute.disabled = table.status === "offline";
    mute.disabled ||= table.status === "no_device";
    finish.disabled = !["playing", "paused", "question"].includes(table.status);
    open.hidden = !table.address;
    open.href = table.address ?? "";
    if (focused >= 0) (focused < 2 ? [start, pause] : [mute, unmute]).find((each) => !each.hidden).focus();
  }
  return { node: el("footer", {}, start, pause, mute, unmute, finish, open), update };
}

follow("/api/events", ({ tables, left_s, notices }) => {
  showCards(tables);
  showCountdown(left_s);
  $("#room").hidden = !($("#empty").hidden = tables.length > 0);
  const counts = Object.keys(STATUSES).map((status) => [status, tables.filter((t) => t.status === status).length]);
  fill($("#summary"), counts.map(([status, count]) => (count ? badge(status, count) : null)));
  showNotices(notices);
  if (all) {
    const reachable = tables.filter((table) => !["offline", "no_device"].includes(table.status));
    const silent = reachable.length > 0 && reachable.every((table) => table.muted);
    $("[data-do=mute]").hidden = !($("[data-do=unmute]").hidden = !silent);
  }
});
