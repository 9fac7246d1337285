// Starts a report's replays and its finder of move limits. Needs player.js.

for (const holder of document.querySelectorAll(".replay")) {
  new Player(holder).load(JSON.parse(holder.querySelector("script").textContent));
}

for (const finder of document.querySelectorAll(".finder")) {
  const [wanted, output] = ["input", "output"].map((part) => finder.querySelector(part));
  const [rows, first] = [[...document.querySelectorAll("tr[data-rate]")], output.textContent];
  wanted.disabled = !rows.length;
  wanted.oninput = () => {
    const miss = (row) => Math.abs(100 * row.dataset.rate - wanted.value);
    const nearest = rows.reduce((best, row) => (miss(row) < miss(best) ? row : best));
    const [moves, rate, interval] = [...nearest.cells].map((cell) => cell.textContent);
    const isAsked = wanted.value === wanted.defaultValue;
    output.textContent = isAsked ? first : `the nearest limit is ${moves}, which win ${rate} (${interval}).`;
  };
}
