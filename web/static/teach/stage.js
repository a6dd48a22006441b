// A picture with marks on it that can be tapped, dragged, or moved with the arrow keys.
//
// A mark is { at, label, text?, radius?, size?, side?, chosen?, fixed?, onTap?, onMove?, onDrop? }; anything else in the
// list is drawn as it is. `at` is an [x, y] that dragging changes in place, in the picture's own units.

import { fill, svg } from "/static/common/dom.js";
import { distance } from "./parts.js";

const DRAG_PX = 6; // A finger wobbles this much in a tap.
const FINGER_PX = 22;
const TEXT_PX = 14;
const SMALL_TEXT_PX = 11;
const NARROWEST = 0.55; // Of a name's own width.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Stage {
  constructor(place, onChange) {
    Object.assign(this, { place, onChange, marks: [] });
    this.layer = svg("g");
    this.image = svg("image", { preserveAspectRatio: "none" });
    this.root = svg("svg", {}, this.image, this.layer);
    this.root.addEventListener("pointerdown", (event) => this.#press(event));
    new ResizeObserver(() => this.draw(this.marks, this.onTap)).observe(place);
  }

  /** Shows a picture that spans `size` units, or by default its own pixels. Resolves to whether it loaded. */
  async show(url, size) {
    const picture = Object.assign(new Image(), { src: url });
    if (!(await picture.decode().then(() => true, () => false))) return false;
    const [width, height] = (this.size = size ?? [picture.naturalWidth, picture.naturalHeight]);
    this.root.setAttribute("viewBox", `0 0 ${width} ${height}`);
    for (const [name, value] of Object.entries({ href: url, width, height })) this.image.setAttribute(name, value);
    if (!this.root.isConnected) fill(this.place, this.root);
    return true;
  }

  /** Shows something other than a picture with marks. */
  replace(...nodes) {
    fill(this.place, nodes);
  }

  draw(marks, onTap) {
    Object.assign(this, { marks: marks.flat(Infinity).filter(Boolean), onTap });
    if (!this.root.isConnected) return;
    const focused = [...this.layer.children].indexOf(document.activeElement);
    const unitsPerPx = 1 / this.root.getScreenCTM().a;
    fill(this.layer, this.marks.map((mark, n) => (mark.at ? this.#mark(mark, n, unitsPerPx) : mark)));
    this.#fitNames();
    this.layer.children[focused]?.focus({ preventScroll: true });
  }

  /** Narrows a name that would run into that of the mark beside it. */
  #fitNames() {
    const texts = [...this.layer.querySelectorAll(".mark text")].map((text) => [text, text.getBBox()]);
    for (const [text, { width, height }] of texts) {
      const { at } = this.marks[text.parentNode.dataset.mark];
      const beside = this.marks.filter((other) => other.at && other.at !== at && Math.abs(other.at[1] - at[1]) < height);
      const room = Math.max(0.9 * Math.min(...beside.map((other) => Math.abs(other.at[0] - at[0]))), NARROWEST * width);
      if (room >= width) continue;
      text.setAttribute("textLength", room);
      text.setAttribute("lengthAdjust", "spacingAndGlyphs");
    }
  }

  #mark(mark, n, unitsPerPx) {
    const [width, height] = mark.size ?? Array(2).fill(2 * (mark.radius ?? 9 * unitsPerPx));
    const shape = (name) =>
      svg("rect", { class: name, x: -width / 2, y: -height / 2, width, height, rx: mark.size ? 2 : width });
    const fullSize = TEXT_PX * unitsPerPx;
    const small = height < 2.4 * fullSize;
    const fits = mark.radius && "text" in mark; // A number or a sign.
    const above = small && !fits && this.#isClearAbove(mark, height + 2 * fullSize);
    const textSize = small && !above ? SMALL_TEXT_PX * unitsPerPx : fullSize;
    const lines = [mark.text ?? mark.label.split(/ (?=\S{4})/)].flat();
    const middle = above ? -height / 2 - (0.3 + lines.length / 2) * textSize : 0;
    return svg(
      "g",
      {
        class: ["mark", mark.side, mark.chosen && "chosen"].filter(Boolean).join(" "),
        transform: `translate(${mark.at})`,
        "data-mark": n,
        role: "button",
        tabindex: 0,
        "aria-label": mark.label,
        onkeydown: (event) => this.#key(event, mark, unitsPerPx),
      },
      svg("circle", { class: "grip", r: FINGER_PX * unitsPerPx }),
      shape("halo"),
      shape("rim"),
      lines.map((line, row) => svg("text", { "font-size": textSize, y: middle + (row - (lines.length - 1) / 2) * textSize }, line)),
    );
  }

  /** A small mark's name goes above it, unless it would be taken for that of another mark. */
  #isClearAbove({ at: [x, y] }, reach) {
    return !this.marks.some(({ at }) => at && Math.abs(at[0] - x) < reach / 2 && y - at[1] > reach / 8 && y - at[1] < reach);
  }

  #key(event, mark, unitsPerPx) {
    const arrow = ARROWS[event.key];
    if (arrow) this.#move(mark, mark.at.map((value, axis) => value + arrow[axis] * unitsPerPx * (event.shiftKey ? 20 : 2)));
    else if (event.key === "Enter" || event.key === " ") mark.onTap?.();
    else return;
    event.preventDefault();
    this.onChange();
  }

  #move(mark, to) {
    if (mark.fixed) return;
    to.forEach((value, axis) => (mark.at[axis] = Math.round(Math.min(Math.max(value, 0), this.size[axis]) * 10) / 10));
    mark.onMove?.();
  }

  #press(down) {
    const place = ({ clientX, clientY }) => {
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.root.getScreenCTM().inverse());
      return [Math.round(x * 10) / 10, Math.round(y * 10) / 10];
    };
    const from = place(down);
    const under = document.elementsFromPoint(down.clientX, down.clientY).map((node) => this.marks[node.closest(".mark")?.dataset.mark]);
    const [mark] = under.filter(Boolean).sort((a, b) => distance(a.at, from) - distance(b.at, from));
    const grip = mark?.at.map((value, axis) => value - from[axis]);
    let dragged = false;
    this.root.setPointerCapture(down.pointerId);
    this.root.onpointermove = (move) => {
      dragged ||= Math.hypot(move.clientX - down.clientX, move.clientY - down.clientY) > DRAG_PX;
      if (!mark || !dragged) return;
      this.#move(mark, place(move).map((value, axis) => value + grip[axis]));
      this.onChange();
    };
    this.root.onpointerup = this.root.onpointercancel = () => {
      this.root.onpointermove = this.root.onpointerup = this.root.onpointercancel = null;
      if (dragged) mark?.onDrop?.();
      else if (mark) mark.onTap?.();
      else if (from.every((value, axis) => value >= 0 && value <= this.size[axis])) this.onTap?.(from);
      this.onChange();
    };
  }
}

export const frame = (points) => svg("polygon", { class: "frame", points: points.join(" ") });
