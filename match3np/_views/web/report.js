// Starts a report's replays and makes its table sortable. Needs player.js.

for (const holder of document.querySelectorAll(".replay")) {
  new Player(holder).load(JSON.parse(holder.querySelector("script").textContent));
}

/** Sorts by the ranks that Python gave the cells. A cell without a value has no rank, and goes last either way. */
function sortBy(header) {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of header.parentElement.children) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const body = header.closest("table").tBodies[0];
  const key = (row) => {
    const rank = row.cells[header.cellIndex].dataset.rank;
    return rank === undefined ? body.rows.length : sign * Number(rank);
  };
  body.append(...[...body.rows].sort((a, b) => key(a) - key(b)));
}

for (const header of document.querySelectorAll(".levels th:has(button)")) header.onclick = () => sortBy(header);
