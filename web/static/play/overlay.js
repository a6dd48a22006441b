import { $, fill } from "../common/dom.js";
import { spoken } from "./calls.js";
import { followTable } from "./live.js";
import { Score } from "./score.js";

const FLASH_MS = 5000;
const score = new Score($("#score"));
const flash = $("#flash");
let timer;

followTable((live, { view }, news) => {
  score.show(live, view);
  const goal = news.flatMap((item) => item.plays).flatMap((play) => play.calls).find(({ call }) => call === "goal");
  if (!goal) return;
  Object.assign(fill(flash, spoken(goal, live.setup.teams)), { className: goal.side, hidden: false });
  clearTimeout(timer);
  timer = setTimeout(() => (flash.hidden = true), FLASH_MS);
});
