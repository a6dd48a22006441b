// A clip takes a small computer some seconds, so its button waits, and a second tap asks for nothing more.

import { el, toast } from "../common/dom.js";
import { _ } from "../common/words.js";

async function save(link) {
  toast(_("Making the clip…"), "good");
  const response = await fetch(link.href);
  if (!response.ok) return toast((await response.json()).error.text);
  const [, name] = response.headers.get("Content-Disposition").split("filename=");
  el("a", { href: URL.createObjectURL(await response.blob()), download: name }).click();
  toast(_("The clip is in your downloads."), "good");
}

for (const link of document.querySelectorAll("#clips a")) {
  link.addEventListener("click", async (event) => {
    event.preventDefault();
    if (link.hasAttribute("aria-busy")) return;
    link.setAttribute("aria-busy", true);
    await save(link).catch(() => toast(_("No answer. Check the connection and try again.")));
    link.removeAttribute("aria-busy");
  });
}
