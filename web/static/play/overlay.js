import { $, fill } from "../common/dom.js";
import { spoken } from "./calls.js";
import { followTable } from "./live.js";
import { Score } from "./score.js";

const FLASH_MS = 5000;
const score = new Score($("#score"));
const flash = $("#flash");
let timer, flashedAt;

followTable((live, { view }, news) => {
  score.show(live, view);
  const calls = news.flatMap((item) => item.plays).flatMap((play) => play.calls);
  const goal = calls.findLast(({ call }) => ["goal", "undo", "corrected"].includes(call));
  const standing = JSON.stringify([live.match, live.state.score, live.state.shootout]);
  if (standing !== flashedAt) flash.hidden = true; // The goal has been taken back.
  if (goal?.call !== "goal") return;
  flashedAt = standing;
  Object.assign(fill(flash, spoken(goal, live.setup.teams)), { className: goal.side, hidden: false });
  clearTimeout(timer);
  timer = setTimeout(() => (flash.hidden = true), FLASH_MS);
});
