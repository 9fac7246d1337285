// Puts the editor together, and talks to the kernel (see level_editor.py). Needs kernel.js and the other editor_*.js.

class Editor {
  constructor(parent, model) {
    Object.assign(this, { model, queue: [] });
    this.root = Object.assign(htmlElement(parent, "div", "player m3-editor"), { tabIndex: -1 });
    this.kernel = new Kernel(model, this.root, "Nothing can be painted or saved");
    this.root.dataset.lmSuppressShortcuts = "true"; // keys pressed here are not the notebook's
    this.root.onkeydown = (event) => this.shortcut(event);
    const [main, side] = ["main-column", "side-column"].map((name) => htmlElement(this.root, "div", name));
    this.name = htmlElement(htmlElement(main, "div", "titles"), "div", "name");
    this.gauge = new Gauge(main);
    this.canvas = new Canvas(main, (stroke) => this.paint(stroke));
    const tools = htmlElement(main, "div", "actions");
    [this.undo, this.redo] = ["Undo", "Redo"].map((name) => button(tools, name, () => this.ask({ action: name.toLowerCase() })));
    this.mirrors = [toggle(tools, "Mirror ↔", "Mirror left and right"), toggle(tools, "Mirror ↕", "Mirror top and bottom")];
    this.palette = new Palette(htmlElement(side, "div", "section"), this.canvas.board);
    this.findings = htmlElement(main, "div", "findings");
    const set = (key, value) => this.ask({ action: "set", key, value });
    this.form = new KeysForm(htmlElement(side, "div", "section"), this.canvas.board, set);
    const saving = htmlElement(side, "div", "section");
    const row = htmlElement(saving, "div", "row");
    this.file = Object.assign(htmlElement(row, "input", "input m3-file"), { ariaLabel: "File" });
    this.save = button(row, "Save", () => this.ask({ action: "save", path: this.file.value, force: false }));
    this.save.classList.add("m3-main");
    this.note = Object.assign(htmlElement(saving, "div", "status"), { role: "status" });
    // A button of its own, away from Save, so that no double click replaces a file.
    this.replace = button(saving, "Replace it", () => this.ask({ action: "save", path: this.askedAbout, force: true }));
    this.replace.hidden = true;
    this.file.oninput = () => this.describe({});
  }

  shortcut(event) {
    if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || event.target.matches("input:not([type=checkbox])")) return;
    event.preventDefault();
    (event.shiftKey ? this.redo : this.undo).click();
  }

  paint({ stroke, erases, dabs }) {
    const number = this.palette.number.value === "" ? null : Math.round(this.palette.number.value);
    const mirrors = this.mirrors.map((mirror) => mirror.ariaPressed === "true");
    this.ask({ action: "paint", stroke, dabs: [...dabs], brush: erases ? ERASER : this.palette.brush, number, mirrors });
  }

  /** One request is under way at a time. A stroke that waits gives way to its longer self. */
  ask(request) {
    if (this.queue.length > 1 && request.stroke && this.queue.at(-1).stroke === request.stroke) this.queue.pop();
    if (this.queue.push(request) === 1) this.send();
  }

  send() {
    this.waiting = this.kernel.send(this.queue[0], () => this.say("Waiting for the kernel. It may be busy, or gone.", true));
  }

  /** The kernel answers each request once. */
  answer(reply) {
    if (reply.estimate) return this.estimate(reply.estimate);
    clearTimeout(this.waiting);
    this.queue.shift();
    if (this.queue.length) return this.send();
    this.canvas.board.mark([], "hit");
    if (reply.is_error) this.keepingFocus(() => this.form.load(this.model.get("_panel")));
    this.describe(reply);
  }

  describe({ note, is_error, asks_about }) {
    [this.askedAbout, this.replace.hidden] = [asks_about, !asks_about];
    this.say(note ?? (this.model.get("_panel").is_changed ? "There are changes to save." : ""), is_error);
  }

  say(text, isAlert) {
    this.note.textContent = text;
    this.note.classList.toggle("m3-alert", Boolean(isAlert));
  }

  /** A button that is replaced or disabled would take the focus along, and the shortcuts with it. */
  keepingFocus(change) {
    const had = this.root.getRootNode().activeElement;
    const wasWithin = this.root.contains(had);
    change();
    if (wasWithin && (!had.isConnected || had.disabled)) this.root.focus({ preventScroll: true });
  }

  load() {
    const panel = this.model.get("_panel");
    this.name.textContent = panel.name;
    this.canvas.load(panel);
    this.palette.load(panel.palette);
    this.form.load(panel);
    [this.undo.disabled, this.redo.disabled, this.save.disabled] = [!panel.can_undo, !panel.can_redo, !panel.is_valid];
    if (panel.file !== this.knownFile) this.file.value = this.knownFile = panel.file;
    this.findings.replaceChildren();
    for (const { text, severity } of panel.findings) htmlElement(this.findings, "div", `finding m3-${severity}`, text);
    const unseen = panel.n_findings - panel.findings.length;
    if (unseen) htmlElement(this.findings, "div", "about", `and ${unseen} more`);
    this.estimate();
  }

  /** If no newer one comes by itself, it is asked for. */
  estimate(estimate = this.model.get("_estimate")) {
    const isValid = this.model.get("_panel").is_valid;
    this.gauge.show(estimate, isValid);
    clearTimeout(this.polling);
    if (!isValid || estimate.is_final || estimate.error) return;
    this.polling = setTimeout(() => this.kernel.send({ action: "poll" }, () => {}), 600);
  }
}

function render({ model, el }) {
  const editor = new Editor(el, model);
  const handlers = Object.entries({
    "change:_panel": () => editor.keepingFocus(() => editor.load()),
    "change:_estimate": () => editor.estimate(),
    "msg:custom": (reply) => editor.answer(reply),
  });
  for (const [event, handler] of handlers) model.on(event, handler);
  editor.load();
  editor.ask({ action: "look" });
  return () => {
    clearTimeout(editor.polling);
    for (const [event, handler] of handlers) model.off(event, handler);
  };
}

export default { render };
