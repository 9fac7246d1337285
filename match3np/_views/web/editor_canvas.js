// The editor's board and palette. It turns drags into strokes; only the kernel knows what they do. Needs board.js.

const SIDES = ["right", "bottom", "left", "top"];
const ERASER = "-";

function toggle(parent, label, title, onChange) {
  const element = button(parent, label, () => {
    element.ariaPressed = String(element.ariaPressed !== "true");
    onChange?.();
  });
  return Object.assign(element, { title, ariaPressed: "false" });
}

function numberField(parent, label, onchange) {
  const field = htmlElement(parent, "label", "field");
  htmlElement(field, "span", "about", label);
  return Object.assign(htmlElement(field, "input", "input"), { type: "number", min: 1, onchange });
}

class Palette {
  constructor(parent, board) {
    Object.assign(this, { board, brush: null });
    this.swatches = htmlElement(parent, "div", "swatches");
    const row = htmlElement(parent, "div", "row");
    this.about = htmlElement(row, "div", "brush");
    this.number = numberField(row, "Layers");
    this.more = toggle(row, "More", "Show every obstacle and tile", () => this.load(this.entries));
  }

  load(entries) {
    this.entries = entries;
    if (!entries.some((entry) => entry.brush === this.brush)) {
      this.pick(entries.find((entry) => entry.is_at_hand && entry.most) ?? entries.find(({ brush }) => brush === "#"));
    }
    const showsAll = this.more.ariaPressed === "true" || !entries.some((entry) => entry.is_at_hand && entry.most);
    this.swatches.replaceChildren();
    for (const entry of entries.filter(({ is_at_hand, brush }) => showsAll || is_at_hand || brush === this.brush)) {
      const swatch = button(this.swatches, "", () => this.pick(entry));
      Object.assign(swatch, { title: entry.name, ariaLabel: entry.name, ariaPressed: String(entry.brush === this.brush) });
      this.board.icon(swatch, entry.icon);
    }
  }

  pick(entry) {
    this.brush = entry.brush;
    for (const swatch of this.swatches.children) swatch.ariaPressed = String(swatch.title === entry.name);
    this.about.replaceChildren();
    htmlElement(this.about, "strong", "brush-name", entry.name);
    htmlElement(this.about, "div", "about", entry.about ?? "");
    this.number.parentElement.hidden = !(entry.most > 1);
    this.number.previousSibling.textContent = entry.meaning;
    Object.assign(this.number, { max: entry.most, value: entry.usual ?? "" });
  }
}

class Canvas {
  /** `onStroke` gets the whole stroke each time that it grows. */
  constructor(parent, onStroke) {
    Object.assign(this, { onStroke, stroke: null, board: new Board(parent) });
    const { svg } = this.board;
    svg.onpointerdown = (event) => this.begin(event);
    svg.onpointermove = (event) => this.stroke && this.extend(this.board.pointAt(event));
    svg.onpointerup = svg.onpointercancel = () => (this.stroke = null);
    svg.oncontextmenu = (event) => (event.stopPropagation(), false);
  }

  load(panel) {
    const { board } = this;
    board.load(panel);
    board.show(panel.frame);
    const outline = (cell, name) =>
      svgElement(board.place(board.effects, cell), "rect", { x: -45, y: -45, width: 90, height: 90, rx: 13, class: name });
    panel.holes.forEach((isHole, cell) => isHole && outline(cell, "m3-hole"));
    for (const { cells, severity } of panel.findings.toReversed()) for (const cell of cells) outline(cell, `m3-${severity}`);
  }

  begin(event) {
    if (event.button === 1) return;
    this.board.svg.setPointerCapture(event.pointerId);
    this.stroke = { stroke: Math.random(), erases: event.button === 2, dabs: [] };
    this.extend((this.point = this.board.pointAt(event)));
  }

  /** A quick hand skips cells, so all of the way from the last point is painted. */
  extend(point) {
    const [from, { dabs }] = [this.point, this.stroke];
    const steps = Math.ceil(4 * Math.hypot(point[0] - from[0], point[1] - from[1])) || 1;
    const known = dabs.length;
    for (let step = 1; step <= steps; step += 1) {
      const [y, x] = from.map((start, axis) => start + ((point[axis] - start) * step) / steps);
      const [row, col] = [Math.round(y), Math.round(x)];
      const nearness = [x - col, y - row, col - x, row - y];
      // A stroke keeps its first side, so that a drag draws a straight wall.
      const side = dabs[0]?.[2] ?? SIDES[nearness.indexOf(Math.max(...nearness))];
      const isNew = !dabs.some((dab) => dab[0] === row && dab[1] === col);
      if (isNew && this.board.numberOf(row, col) !== null) dabs.push([row, col, side]);
    }
    this.point = point;
    if (dabs.length === known) return;
    this.board.mark(dabs.slice(known).map(([row, col]) => this.board.numberOf(row, col)), "hit");
    this.onStroke(this.stroke);
  }
}
