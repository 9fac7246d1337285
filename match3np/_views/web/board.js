// Draws the steps of a film (see film.py) on an SVG board, and animates from one step to the next.
// It knows no rules: every piece, hit and fall comes from Python.

const CELL = 100;
const MARGIN = 70; // from the center of an edge cell to the edge of the picture

function svgElement(parent, tag, attributes = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  parent.append(element);
  return element;
}

class Board {
  constructor(parent) {
    this.svg = svgElement(parent, "svg", { class: "m3-board", role: "img", "aria-label": "The board" });
    this.speed = 1;
  }

  load(film) {
    const { rows, cols } = (this.film = film);
    const [width, height] = [cols, rows].map((cells) => (cells - 1) * CELL + 2 * MARGIN);
    this.svg.setAttribute("viewBox", `${-MARGIN} ${-MARGIN} ${width} ${height}`);
    this.svg.style.maxWidth = `${width * Math.min(0.52, 5.4 / Math.max(rows, cols))}px`;
    this.svg.innerHTML = film.definitions + film.floor; // our own artwork, with no text of a user's in it
    this.jelly = svgElement(this.svg, "g");
    this.marks = svgElement(this.svg, "g", { class: "m3-marks" });
    // An inner picture clips the pieces that wait above the board.
    const box = { x: -CELL / 2, y: -CELL / 2, width: cols * CELL, height: rows * CELL };
    this.pieces = svgElement(this.svg, "svg", { ...box, viewBox: Object.values(box).join(" "), class: "m3-pieces" });
    svgElement(this.svg, "g").innerHTML = film.fixtures;
    this.effects = svgElement(this.svg, "g");
  }

  rowOf(cell) {
    return Math.floor(cell / this.film.cols);
  }

  colOf(cell) {
    return cell % this.film.cols;
  }

  /** The cell under the pointer, or null off the board. */
  cellAt(event) {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    const [row, col] = [point.y, point.x].map((units) => Math.round(units / CELL));
    return row >= 0 && col >= 0 && row < this.film.rows && col < this.film.cols ? row * this.film.cols + col : null;
  }

  /** A group on a cell, whose own transform is free for animations. */
  place(layer, cell, ...sprites) {
    const transform = `translate(${this.colOf(cell) * CELL} ${this.rowOf(cell) * CELL})`;
    const group = svgElement(svgElement(layer, "g", { transform }), "g");
    for (const name of sprites) svgElement(group, "use", { href: `#${this.film.ids[name]}` });
    return group;
  }

  show(step) {
    for (const layer of [this.jelly, this.marks, this.pieces, this.effects]) layer.replaceChildren();
    [...step.jelly].forEach((layers, cell) => layers !== "0" && this.place(this.jelly, cell, `jelly${layers}`));
    this.tokens = step.pieces.split(" ");
    this.nodes = this.tokens.map((token, cell) => {
      if (token === "#" || token === ".") return null;
      const node = this.place(this.pieces, cell, ...(token.endsWith("L") ? [token.slice(0, -1), "lock"] : [token]));
      Object.assign(node.dataset, { cell, token });
      return node;
    });
  }

  mark(cells, kind) {
    this.marks.replaceChildren();
    for (const cell of cells) {
      const mark = this.place(this.marks, cell, "glow");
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
      this.animate(this.nodes[from], { transform: ["none", this.offset(from, to), "none"] }, 380);
    return Promise.all([nudge(a, b), nudge(b, a)]);
  }

  /** Animates from the step on show to `step`. It stops early once `wanted()` is false. */
  async advance(step, wanted) {
    if (step.hit) await this.strike(step);
    if (!wanted()) return;
    const before = this.tokens;
    this.show(step);
    if (step.hit) await Promise.all(this.fall(step, before));
    else await Promise.all(step.swap ? this.swap(step.swap) : this.change(before));
  }

  swap([a, b]) {
    if (a === b) return [this.animate(this.nodes[a], { transform: ["none", "scale(1.35)", "none"] }, 260)];
    const slide = (from, to) => this.animate(this.nodes[to], { transform: [this.offset(to, from), "none"] }, 260);
    return [slide(a, b), slide(b, a)];
  }

  /** A shuffle, or chocolate that spreads. */
  change(before) {
    const grow = { transform: ["scale(0) rotate(-90deg)", "none"] };
    return this.nodes.map((node, cell) => before[cell] !== this.tokens[cell] && this.animate(node, grow, 520));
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
    return Promise.all(step.hit.map((cell) => this.animate(this.nodes[cell], cleared.has(cell) ? pop : shake, length)));
  }

  fall(step, before) {
    const made = new Set(step.made);
    const falls = this.nodes.map((node, cell) => {
      const origin = step.origin[cell];
      if (!node || (origin === cell && !made.has(origin))) return undefined;
      const enters = this.enters(cell, step.origin);
      const height = enters ? this.enteringWith(cell, step.origin) : this.rowOf(cell) - this.rowOf(origin);
      const start = enters ? `translateY(${-height * CELL}px)` : this.offset(cell, origin);
      const frames = [
        { transform: `${start} scale(${made.has(origin) ? 1.6 : 1})`, opacity: enters ? 0 : 1, easing: "ease-in" },
        { transform: "none", opacity: 1, offset: 0.76, easing: "ease-out" },
        { transform: "translateY(-7px)", offset: 0.88, easing: "ease-in" },
        { transform: "none", opacity: 1 },
      ];
      if (enters && origin >= 0) this.leave(origin, before[origin], 260); // into a portal
      return this.animate(node, frames, 230 + 120 * Math.sqrt(height), "linear");
    });
    return [...falls, ...step.collected.map((cell) => this.leave(cell, "I", 520))];
  }

  async leave(cell, sprite, milliseconds) {
    const ghost = this.place(this.effects, cell, sprite);
    await this.animate(ghost, { transform: ["none", "translateY(70px) scale(.5)"], opacity: [1, 0] }, milliseconds);
    ghost.remove();
  }

  /** Whether the piece on a cell is new, or came from where no fall leads: out of a portal. */
  enters(cell, origins) {
    const origin = origins[cell];
    if (!this.nodes[cell]) return false;
    return origin < 0 || this.rowOf(cell) - this.rowOf(origin) < Math.abs(this.colOf(cell) - this.colOf(origin));
  }

  /** The pieces that enter a column together keep their spacing, so they all fall as far as they are many. */
  enteringWith(cell, origins) {
    let count = 1;
    for (const stride of [this.film.cols, -this.film.cols]) {
      for (let other = cell + stride; this.enters(other, origins); other += stride) count += 1;
    }
    return count;
  }
}
