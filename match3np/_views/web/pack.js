// Sorts, filters and pages a pack's table, and opens its rows.

/** Pictures come in packed blocks (see pack.py), each of which is unpacked when it is first needed. */
class Pictures {
  constructor({ size, blocks }) {
    Object.assign(this, { size, blocks, unpacked: [] });
  }

  async fill(image, number) {
    const block = Math.floor(number / this.size);
    const pictures = await (this.unpacked[block] ??= this.unpack(this.blocks[block]));
    image.src = `data:image/svg+xml,${encodeURIComponent(pictures[number % this.size])}`;
  }

  unpack(text) {
    const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  }
}

class LevelTable {
  constructor(table) {
    this.body = table.tBodies[0];
    this.rows = [...this.body.rows];
    this.headers = [...table.querySelectorAll("thead th")];
    this.pictures = new Pictures(JSON.parse(document.getElementById("pictures").textContent));
    this.watcher = new IntersectionObserver((entries) => this.draw(entries), { rootMargin: "600px" });
    [this.search, this.filter] = document.querySelector(".filters").children;
    [this.count, this.more] = document.querySelector(".paging").children;
    this.dialog = document.querySelector("dialog");
    const page = Number(table.dataset.page);
    this.search.oninput = this.filter.onchange = () => this.show(page);
    this.more.onclick = () => this.show(this.body.rows.length + page);
    for (const header of this.headers) header.onclick = () => (this.sortBy(header), this.show(page));
    this.body.onclick = (event) => this.open(event.target.closest("tr"));
    this.body.onkeydown = (event) => event.key === "Enter" && (event.preventDefault(), this.open(event.target));
    this.dialog.onclick = (event) => event.target.matches("dialog, button") && this.dialog.close();
    for (const plot of document.querySelectorAll(".plot")) {
      plot.onclick = (event) => (event.preventDefault(), this.follow(event.target.closest("a")?.getAttribute("href")));
    }
    this.show(page);
    this.follow(location.hash);
  }

  follow(link) {
    const row = this.rows.find((row) => `#${row.id}` === link);
    if (row) this.open(row);
  }

  /** By the ranks that Python gave the cells. A cell without a value has no rank, and goes last either way. */
  sortBy(header) {
    const sign = header.ariaSort === "ascending" ? -1 : 1;
    for (const other of this.headers) other.ariaSort = null;
    header.ariaSort = sign > 0 ? "ascending" : "descending";
    const key = (rank) => (rank === undefined ? this.rows.length : sign * Number(rank));
    const keys = new Map(this.rows.map((row) => [row, key(row.cells[header.cellIndex].dataset.rank)]));
    this.rows.sort((a, b) => keys.get(a) - keys.get(b));
  }

  nameOf(row) {
    return [...row.querySelectorAll(".text")].map((cell) => cell.firstChild?.textContent.trim()).join(", ");
  }

  show(most) {
    const sought = this.search.value.trim().toLowerCase();
    const isMarked = (row) => !this.filter.value || this.filter.value.split(",").some((mark) => row.dataset.marks.includes(mark));
    const found = this.rows.filter((row) => isMarked(row) && (!sought || this.nameOf(row).toLowerCase().includes(sought)));
    this.body.replaceChildren(...found.slice(0, most).map((row) => Object.assign(row, { hidden: false })));
    for (const image of this.body.querySelectorAll("img:not([src])")) this.watcher.observe(image);
    const [shown, all] = [this.body.rows.length, found.length].map((n) => n.toLocaleString("en"));
    this.count.textContent = !found.length ? "There is no such level." : most < found.length ? `${shown} of ${all} rows.` : "";
    this.more.hidden = most >= found.length;
  }

  draw(entries) {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      this.watcher.unobserve(target);
      this.pictures.fill(target, target.dataset.picture);
    }
  }

  open(row) {
    const [title, story, facts, boards] = ["h2", ".story", ".facts", ".boards"].map((part) => this.dialog.querySelector(part));
    const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
    title.textContent = this.nameOf(row);
    story.replaceChildren(row.querySelector("template")?.content.cloneNode(true) ?? "");
    const figures = this.headers.filter((header) => header.matches(".number"));
    facts.replaceChildren(
      ...figures.flatMap((header) => [element("dt", header.textContent), element("dd", row.cells[header.cellIndex].textContent)]),
    );
    [row.querySelector("img"), story.querySelector(".remedy")].forEach((source, place) => {
      boards.children[place].removeAttribute("src");
      if (source?.dataset.picture) this.pictures.fill(boards.children[place], source.dataset.picture);
    });
    this.dialog.showModal();
  }
}

for (const table of document.querySelectorAll(".levels")) new LevelTable(table);
