// Draws the steps of a film (see film.py and stage.py) on an SVG board, and animates from one step to the next.
// It knows no rules: every piece, hit and fall comes from Python.

const CELL = 100;
const MARGIN = 70; // from the center of an edge cell to the edge of the picture
const NUMBERS = 36; // more, at the top and on the left

function svgElement(parent, tag, attributes = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  parent.append(element);
  return element;
}

function htmlElement(parent, tag, name, text = "") {
  const element = Object.assign(document.createElement(tag), { className: `m3-${name}`, textContent: text });
  parent.append(element);
  return element;
}

function button(parent, label, action) {
  return Object.assign(htmlElement(parent, "button", "button", label), { type: "button", title: label, onclick: action });
}

class Board {
  constructor(parent) {
    this.svg = svgElement(parent, "svg", { class: "m3-board", role: "img", "aria-label": "The board" });
    this.speed = 1;
  }

  load(film) {
    const { rows, cols } = (this.film = film);
    const [width, height] = [cols, rows].map((cells) => (cells - 1) * CELL + 2 * MARGIN + NUMBERS);
    this.svg.setAttribute("viewBox", `${-MARGIN - NUMBERS} ${-MARGIN - NUMBERS} ${width} ${height}`);
    this.svg.style.maxWidth = `${width * Math.min(0.52, 5.4 / Math.max(rows, cols))}px`;
    this.svg.innerHTML = film.definitions + film.ground; // our own artwork, whose labels Python has escaped
    this.under = svgElement(this.svg, "g", { class: "m3-under" });
    this.marks = svgElement(this.svg, "g", { class: "m3-marks" });
    // An inner picture clips the pieces that wait above the board.
    const box = { x: -CELL / 2, y: -CELL / 2, width: cols * CELL, height: rows * CELL };
    this.pieces = svgElement(this.svg, "svg", { ...box, viewBox: Object.values(box).join(" "), class: "m3-pieces" });
    this.over = svgElement(this.svg, "g", { class: "m3-over" });
    svgElement(this.svg, "g").innerHTML = film.signs;
    this.effects = svgElement(this.svg, "g");
  }

  rowOf(cell) {
    return Math.floor(cell / this.film.cols);
  }

  colOf(cell) {
    return cell % this.film.cols;
  }

  /** The pointer as [row, col], with the center of a cell at whole numbers. */
  pointAt(event) {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return [point.y / CELL, point.x / CELL];
  }

  /** The cell under the pointer, or null off the board. */
  cellAt(event) {
    return this.numberOf(...this.pointAt(event).map(Math.round));
  }

  numberOf(row, col) {
    return row >= 0 && col >= 0 && row < this.film.rows && col < this.film.cols ? row * this.film.cols + col : null;
  }

  draw(parent, stack) {
    for (const id of this.film.stacks[stack]) svgElement(parent, "use", { href: `#${id}` });
    return parent;
  }

  /** A stack of sprites as a small picture among text. */
  icon(parent, stack) {
    return this.draw(svgElement(parent, "svg", { viewBox: "-54 -54 108 108", class: "m3-icon" }), stack);
  }

  /** A group on a cell, whose own transform is free for animations. */
  place(layer, cell, stack = 0) {
    const transform = `translate(${this.colOf(cell) * CELL} ${this.rowOf(cell) * CELL})`;
    return this.draw(svgElement(svgElement(layer, "g", { transform }), "g", { "data-cell": cell }), stack);
  }

  show(step) {
    for (const layer of [this.marks, this.effects]) layer.replaceChildren();
    [this.stacks, this.nodes] = [{}, {}];
    for (const name of ["under", "pieces", "over"]) {
      this[name].replaceChildren();
      this.stacks[name] = step[name]?.split(" ").map(Number) ?? this.film.ways.map(() => 0);
      this.nodes[name] = this.stacks[name].map((stack, cell) => (stack ? this.place(this[name], cell, stack) : null));
    }
  }

  mark(cells, kind) {
    this.marks.replaceChildren();
    for (const cell of cells) {
      const mark = this.place(this.marks, cell, this.film.glow);
      if (kind !== "hit") svgElement(mark, "rect", { x: -47, y: -47, width: 94, height: 94, rx: 13, class: `m3-${kind}` });
    }
  }

