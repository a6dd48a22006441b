// A picture with marks on it that can be tapped, dragged, or moved with the arrow keys. It zooms and pans.
//
// A mark is { at, label, text?, radius?, size?, reach?, side?, chosen?, fixed?, onTap?, onMove?, onDrop? }; anything else
// in the list is drawn as it is. `at` is an [x, y] that dragging changes in place, in the picture's own units. A tap
// further than `reach` from it belongs to the picture, so that something can be added right beside a mark.

import { fill, svg } from "/static/common/dom.js";
import { between, distance } from "./parts.js";

const DRAG_PX = 10; // A finger wobbles this much in a tap.
const FINGER_PX = 22;
const MOST_ZOOM = 6;
const TEXT_PX = 14;
const SMALL_TEXT_PX = 11;
const NARROWEST = 0.55; // Of a name's own width.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Stage {
  constructor(place, onChange) {
    Object.assign(this, { place, onChange, marks: [], zoom: 1, fingers: new Map() });
    this.layer = svg("g");
    this.image = svg("image", { preserveAspectRatio: "none" });
    this.root = svg("svg", {}, this.image, this.layer);
    this.root.addEventListener("pointerdown", (event) => this.#press(event));
    this.root.addEventListener("pointermove", (event) => this.#slide(event));
    for (const type of ["pointerup", "pointercancel"]) this.root.addEventListener(type, (event) => this.#lift(event));
    this.root.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoomBy(Math.exp(-event.deltaY / 400), this.#place([event.clientX, event.clientY]));
    }, { passive: false });
    new ResizeObserver(() => this.draw(this.marks, this.onTap)).observe(place);
  }

  /** Shows a picture that spans `size` units, or by default its own pixels. Resolves to whether it loaded. */
  async show(url, size) {
    const picture = Object.assign(new Image(), { src: url });
    if (!(await picture.decode().then(() => true, () => false))) return false;
    const [width, height] = size ?? [picture.naturalWidth, picture.naturalHeight];
    if (String(this.size) !== String([width, height])) Object.assign(this, { size: [width, height], zoom: 1, middle: [0, 0] });
    this.#frame(this.middle);
    for (const [name, value] of Object.entries({ href: url, width, height })) this.image.setAttribute(name, value);
    if (!this.root.isConnected) fill(this.place, this.root);
    return true;
  }

  /** Magnifies the picture about a place in it, which stays where it is on the screen. */
  zoomBy(factor, about = this.marks.find((mark) => mark.chosen)?.at ?? this.middle) {
    const before = this.zoom;
    this.zoom = Math.min(Math.max(before * factor, 1), MOST_ZOOM);
    this.#frame(about.map((value, axis) => value + ((this.middle[axis] - value) * before) / this.zoom));
    this.draw(this.marks, this.onTap);
  }

  #frame(middle) {
    const half = this.size.map((side) => side / this.zoom / 2);
    this.middle = middle.map((value, axis) => Math.min(Math.max(value, half[axis]), this.size[axis] - half[axis]));
    this.root.setAttribute("viewBox", [...this.middle.map((value, axis) => value - half[axis]), ...half.map((side) => 2 * side)].join(" "));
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
      shape("halo"),
      shape("rim"),
      // The space is not drawn. It keeps the words of two lines apart for voice control and screen readers.
      lines.map((line, row) => svg("text", { "font-size": textSize, y: middle + (row - (lines.length - 1) / 2) * textSize }, `${line} `)),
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

  #place([clientX, clientY]) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.root.getScreenCTM().inverse());
    return [Math.round(x * 10) / 10, Math.round(y * 10) / 10];
  }

  /** The nearest mark that a finger at this place touches. */
  #markAt(at, isTap) {
    const finger = FINGER_PX / this.root.getScreenCTM().a;
    const grip = (mark) => Math.max(finger, mark.radius ?? Math.min(...(mark.size ?? [0])) / 2);
    const touched = this.marks.filter((mark) => mark.at && distance(mark.at, at) <= ((isTap && mark.reach) || grip(mark)));
    return touched.sort((a, b) => distance(a.at, at) - distance(b.at, at))[0];
  }

  #press({ pointerId, clientX, clientY }) {
    const screen = [clientX, clientY];
    const from = this.#place(screen);
    const mark = this.#markAt(from, false);
    this.root.setPointerCapture(pointerId);
    this.fingers.set(pointerId, screen);
    const held = mark && !mark.fixed && { mark, grip: mark.at.map((value, axis) => value - from[axis]) };
    this.gesture = this.fingers.size > 1 ? { moving: true } : { screen, from, ...held };
  }

  #slide({ pointerId, clientX, clientY }) {
    if (!this.fingers.has(pointerId)) return;
    const before = [...this.fingers.values()];
    const screen = [clientX, clientY];
    const now = [...this.fingers.set(pointerId, screen).values()];
    const { gesture } = this;
    // Where there is nothing to drag or pan, a finger that slips has still tapped.
    const slipPx = gesture.mark || this.zoom > 1 ? DRAG_PX : FINGER_PX;
    gesture.moving ||= distance(screen, gesture.screen) > slipPx;
    if (!gesture.moving) return;
    if (gesture.mark) {
      this.#move(gesture.mark, this.#place(screen).map((value, axis) => value + gesture.grip[axis]));
      return this.onChange();
    }
    const [from, to] = [before, now].map((fingers) => this.#place(between(fingers[0], fingers.at(-1), 0.5)));
    this.#frame(this.middle.map((value, axis) => value + from[axis] - to[axis]));
    if (now.length > 1) this.zoomBy(distance(now[0], now[1]) / (distance(before[0], before[1]) || 1), from);
  }

  #lift({ pointerId, type }) {
    if (!this.fingers.delete(pointerId)) return;
    const { moving, mark, from } = this.gesture;
    if (moving) mark?.onDrop?.();
    else if (type === "pointerup") this.#tap(from);
    this.onChange();
  }

  #tap(at) {
    const mark = this.#markAt(at, true);
    if (mark) mark.onTap?.();
    else if (at.every((value, axis) => value >= 0 && value <= this.size[axis])) this.onTap?.(at);
  }
}

export const frame = (points) => svg("polygon", { class: "frame", points: points.join(" ") });
