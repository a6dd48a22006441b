// Getting a picture onto the box's workbench: from its camera, or from a file.

import { api } from "/static/common/api.js";
import { el, icon } from "/static/common/dom.js";
import { _ } from "/static/common/words.js";

const REFRESH_MS = 400;

/** The box holds pictures in memory only, so the page keeps them too, to give them back after a restart. */
const copies = new Map();

/** Resolves to a URL of the picture, or to null if neither the page nor the box has it. */
export async function pictureUrl(file) {
  if (!copies.has(file)) {
    const reply = await fetch(`/api/teach/pictures/${file}`).catch(() => null);
    if (!reply?.ok) return null;
    const blob = await reply.blob();
    copies.set(file, { blob, url: URL.createObjectURL(blob) });
  }
  return copies.get(file).url;
}

export async function giveBackPictures() {
  for (const { blob } of copies.values()) await api("/api/teach/restore", blob, { onError() {} });
}

/** Shows the camera's picture, live, until something else takes the stage. */
export function showLive(stage) {
  const none = el("p", { class: "notice warn", hidden: true }, icon("warning"), _("No camera picture. You can use a photo instead."));
  const live = el("img", { alt: _("What the camera sees") });
  const load = () => live.isConnected && (live.src = `/api/camera.jpg?${Date.now()}`);
  live.onload = live.onerror = ({ type }) => {
    none.hidden = !(live.hidden = type === "error");
    setTimeout(load, live.hidden ? 5 * REFRESH_MS : REFRESH_MS);
  };
  stage.replace(live, none);
  load();
}

/** The two ways to take a picture. `onTaken` gets { file, corners_px }. */
export function shutter(lesson, onTaken) {
  const take = (file) =>
    lesson.busy(async () => {
      const form = new FormData();
      if (file) form.set("picture", file);
      const taken = await lesson.ask("pictures", form);
      chooser.value = "";
      if (taken && (await pictureUrl(taken.file))) await onTaken(taken);
    });
  const chooser = el("input", { type: "file", accept: "image/*,.heic,.heif", class: "unseen", onchange: () => chooser.files[0] && take(chooser.files[0]) });
  return [
    lesson.hasTable && el("button", { class: "button primary big", onclick: () => take() }, icon("camera"), _("Take the picture")),
    el("label", { class: "button quiet" }, icon("upload"), _("Use a photo instead"), chooser),
  ];
}