  /** Resolves when the animation is over. A timer, since animations in a hidden tab never finish. */
  animate(node, frames, milliseconds, easing = "ease-in-out") {
    if (!node) return undefined;
    const duration = milliseconds / this.speed;
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) node.animate(frames, { duration, easing, fill: "both" });
    return new Promise((resolve) => setTimeout(resolve, duration));
  }

  offset(from, to) {
    const [x, y] = [this.colOf(to) - this.colOf(from), this.rowOf(to) - this.rowOf(from)];
    return `translate(${x * CELL}px, ${y * CELL}px)`;
  }

  /** Two pieces start to trade places, and go back. */
  refuse([a, b]) {
    const nudge = (from, to) =>
      this.animate(this.nodes.pieces[from], { transform: ["none", this.offset(from, to), "none"] }, 380);
    return Promise.all([nudge(a, b), nudge(b, a)]);
  }

  /** Animates from the step on show to `step`. It stops early once `wanted()` is false. */
  async advance(step, wanted) {
    if (step.hit?.length) await this.strike(step);
    if (!wanted()) return;
    const before = this.stacks;
    this.show(step);
    if (step.hit) await Promise.all(step.conveyed ? this.convey(step) : this.fall(step, before));
    else await Promise.all(step.swap ? this.swap(step.swap) : this.change(before));
  }

  swap([a, b]) {
    if (a === b) return [this.animate(this.nodes.pieces[a], { transform: ["none", "scale(1.35)", "none"] }, 260)];
    const slide = (from, to) => this.animate(this.nodes.pieces[to], { transform: [this.offset(to, from), "none"] }, 260);
    return [slide(a, b), slide(b, a)];
  }

  /** A shuffle, what makers have made, or countdowns that tick. */
  change(before) {
    const grow = { transform: ["scale(.3)", "scale(1.15)", "none"] };
    return Object.entries(this.nodes).flatMap(([layer, nodes]) =>
      nodes.map((node, cell) => before[layer][cell] !== this.stacks[layer][cell] && this.animate(node, grow, 480)),
    );
  }

  convey(step) {
    return this.nodes.pieces.map((node, cell) => {
      const origin = step.origin[cell];
      const glides = origin >= 0 && this.distance(cell, origin) === 1;
      const frames = glides ? { transform: [this.offset(cell, origin), "none"] } : { opacity: [0, 1] };
      return origin !== cell && this.animate(node, frames, 480);
    });
  }

  distance(a, b) {
    return Math.abs(this.rowOf(a) - this.rowOf(b)) + Math.abs(this.colOf(a) - this.colOf(b));
  }

  strike(step) {
    this.mark(step.hit, "hit");
    const cleared = new Set(step.cleared);
    const pop = { transform: ["none", "scale(1.2)", "scale(0)"] };
    const shake = { transform: ["none", "rotate(-9deg)", "rotate(9deg)", "none"] };
    for (const cell of step.fired) {
      const ring = this.place(this.effects, cell);
      svgElement(ring, "circle", { r: 45, class: "m3-ring" });
      this.animate(ring, { transform: ["scale(.4)", "scale(3)"], opacity: [1, 0] }, 400, "ease-out");
    }
    const length = step.fired.length ? 440 : 300;
    return Promise.all(
      step.hit.flatMap((cell) => [
        this.animate(this.nodes.pieces[cell], cleared.has(cell) ? pop : shake, length),
        this.animate(this.nodes.over[cell], shake, length),
      ]),
    );
  }

  /** A shift from a cell by so many cells, the way that its pieces fall. */
  ahead(cell, cells) {
    const [down, across] = this.film.ways[cell];
    return `translate(${across * cells * CELL}px, ${down * cells * CELL}px)`;
  }

  fall(step, before) {
    const made = new Set(step.made);
    const falls = this.nodes.pieces.map((node, cell) => {
      const origin = step.origin[cell];
      if (!node || (origin === cell && !made.has(origin))) return undefined;
      const enters = this.enters(cell, step.origin);
      const height = enters ? this.enteringWith(cell, step.origin) : this.distance(cell, origin);
      const start = enters ? this.ahead(cell, -height) : this.offset(cell, origin);
      const frames = [
        { transform: `${start} scale(${made.has(origin) ? 1.6 : 1})`, opacity: enters ? 0 : 1, easing: "ease-in" },
        { transform: "none", opacity: 1, offset: 0.76, easing: "ease-out" },
        { transform: this.ahead(cell, -0.07), offset: 0.88, easing: "ease-in" },
        { transform: "none", opacity: 1 },
      ];
      if (enters && origin >= 0) this.leave(origin, before.pieces[origin], 260); // into a portal
      return this.animate(node, frames, 230 + 120 * Math.sqrt(height), "linear");
    });
    return [...falls, ...step.collected.map(([cell, stack]) => this.leave(cell, stack, 520))];
  }

  async leave(cell, stack, milliseconds) {
    const ghost = this.place(this.effects, cell, stack);
    const frames = { transform: ["none", `${this.ahead(cell, 0.7)} scale(.5)`], opacity: [1, 0] };
    await this.animate(ghost, frames, milliseconds);
    ghost.remove();
  }

  /** Whether the piece on a cell is new, or came from where no fall leads: out of a portal. */
  enters(cell, origins) {
    const origin = origins[cell];
    if (!this.nodes.pieces[cell]) return false;
    if (origin < 0 || !this.film.has_portals) return origin < 0;
    const [down, across] = this.film.ways[origin];
    const forward = down * (this.rowOf(cell) - this.rowOf(origin)) + across * (this.colOf(cell) - this.colOf(origin));
    return 2 * forward < this.distance(cell, origin);
  }

  /** The pieces that enter in a line together keep their spacing, so they all fall as far as they are many. */
  enteringWith(cell, origins) {
    const [down, across] = this.film.ways[cell];
    let count = 1;
    for (const sign of [1, -1]) {
      const along = (cells) => this.numberOf(this.rowOf(cell) + cells * down, this.colOf(cell) + cells * across);
      for (let cells = sign; this.enters(along(cells), origins); cells += sign) count += 1;
    }
    return count;
  }
}
