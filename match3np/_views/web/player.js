// A board with the goals, the moves left, and controls to step or play through a film. Needs board.js.

const ICONS = {
  first: "M5 4h2v12H5zM16 4v12l-8-6z",
  back: "M13 3l2 2-5 5 5 5-2 2-7-7z",
  play: "M6 3l11 7-11 7z",
  pause: "M5 4h4v12H5zM11 4h4v12h-4z",
  next: "M7 3L5 5l5 5-5 5 2 2 7-7z",
  last: "M13 4h2v12h-2zM4 4v12l8-6z",
};
const SPEEDS = [1, 2, 4, 0.5];

function iconButton(parent, label, action, icon) {
  const element = button(parent, label, action);
  element.replaceChildren();
  svgElement(svgElement(element, "svg", { viewBox: "0 0 20 20" }), "path", { d: ICONS[icon] });
  return element;
}

class Player {
  constructor(parent) {
    this.root = htmlElement(parent, "div", "player");
    const head = htmlElement(this.root, "div", "head");
    const titles = htmlElement(head, "div", "titles");
    this.name = htmlElement(titles, "div", "name");
    this.about = htmlElement(titles, "div", "about");
    this.score = this.counter(head, "score", "score");
    this.movesLeft = this.counter(head, "left", "moves left");
    this.goals = htmlElement(this.root, "div", "goals");
    this.board = new Board(this.root);
    this.key = htmlElement(this.root, "div", "key");
    this.note = htmlElement(this.root, "div", "note");
    this.addControls(htmlElement(this.root, "div", "controls"));
    this.run = 0; // counts requests, so that a new one ends the animation of the last
    this.onRest = () => {};
  }

  counter(parent, name, label) {
    const box = htmlElement(parent, "div", "counter");
    const number = htmlElement(box, "div", name);
    htmlElement(box, "div", "about", label);
    return number;
  }

  addControls(row) {
    const toggle = () => (this.playing ? this.seek(this.index) : this.playFrom(this.atEnd ? 0 : this.index));
    this.backward = [
      iconButton(row, "Start", () => this.seek(0), "first"),
      iconButton(row, "Step back", () => this.seek(this.index - 1), "back"),
    ];
    this.toggle = iconButton(row, "Play", toggle, "play");
    this.toggle.classList.add("m3-main");
    this.forward = [
      iconButton(row, "Step forward", () => this.playFrom(this.index, this.index + 1), "next"),
      iconButton(row, "End", () => this.seek(this.last), "last"),
    ];
    this.slider = Object.assign(htmlElement(row, "input", "slider"), { type: "range", min: 0, title: "Step" });
    this.slider.oninput = () => this.seek(Number(this.slider.value));
    const speed = button(row, "Speed", () => {
      this.board.speed = SPEEDS[(SPEEDS.indexOf(this.board.speed) + 1) % SPEEDS.length];
      speed.textContent = `${this.board.speed}×`;
    });
    speed.textContent = "1×";
  }

  get last() {
    return this.film.steps.length - 1;
  }

  get atEnd() {
    return this.index === this.last;
  }

  load(film, index = 0) {
    this.film = film;
    this.name.textContent = film.name;
    this.about.textContent = film.about;
    this.root.style.maxWidth = `${Math.max(400, Math.min(600, film.cols * 52 + 50))}px`;
    this.slider.max = this.last;
    this.board.load(film);
    this.key.replaceChildren();
    for (const { name, icon, about } of film.key) {
      const entry = Object.assign(htmlElement(this.key, "span", "entry"), { title: about });
      this.board.icon(entry, icon);
      entry.append(name);
    }
    this.seek(index);
  }

  seek(index) {
    this.run += 1;
    this.index = Math.max(0, Math.min(index, this.last));
    this.board.show(this.film.steps[this.index]);
    this.rest();
  }

  async playFrom(index, until = this.last) {
    this.seek(index);
    const run = this.run;
    const wanted = () => run === this.run;
    this.setPlaying(true);
    while (this.index < Math.min(until, this.last)) {
      const step = this.film.steps[(this.index += 1)];
      this.describe();
      await this.board.advance(step, wanted);
      if (wanted() && this.index < until && this.film.steps[this.index + 1]?.swap) {
        await new Promise((resolve) => setTimeout(resolve, 260 / this.board.speed));
      }
      if (!wanted()) return;
    }
    this.rest();
  }

  /** While nothing moves, the cells that the coming wave will hit are lit. */
  rest() {
    this.setPlaying(false);
    this.board.mark(this.film.steps[this.index + 1]?.hit ?? [], "hit");
    this.describe();
    this.onRest();
  }

  setPlaying(playing) {
    this.playing = playing;
    this.root.dataset.playing = playing;
    this.toggle.title = playing ? "Pause" : "Play";
    this.toggle.querySelector("path").setAttribute("d", ICONS[playing ? "pause" : "play"]);
  }

  describe() {
    const step = this.film.steps[this.index];
    this.score.textContent = step.score;
    this.movesLeft.textContent = step.moves_left;
    this.say(step.note, step.end);
    this.slider.value = this.index;
    for (const element of this.backward) element.disabled = this.index === 0;
    for (const element of this.forward) element.disabled = this.atEnd;
    this.toggle.disabled = this.slider.disabled = this.last === 0;
    this.goals.replaceChildren();
    step.goals.forEach((progress, number) => this.addGoal(this.film.goals[number], progress));
  }

  addGoal({ name, icon }, [text, share]) {
    const chip = htmlElement(this.goals, "div", share >= 1 ? "goal m3-met" : "goal");
    chip.style.setProperty("--m3-share", `${100 * share}%`);
    this.board.icon(chip, icon);
    htmlElement(chip, "span", "progress", text);
    htmlElement(chip, "span", "about", share >= 1 ? `${name} ✓` : name);
  }

  say(text, end = "") {
    this.note.textContent = text;
    this.note.dataset.end = end;
  }
}
