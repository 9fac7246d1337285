// The editor's win rate, and its fields for the keys of a level. Needs board.js and editor_canvas.js.

class Gauge {
  constructor(parent) {
    this.root = htmlElement(parent, "div", "gauge");
    const head = htmlElement(this.root, "div", "row");
    this.value = htmlElement(head, "div", "rate", "…");
    const words = htmlElement(head, "div", "titles");
    [this.interval, this.games] = [0, 1].map(() => htmlElement(words, "div", "about"));
    const scale = htmlElement(this.root, "div", "scale");
    this.band = htmlElement(scale, "div", "band");
    this.earlier = Object.assign(htmlElement(scale, "div", "earlier"), { title: "The last version" });
    this.change = htmlElement(this.root, "div", "change");
  }

  /** Until a version has its first games, the old figure stays, dimmed. */
  show({ value, interval, games, band, earlier, change, trend, error, is_final }, isValid) {
    const state = error || !isValid ? "invalid" : !value ? "waiting" : is_final ? "final" : "playing";
    this.root.dataset.state = state;
    if (state === "waiting") {
      this.slow ??= setTimeout(() => (this.games.textContent = "Playing. A first game may have to compile."), 1500);
      return;
    }
    this.slow = clearTimeout(this.slow);
    this.value.textContent = value ?? "–";
    this.interval.textContent = interval ?? (value ? "on average: there are no goals" : "");
    this.games.textContent = games ?? "";
    this.change.textContent = error ?? (isValid ? change : "The level cannot be played as it is.") ?? "";
    this.change.dataset.trend = trend ?? "";
    [this.band.hidden, this.earlier.hidden] = [!band, earlier === undefined];
    if (band) Object.assign(this.band.style, { left: `${100 * band[0]}%`, width: `${100 * (band[1] - band[0])}%` });
    this.earlier.style.left = `${100 * earlier}%`;
  }
}

class KeysForm {
  /** `set(key, value)` is called with what was typed. */
  constructor(parent, board, set) {
    Object.assign(this, { board, set });
    const row = htmlElement(parent, "div", "row");
    const resize = () => set("size", [this.rows, this.cols].map((side) => Math.round(side.value)));
    this.moves = numberField(row, "Moves", () => set("moves", this.moves.value));
    [this.rows, this.cols] = ["Rows", "Columns"].map((label) => numberField(row, label, resize));
    htmlElement(parent, "div", "about", "Colors");
    this.colors = htmlElement(parent, "div", "swatches");
    htmlElement(parent, "div", "about", "Goals");
    this.goals = htmlElement(parent, "div", "goal-rows");
    this.adder = Object.assign(htmlElement(parent, "select", "input"), { ariaLabel: "Add a goal" });
    this.adder.onchange = () => {
      const [name, , isObstacle] = this.panel.goal_names.find(([known]) => known === this.adder.value);
      set("goals", [...this.typedGoals(), { name, amount: isObstacle ? "all" : name === "score" ? "1000" : "10", hits: false }]);
    };
  }

  load(panel) {
    this.panel = panel;
    for (const name of ["moves", "rows", "cols"]) this[name].value = panel[name];
    this.rows.max = this.cols.max = panel.max_side;
    this.colors.replaceChildren();
    for (const { name, icon, is_on } of panel.colors) {
      const chosen = () => [...this.colors.children].filter((color) => color.ariaPressed === "true");
      const swatch = toggle(this.colors, "", name, () => this.set("colors", chosen().map((color) => color.title)));
      Object.assign(swatch, { ariaPressed: String(is_on), ariaLabel: `${name} in play` }).classList.add("m3-color");
      this.board.icon(swatch, icon);
    }
    // Rows that stay keep the focus.
    const names = panel.goals.map(({ name }) => name);
    if (String(names) !== String(this.goalRows?.map(({ name }) => name))) {
      this.goals.replaceChildren();
      this.goalRows = panel.goals.map((goal) => this.addGoal(goal));
    }
    panel.goals.forEach(({ amount, hits }, n) => ([this.goalRows[n].amount.value, this.goalRows[n].hits.checked] = [amount, hits]));
    const free = panel.goal_names.filter(([name]) => !names.includes(name));
    this.adder.replaceChildren(new Option("Add a goal…", ""), ...free.map(([name, words]) => new Option(words, name)));
  }

  typedGoals() {
    return this.goalRows.map(({ name, amount, hits }) => ({ name, amount: amount.value, hits: hits.checked }));
  }

  addGoal({ name, icon }) {
    const [, words, isObstacle] = this.panel.goal_names.find(([known]) => known === name);
    const row = htmlElement(this.goals, "div", "row");
    const onchange = () => this.set("goals", this.typedGoals());
    this.board.icon(row, icon);
    htmlElement(row, "span", "goal-name", words).title = words;
    const label = Object.assign(htmlElement(row, "label", "about"), { hidden: !isObstacle, title: "Count layers taken" });
    const hits = Object.assign(htmlElement(label, "input", "check"), { type: "checkbox", onchange });
    label.append(" hits");
    const amount = Object.assign(htmlElement(row, "input", "input"), { ariaLabel: `Goal of ${words}`, onchange });
    button(row, "×", () => this.set("goals", this.typedGoals().filter((goal) => goal.name !== name))).title = `Drop ${words}`;
    return { name, amount, hits };
  }
}
