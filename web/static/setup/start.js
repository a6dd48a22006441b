import { api } from "../common/api.js";
import { confirmed, toast } from "../common/dom.js";

/** Starts the match in a set-up form's fields. The box says whether one is under way, which may be news to this page. */
export async function start(fields) {
  let question;
  const onError = (text, code) => (code === "in_play" ? (question = text) : toast(text));
  if (await api("setup", fields, { onError })) location.assign("./");
  else if (question && (await confirmed(question))) {
    fields.set("leave", "true");
    await start(fields);
  }
}
