// The doctor's findings, trying each part, and recording.

import { api } from "../common/api.js";
import { $, el, fill, icon, minutesAndSeconds } from "../common/dom.js";
import { _ } from "../common/words.js";

const POLL_MS = 500;
const MARKS = {
  good: ["check", _("Good")],
  warn: ["warning", _("Could be better")],
  bad: ["close", _("Needs fixing")],
  untested: ["minus", _("Not tested")],
};

/** What the person has told us of each part: "trying", "good" or "bad". */
const trials = new Map();
let bench;

function row({ check, name, verdict, found, cures }, button, question) {
  const [mark, label] = MARKS[verdict];
  return el("li", { "data-check": check, "data-verdict": verdict },
    el("span", { class: `badge ${verdict}`, role: "img", "aria-label": label }, icon(mark)),
    el("div", {}, el("strong", {}, name), el("p", { class: "muted" }, found)),
    button,
    question && el("div", { class: "more row" }, question),
    cures.map((cure) => el("p", { class: `more ${verdict === "untested" ? "muted" : "cure"}` }, cure)));
}

function action(id, label, onclick, tone = "") {
  return el("button", { id, class: `button ${tone}`, onclick }, label);
}

async function check() {
  $("#again").disabled = true;
  $("#checking").hidden = false;
  const reply = await api("/care/api/checks");
  if (reply) fill($("#checks"), reply.findings.map((finding) => row(finding)));
  $("#again").disabled = false;
  $("#checking").hidden = true;
}

function note(part, trial) {
  trials.set(part, trial);
  show();
}

async function tryOut(part) {
  const reply = await api(`/care/api/try/${part}`, {});
  if (!reply) return;
  note(part, "trying");
  if (part.endsWith("button")) setTimeout(() => note(part, "bad"), reply.for_s * 1000);
}

function partRow(finding) {
  const part = finding.check;
  if (part === "pins" || finding.verdict === "bad") return row(finding);
  const button = action(`try-${part}`, _("Test"), () => tryOut(part));
  const trial = trials.get(part);
  if (finding.verdict !== "untested") return row(finding, button);
  if (trial === "bad") return row({ ...finding, verdict: "bad", found: _("It did not work.") }, button);
  if (trial === "good") return row({ ...finding, verdict: "good", found: _("It works."), cures: [] }, button);
  return row({ ...finding, cures: [] }, button, trial && question(part));
}

function question(part) {
  if (part.endsWith("button")) return el("p", { class: "notice warn" }, _("Press it now."));
  return [
    el("p", {}, part === "buzzer" ? _("Did it play a tune?") : _("Did it flash?")),
    action(`yes-${part}`, _("Yes"), () => note(part, "good")),
    action(`no-${part}`, _("No"), () => note(part, "bad")),
  ];
}

function recordingControls({ running_s: runningS, saved, problem }) {
  const send = (verb) => async () => show(await api(`/care/api/recording/${verb}`, {}));
  if (runningS !== null) {
    return [
      action("stop", [icon("stop"), _("Stop recording")], send("stop"), "danger"),
      el("span", { class: "badge bad" }, minutesAndSeconds(runningS)),
    ];
  }
  if (saved) {
    return [
      el("a", { class: "button primary", href: "/care/recording.zip", download: true }, icon("download"), _("Download the recording")),
      action("delete", [icon("trash"), _("Delete")], send("delete")),
    ];
  }
  return [action("record", [icon("camera"), _("Start recording")], send("start")), problem && el("p", { class: "notice bad" }, problem)];
}

/** Replaces a node's children only if they differ, so that a poll neither steals a tap nor the focus. */
function refill(node, children) {
  const fresh = fill(el("div"), children);
  if (fresh.innerHTML === node.innerHTML) return;
  const focused = node.contains(document.activeElement) && document.activeElement.id;
  const old = [...node.children];
  const sameShape = old.length === fresh.children.length;
  if (!sameShape) fill(node, [...fresh.children]);
  else [...fresh.children].forEach((child, n) => child.isEqualNode(old[n]) || old[n].replaceWith(child));
  if (focused) document.getElementById(focused)?.focus();
}

function show(news) {
  bench = news ?? bench;
  if (!bench) return;
  refill($("#parts"), bench.parts.map(partRow));
  refill($("#recording"), recordingControls(bench.recording));
}

async function poll() {
  if (!document.hidden) {
    const news = await api("/care/api/bench", undefined, { onError() {} });
    $("#offline").hidden = Boolean(news);
    show(news);
  }
  setTimeout(poll, POLL_MS);
}

$("#again").onclick = check;
check();
poll();
