// Controls and geometry that the steps share.

import { el, icon } from "/static/common/dom.js";
import { _ } from "/static/common/words.js";

export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const between = (a, b, share) => a.map((value, axis) => Math.round((value + (b[axis] - value) * share) * 10) / 10);
export const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];
export const remove = (list, item) => list.splice(list.indexOf(item), 1);
export const nearest = (things, at) => [...things].sort((a, b) => distance(a.at_mm, at) - distance(b.at_mm, at))[0];

/** The spots that are about as large as most of the area says: holes, not letters or the centre circle. */
export function alike(spots) {
  const near = (one) => spots.filter((spot) => Math.abs(Math.log(spot.diameter_mm / one.diameter_mm)) < 0.25);
  const weight = (group) => group.length ** 1.5 * group[0].diameter_mm;
  return spots.map(near).sort((a, b) => weight(b) - weight(a))[0] ?? [];
}

/** Controls that redraw the lesson after each change. */
export function controlsFor(lesson) {
  const then = (change) => (event) => {
    lesson.complain(null);
    change(event.target);
    lesson.redraw();
  };
  const button = (content, onclick, attributes = {}) =>
    el("button", { class: "button", onclick: then(onclick), ...attributes }, content);
  return {
    button,
    /** `options` are [value, content] pairs. */
    choices: (legend, options, chosen, choose) =>
      el(
        "fieldset",
        {},
        el("legend", {}, legend),
        el("div", { class: "row" }, options.map(([value, content]) => button(content, () => choose(value), { "aria-pressed": value === chosen }))),
      ),
    /** Not redrawn while it is typed in, which would take the keyboard away on a tablet. */
    amount: (label, value, [min, max], set) =>
      el("label", { class: "amount" }, label, el("input", {
        type: "number", inputmode: "decimal", min, max, value,
        oninput: ({ target }) => {
          if (target.value === "" || target.valueAsNumber < min || target.valueAsNumber > max) return;
          set(target.valueAsNumber);
          lesson.redrawMarks();
        },
      })),
    tick: (label, checked, set) =>
      el("label", { class: "check" }, el("input", { type: "checkbox", checked, onchange: then((box) => set(box.checked)) }), label),
    remover: (onclick) => button([icon("trash"), _("Remove")], onclick, { class: "button danger" }),
  };
}

/** Dropping a mark near something that the box found puts it exactly there. */
export function snap(lesson, at) {
  const spot = nearest(lesson.flat.spots, at);
  if (spot && distance(spot.at_mm, at) < Math.min(8, spot.diameter_mm / 4)) at.splice(0, 2, ...spot.at_mm);
}

/** Whether the referee accepts the draft so far. If not, it says why. */
export const accepted = async (lesson) => Boolean(await lesson.ask("validate", { board: { ...lesson.draft, pieces: [] } }));
