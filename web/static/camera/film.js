// The page that films: keeps a stream going through whatever happens to the phone, and says how it is doing.

import { $, el, fill, toast } from "../common/dom.js";
import { _ } from "../common/words.js";
import { linesOn, say } from "./advice.js";
import { chooseLens, lenses, openLens } from "./lenses.js";
import { ask, pause } from "./sender.js";
import { stream } from "./streaming.js";

const WANTED = "touchline-filming"; // So that a reload films on.
const RETRY_MS = 1000;
const LOOK_EVERY_MS = { aiming: 700, settled: 3000 };

const video = $("video");
let filming; // The AbortController of the camera that is open.
let streamId, wakeLock;

const isWanted = () => Boolean(sessionStorage.getItem(WANTED));

function showFilming(on) {
  $("#welcome").hidden = on;
  $("#viewfinder").hidden = $("#controls").hidden = !on;
}

/** Closes the camera. Touchline goes on expecting a phone that is only `asleep`. */
function rest(asleep) {
  filming?.abort();
  if (streamId) ask("end", { stream: streamId, asleep }, { keepalive: true });
  filming = streamId = null;
}

function stop(lines = [], mayTakeOver = false) {
  sessionStorage.removeItem(WANTED);
  rest(false);
  wakeLock?.release();
  showFilming(false);
  $("#start").hidden = mayTakeOver;
  $("#take-over").hidden = !mayTakeOver;
  say(lines);
}

/** Safari grants it only after a tap, and every browser takes it back when the page is hidden. */
async function stayAwake() {
  if (isWanted() && (wakeLock?.released ?? true)) wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
}

function sleepLines() {
  if (wakeLock?.released === false) return [];
  if (navigator.wakeLock) return [["warn", _("Tap the screen to keep it awake. If this message stays, switch off the battery saver.")]];
  return [["warn", _("This browser cannot keep the screen awake. In the phone's settings, switch off its automatic lock.")]];
}

function whyNoCamera(error) {
  if (error.name === "NotAllowedError") return _("The browser may not use the camera. Allow it in the settings beside the address, then try again.");
  if (error.name === "NotFoundError") return _("No camera is connected.");
  return _("The camera did not start. Close other apps that use it, then try again.");
}

async function openCamera(signal) {
  const track = await openLens();
  if (signal.aborted) return track.stop();
  signal.addEventListener("abort", () => track.stop());
  // An iPhone mutes the track while a call or another app has the camera, and when it is too hot.
  track.addEventListener("unmute", () => film(), { signal });
  track.addEventListener("ended", () => film(), { signal });
  video.srcObject = new MediaStream([track]);
  showFilming(true);
  await video.play();
  const all = await lenses();
  fill($("#lens"), all.map(({ deviceId, label }) => el("option", { value: deviceId, selected: label === track.label }, label)));
  $("#lens").hidden = all.length < 2;
}

async function film(takeOver = false) {
  sessionStorage.setItem(WANTED, "yes");
  rest(true);
  const { signal } = (filming = new AbortController());
  stayAwake();
  say([["", _("The camera is starting.")]]);
  try {
    await openCamera(signal);
  } catch (error) {
    if (!signal.aborted) stop([["bad", whyNoCamera(error)]]);
  }
  if (!signal.aborted) keepAdvising(signal);
  while (!signal.aborted) {
    const why = await stream(video, takeOver, signal, (id) => {
      if (signal.aborted) ask("end", { stream: id, asleep: isWanted() });
      else [streamId, takeOver] = [id, false];
    });
    if (signal.aborted) return;
    if (why.code) stop([["warn", why.text]], why.code === "other_phone");
    else if (why === "turned") toast(_("The phone was turned. Touchline is finding the board again."), "warn");
    else await pause(RETRY_MS);
  }
}

function statusLines(status) {
  if (!status) return [["bad", _("Touchline does not answer. Check the Wi-Fi. If that is fine, scan the QR code again.")]];
  if (status.sight) return linesOn(status.sight);
  if (video.srcObject.getVideoTracks()[0].muted) return [["bad", _("The phone has paused its camera. Close other apps, or let it cool down.")]];
  return [["", _("The camera is starting.")]];
}

async function keepAdvising(signal) {
  while (!signal.aborted) {
    const status = await ask("status");
    if (signal.aborted) return;
    const sight = status?.sight;
    say([...statusLines(status), ...sleepLines()]);
    if (sight) $("#viewfinder svg").setAttribute("viewBox", `0 0 ${sight.size_px.join(" ")}`);
    $("#viewfinder polygon").setAttribute("points", sight?.outline_px?.join(" ") ?? "");
    await pause(LOOK_EVERY_MS[sight?.advice.length === 0 ? "settled" : "aiming"]);
  }
}

function followVisibility() {
  if (document.hidden) rest(true);
  else if (isWanted()) film();
}

if (navigator.mediaDevices && video.requestVideoFrameCallback) {
  $("#start").addEventListener("click", () => film());
  $("#take-over").addEventListener("click", () => film(true));
  $("#stop").addEventListener("click", () => stop());
  $("#lens").addEventListener("change", ({ target }) => {
    chooseLens(target.value);
    film();
  });
  document.addEventListener("click", stayAwake);
  document.addEventListener("visibilitychange", followVisibility);
  followVisibility();
} else {
  $("#start").disabled = true;
  say([["bad", _("This browser is too old to film. It takes Safari 15.4, Chrome 90 or Firefox 132.")]]);
}
