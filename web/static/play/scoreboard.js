// The scoreboard page.

import { $, el, fill, icon, minutesAndSeconds } from "../common/dom.js";
import { _ } from "../common/words.js";
import { announce } from "./announcer.js";
import { button, whenChanged } from "./buttons.js";
import { distinct, reasonFor, wordFor } from "./calls.js";
import { Controls } from "./controls.js";
import { drawStep, nextStep } from "./instruction.js";
import { followTable } from "./live.js";
import { boardPicture, closeReplay, ringAt, showReplay, zoomOn } from "./replay.js";
import { Score } from "./score.js";
import { teamBadge } from "./sides.js";

const CAMERA_EVERY_MS = 80;
const CAMERA_RETRY_MS = 1000;
/** The box's start, undo and roll buttons give the first three answers. */
const ANSWER_BUTTONS = ["play", "undo", "die"];

const score = new Score($("#score"));
const controls = $("#pad") && new Controls(() => draw([]));
let live, game, pitch;

const replayButton = (id, content, style) => controls && id && button(content, () => showReplay(id, game.board, { asked: true }), style);

const drawPitch = whenChanged(() => {
  pitch = new game.view.Pitch(game.board);
  fill($("#pitch"), pitch.root);
  closeReplay();
});

const drawPieces = whenChanged((_match, state, hint) => {
  pitch.show(state);
  pitch.showGhost(hint);
});

const drawNext = whenChanged(() => drawStep($("#next"), nextStep(live), game.view));

const drawWarnings = whenChanged((trouble, warning) =>
  fill($("#warnings"), [[trouble, "camera"], [warning, "warning"]].map(([message, symbol]) =>
    message && el("p", { class: "notice warn" }, icon(symbol), message.text),
  )),
);

const drawCall = whenChanged((last, goals, teams) => {
  const line = (call) =>
    el("div", { class: call.call }, el("p", { class: "row" }, el("strong", {}, wordFor(call)), teamBadge(teams, call.side)), el("p", {}, reasonFor(call)));
  const shown = last && !last.calls.some(({ call }) => call === "refused") && game.view.describe(last.action);
  const replays = [
    !goals.some((goal) => goal.replay === last?.replay) && replayButton(last?.replay, [icon("again"), _("Replay")], "slight"),
    ...goals.map(({ replay, side, clock_s }) =>
      replayButton(replay, [icon("again"), el("span", { class: "unseen" }, _("Replay")), `${_("Goal!")} ${minutesAndSeconds(clock_s)}`], `slight ${side}`),
    ),
  ].filter(Boolean);
  fill($("#call"), last && [
    distinct(last.calls).map(line),
    shown && el("p", { class: "shown" }, shown),
    replays.length > 0 && el("div", { class: "row" }, replays),
  ]);
});

const drawQuestion = whenChanged((question) => {
  $("main").classList.toggle("asking", Boolean(controls && question && !question.played_on));
  if (!question) return fill($("#question"));
  const { id, text, answers, at_mm, played_on } = question;
  const heading = played_on && el("h2", {}, text);
  if (!controls) return fill($("#question"), heading, el("ul", {}, answers.map((answer) => el("li", {}, answer.text))));
  const still = boardPicture(game.board, `api/replays/${id}/still.jpg`, at_mm && ringAt(at_mm, game.board));
  if (at_mm) zoomOn(at_mm, still, game.board);
  still.firstChild.addEventListener("error", () => {
    const drawing = new game.view.Pitch(game.board);
    fill(drawing.marks, at_mm && ringAt(at_mm, game.board));
    fill(still.parentNode, drawing.root, el("figcaption", { class: "badge" }, _("There is no picture of that play.")));
  });
  const answer = (each, choice) =>
    button(
      [!played_on && ANSWER_BUTTONS[choice] && icon(ANSWER_BUTTONS[choice]), each.text],
      () => controls.send("answer", { question: id, choice }),
      played_on ? "" : "big",
    );
  const replay = replayButton(id, [icon("again"), _("Replay")], "slight");
  return fill($("#question"), heading, el("figure", {}, still, replay), el("div", { class: "answers" }, answers.map(answer)));
});

function draw(news) {
  const { state, setup, hint } = live;
  const step = nextStep(live);
  score.show(live, game.view);
  drawPitch(live.match);
  drawPieces(live.match, state, hint);
  pitch.showSeen(live.camera.pieces_mm[game.view.ballKind]);
  drawNext(step, live.version);
  drawWarnings(live.camera.trouble, live.warning);
  drawCall(live.last, live.goals, setup.teams);
  drawQuestion(live.question);
  controls?.show(live, game, pitch);
  if (news.length) closeReplay();
  announce(live, news, step, ({ replay }) => {
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (controls && replay && !calm) showReplay(replay, game.board, { asked: false });
  });
}

followTable((nowLive, nowGame, news) => {
  [live, game] = [nowLive, nowGame];
  draw(news);
});

$("#fullscreen").hidden = !document.fullscreenEnabled;
$("#fullscreen").addEventListener("click", () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen(),
);

const camera = $("#camera");
if (camera) {
  const look = () => (document.hidden ? setTimeout(look, CAMERA_RETRY_MS) : (camera.src = `api/camera.jpg?${Date.now()}`));
  camera.addEventListener("load", () => setTimeout(look, CAMERA_EVERY_MS));
  camera.addEventListener("error", () => setTimeout(look, CAMERA_RETRY_MS));
  look();
}
