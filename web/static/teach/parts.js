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
    /** Not redrawn while it is typed in, which would take the keyboard away. A bad value stays as it was typed. */
    amount: (label, value, [min, max], set, advice = "") =>
      el("label", { class: "amount" }, label, el("input", {
        type: "number", inputmode: "decimal", step: "any", required: true, min, max, value: lesson.mistyped.get(label)?.typed ?? value,
        oninput: ({ target }) => {
          const problem = `${_("%(label)s: give a number from %(min)s to %(max)s.", { label, min, max })} ${advice}`;
          if (!target.validity.valid) return void lesson.mistyped.set(label, { typed: target.value, problem });
          lesson.mistyped.delete(label);
          lesson.complain(null);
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

/** A layout with every place in it moved by a homography, and every length scaled to match. */
export function moved(layout, matrix) {
  const point = ([x, y]) => {
    const [u, v, w] = matrix.map(([a, b, c]) => a * x + b * y + c);
    return [u / w, v / w].map((value) => Math.round(value * 10) / 10);
  };
  const scale = Math.sqrt(distance(point([0, 0]), point([100, 0])) * distance(point([0, 0]), point([0, 100]))) / 100;
  function walk(value, inMm) {
    if (typeof value === "number") return inMm ? Math.round(value * scale * 10) / 10 : value;
    if (!value || typeof value !== "object") return value;
    if (!Array.isArray(value)) return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, walk(part, inMm || key.endsWith("_mm"))]));
    if (!inMm || typeof value[0] !== "number") return value.map((part) => walk(part, inMm));
    return value.length === 4 ? [...point(value), ...point(value.slice(2))] : point(value);
  }
  return walk(layout, false);
}

/** Whether the referee accepts the draft so far. If not, it says why. */
export const accepted = async (lesson) => Boolean(await lesson.ask("validate", { board: { ...lesson.draft, pieces: [] } }));
