// The page with the QR code: switches Touchline to a phone, and tells how far the phone has got.

import { api } from "../common/api.js";
import { $ } from "../common/dom.js";
import { _ } from "../common/words.js";
import { linesOn, say } from "./advice.js";

const POLL_MS = 1000;
const PATIENCE_MS = 40_000; // Time enough to fetch a phone and scan the code.

const quietly = { onError() {} };
const pause = () => new Promise((resolve) => setTimeout(resolve, POLL_MS));

async function choosePhone({ currentTarget: button }) {
  button.disabled = true;
  const before = await api("/care/api/settings", { camera: "phone" });
  button.disabled = Boolean(before);
  if (!before) return;
  while ([undefined, before.start].includes((await api("/care/api/status", undefined, quietly))?.start)) await pause();
  location.reload();
}

function progress({ problem, sight, reached }, overdue) {
  if (sight) return linesOn(sight);
  if (problem?.code !== "no_phone") return [problem ? ["warn", problem.text] : ["", _("The camera is starting.")]];
  if (reached === "secure") return [["", _("On the phone, tap “Start the camera”.")]];
  if (reached === "plain") return [["", _("The phone has found Touchline. Follow the steps on its screen.")]];
  return [overdue ? ["warn", _("No phone has got through. A firewall or the Wi-Fi may be keeping it out.")] : ["", _("Waiting for the phone…")]];
}

async function followPhone() {
  const openedAt = Date.now();
  let helped = false;
  for (; ; await pause()) {
    const status = !document.hidden && (await api("api/status", undefined, { onError: (text) => say([["bad", text]]) }));
    if (!status) continue;
    const overdue = Date.now() - openedAt > PATIENCE_MS && !status.reached && status.problem?.code === "no_phone";
    say(progress(status, overdue));
    if (overdue && !helped) $("#shut-out").open = helped = true;
    $("#done").hidden = !status.sight;
  }
}

if ($("#choose")) $("#choose").addEventListener("click", choosePhone);
else followPhone();
