// Turns clicks and drags into requests to the kernel, which alone knows what is legal. Needs player.js.

class Hand {
  constructor(player, model) {
    Object.assign(this, { player, model, selected: null, pressed: null });
    const row = htmlElement(player.root, "div", "actions");
    this.hint = button(row, "Hint", () => this.ask("hint"));
    this.undo = button(row, "Undo", () => this.ask("undo"));
    button(row, "New game", () => this.ask("deal"));
    const svg = player.board.svg;
    svg.onpointerdown = (event) => this.press(event);
    svg.onpointermove = (event) => this.drag(event);
    svg.onpointerup = () => this.release();
    svg.onpointercancel = () => (this.pressed = null);
    player.onRest = () => this.refresh();
  }

  get live() {
    return this.player.atEnd && !this.player.film.over;
  }

  refresh() {
    this.selected = this.pressed = null;
    this.hint.disabled = this.player.film.over;
    this.undo.disabled = this.player.film.moves_used === 0;
    this.player.root.classList.toggle("m3-live", this.live);
  }

  ask(action, cells) {
    // The kernel ignores a request about a board that has since changed.
    this.model.send({ action, cells, revision: this.player.film.revision });
    clearTimeout(this.waiting);
    this.waiting = setTimeout(() => this.player.say("Waiting for the kernel. It may be compiling, busy, or gone."), 2000);
  }

  press(event) {
    if (event.button !== 0 || this.player.film.over) return;
    if (this.player.playing) this.player.seek(this.player.last);
    if (!this.live) return this.player.say("This is an earlier step. Go to the end to play on.");
    this.pressed = this.player.board.cellAt(event);
    this.player.board.svg.setPointerCapture(event.pointerId);
  }

  drag(event) {
    const cell = this.player.board.cellAt(event);
    if (this.pressed !== null && cell !== null && this.touch(this.pressed, cell)) this.play(this.pressed, cell);
  }

  release() {
    const [first, cell] = [this.selected, this.pressed];
    this.pressed = null;
    if (cell === null) return;
    const tappable = this.player.film.taps.includes(cell);
    if (first !== null && (first === cell ? tappable : this.touch(first, cell))) return this.play(first, cell);
    this.select(first === cell || !this.player.board.nodes[cell] ? null : cell);
    if (this.selected !== null && tappable) this.player.say("Click it again to fire it, or swap it.");
  }

  touch(a, b) {
    const board = this.player.board;
    return Math.abs(board.rowOf(a) - board.rowOf(b)) + Math.abs(board.colOf(a) - board.colOf(b)) === 1;
  }

  select(cell) {
    this.selected = cell;
    this.player.board.mark(cell === null ? [] : [cell], "selected");
    this.player.describe();
  }

  play(from, to) {
    this.pressed = null;
    this.select(null);
    this.ask("play", [from, to]);
  }

  update() {
    clearTimeout(this.waiting);
    const film = this.model.get("_film");
    this.player.load(film, film.steps.length - 1);
    if (film.fresh > 0) this.player.playFrom(this.player.last - film.fresh);
  }

  answer({ hint, refused, note }) {
    clearTimeout(this.waiting);
    this.player.seek(this.player.last);
    if (hint) this.player.board.mark(hint, "hint");
    if (refused) this.player.board.refuse(refused);
    if (note) this.player.say(note);
  }
}

function render({ model, el }) {
  const player = new Player(el);
  const hand = new Hand(player, model);
  const film = model.get("_film");
  player.load(film, film.over ? 0 : film.steps.length - 1);
  const handlers = Object.entries({ "change:_film": () => hand.update(), "msg:custom": (reply) => hand.answer(reply) });
  for (const [event, handler] of handlers) model.on(event, handler);
  return () => {
    for (const [event, handler] of handlers) model.off(event, handler);
    player.seek(0);
  };
}

export default { render };
