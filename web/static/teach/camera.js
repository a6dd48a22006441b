// Getting a picture onto the box's workbench: from its camera, or from a file.

import { el, icon } from "/static/common/dom.js";
import { _ } from "/static/common/words.js";

const REFRESH_MS = 400;

export const pictureUrl = (file) => `/api/teach/pictures/${file}`;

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
  async function take(file) {
    const form = new FormData();
    if (file) form.set("picture", file);
    lesson.complain(null);
    const taken = await lesson.ask("pictures", form);
    if (taken) await onTaken(taken);
  }
  const chooser = el("input", { type: "file", accept: "image/jpeg,image/png", class: "unseen", onchange: () => chooser.files[0] && take(chooser.files[0]) });
  return [
    el("button", { class: "button primary big", onclick: () => take() }, icon("camera"), _("Take the picture")),
    el("label", { class: "button quiet" }, icon("upload"), _("Use a photo instead"), chooser),
  ];
}
