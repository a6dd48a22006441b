// For the teacher: each hosted table's camera, and how many more the computer can watch.

import { api } from "../common/api.js";
import { $ } from "../common/dom.js";

const POLL_MS = 3000;
const TONES = { filming: "good", no_phone: "" };

function show(notice, text, tone) {
  if (notice.textContent !== text) notice.textContent = text;
  notice.className = `notice no-print ${tone}`;
}

async function look() {
  const cameras = !document.hidden && (await api("/api/cameras", undefined, { onError() {} }));
  if (cameras) {
    const full = cameras.room_for === 0;
    show($("#camera-load"), cameras.load ?? "", full ? "warn" : "");
    $("#camera-load").hidden = !(full || (cameras.load && $("#camera-codes")));
    for (const notice of document.querySelectorAll("[data-camera]")) {
      const standing = cameras.tables[notice.dataset.camera];
      if (standing) show(notice, standing.text, TONES[standing.code] ?? "warn");
    }
  }
  setTimeout(look, POLL_MS);
}

look();
