// The referee's question: its picture, the best guess, and the other answers.

import { $, el, fill, icon } from "../common/dom.js";
import { _ } from "../common/words.js";
import { button } from "./buttons.js";
import { boardPicture, replayButton, ringAt, zoomOn } from "./replay.js";

/** The box's start, undo and roll buttons give the first three answers. */
const ANSWER_BUTTONS = ["play", "undo", "die"];

/** `asking` is whether it holds up the match. Without `onAnswer` the screen may only watch, and gets no picture. */
export function drawQuestion(question, asking, game, onAnswer) {
  const root = $("#question");
  if (!question) return fill(root);
  const heading = !asking && el("h2", {}, question.text);
  if (!onAnswer) return fill(root, heading, el("ul", {}, question.answers.map((answer) => el("li", {}, answer.text))));
  const answer = ({ text, code, values }, choice) => {
    const guess = choice === 0;
    const content = [asking && ANSWER_BUTTONS[choice] && icon(ANSWER_BUTTONS[choice]), game.view.answerPicture?.(code, values), text];
    const node = button(content, () => onAnswer(choice), guess ? `guess ${asking ? "big" : ""}` : "");
    return [guess && asking && el("p", { class: "muted" }, _("My best guess:")), node];
  };
  return fill(root, heading, figure(question, game), el("div", { class: "answers" }, question.answers.map(answer)));
}

function figure({ id, at_mm }, { view, board }) {
  const still = boardPicture(board, `api/replays/${id}/still.jpg`, at_mm && ringAt(at_mm, board));
  if (at_mm) zoomOn(at_mm, still, board);
  const root = el("figure", {}, still, replayButton(id, board, [icon("again"), _("Replay")]));
  still.firstChild.addEventListener("error", () => {
    const drawing = new view.Pitch(board);
    fill(drawing.marks, at_mm && ringAt(at_mm, board));
    fill(root, drawing.root, el("figcaption", { class: "badge" }, _("There is no picture of that play.")));
  });
  return root;
}
