// The scoreboard page.

import { api } from "../common/api.js";
import { $, el, fill, icon, minutesAndSeconds } from "../common/dom.js";
import { _ } from "../common/words.js";
import { announce } from "./announcer.js";
import { whenChanged } from "./buttons.js";
import { distinct, isFault, reasonFor, wordFor } from "./calls.js";
import { Controls } from "./controls.js";
import { drawLessons, settingOut } from "./guide.js";
import { drawStep, nextStep } from "./instruction.js";
import { followTable } from "./live.js";
import { preference } from "./preferences.js";
import { drawQuestion } from "./question.js";
import { closeReplay, closeUnaskedReplay, replayButton, showReplay } from "./replay.js";
import { Score } from "./score.js";
import { playersUp, teamBadge } from "./sides.js";

const CAMERA_EVERY_MS = 80;
const CAMERA_RETRY_MS = 1000;

const score = new Score($("#score"));
const controls = $("#pad") && new Controls(() => draw([]));
let live, game, pitch;
/** A class's players, whom only a screen that runs the match is told: { match, teams }. */
let roster;
/** The result to beat in a drill: { match, best }. */
let toBeat;

const flipped = preference("flip", false, () => live && draw([]));

const fetchRoster = whenChanged(async (match) => {
  const teams = await api("api/players", undefined, { onError() {} });
  roster = teams && { match, teams };
  draw([]);
});

const fetchBest = whenChanged(async () => {
  toBeat = await api("api/best", undefined, { onError() {} });
  draw([]);
});

const drawGuide = whenChanged((lessons) => drawLessons($("#lessons"), lessons, live.state, game.view));

const drawPitch = whenChanged(() => {
  pitch = new game.view.Pitch(game.board);
  fill($("#pitch"), pitch.root);
  closeReplay();
});

const drawPieces = whenChanged((_pitch, state, hint) => {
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
    el("div", { class: `line ${call.call} ${isFault(call) ? "fault" : ""}` }, el("p", { class: "row" }, el("strong", {}, wordFor(call)), teamBadge(teams, call.side)), el("p", {}, reasonFor(call)));
  const shown = last && !last.calls.some(({ call }) => call === "refused") && game.view.describe(last.action, live.state);
  const ofGoal = ({ replay, side, clock_s }) =>
    replayButton(replay, game.board, [icon("again"), el("span", { class: "unseen" }, _("Replay")), `${_("Goal!")} ${minutesAndSeconds(clock_s)}`], side);
  const hasOwnReplay = last?.replay && !goals.some((goal) => goal.replay === last.replay);
  const replays = controls ? [hasOwnReplay && replayButton(last.replay, game.board, [icon("again"), _("Replay")]), ...goals.map(ofGoal)] : [];
  fill($("#call"), last && [
    distinct(last.calls).map(line),
    shown && el("p", { class: "shown" }, shown),
    replays.some(Boolean) && el("div", { class: "row replays" }, replays),
  ]);
});

const drawAsking = whenChanged((question, asking) => {
  $("main").classList.toggle("asking", Boolean(controls) && asking);
  drawQuestion(question, asking, game, controls && ((choice) => controls.send("answer", { question: question.id, choice })));
  if (asking) closeUnaskedReplay();
});

/** What is of use before a match and after it. A screen has only the links that it may follow. */
function offerLinks({ match, state, setup, camera, guide, can_undo, locked }) {
  const offer = (id, href, wanted) => Object.assign($(`#${id}`) ?? {}, { href, hidden: !wanted });
  const alone = state.drill || state.computer;
  const choosing = !can_undo && !guide;
  offer("alone", "/alone", !locked && (alone ? choosing || state.winner : choosing));
  offer("kit", `/kit/${live.game}.pdf`, choosing && !locked && setup.board === live.game);
  offer("pair", "camera/pair", choosing && camera.status === "none" && !state.score_only);
  offer("to-cup", "/cup", state.winner && !alone);
  offer("report", `history/${match}`, state.winner && !state.drill);
}

function draw(news) {
  const { state, setup, hint } = live;
  if (controls && setup.class_id) fetchRoster(live.match, live.version);
  live.players = playersUp(roster?.match === live.match ? roster.teams : setup.teams, live.goes);
  if (state.drill) fetchBest(live.match, state.winner);
  live.best = toBeat?.match === live.match ? toBeat.best : undefined;
  live.settingOut = controls && settingOut(live);
  live.lessons = (!live.settingOut && live.guide?.lessons) || [];
  const step = nextStep(live);
  document.documentElement.classList.toggle("flipped", flipped());
  $("main").classList.toggle("score-only", Boolean(state.score_only));
  $("main").classList.toggle("guided", Boolean(live.guide));
  score.show(live, game.view);
  drawPitch(live.match, flipped());
  drawPieces([live.match, flipped()], state, live.settingOut?.next ?? hint);
  pitch.showSeen(live.camera.pieces_mm[game.view.ballKind]);
  drawNext(step, live.version, flipped());
  drawWarnings(live.camera.trouble, live.warning);
  drawGuide(live.lessons);
  drawCall(live.last, live.goals, setup.teams);
  drawAsking(live.question, live.asking);
  offerLinks(live);
  controls?.show(live, game, pitch);
  if (news.length) closeUnaskedReplay();
  announce(live, game.view, news, step, ({ replay }) => {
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
