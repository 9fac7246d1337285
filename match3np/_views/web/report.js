// Starts a report's replays and its finder of move limits. Needs player.js.

for (const holder of document.querySelectorAll(".replay")) {
  new Player(holder).load(JSON.parse(holder.querySelector("script").textContent));
}

for (const finder of document.querySelectorAll(".finder")) {
  const [wanted, rows] = [finder.querySelector("input"), [...finder.querySelectorAll("tr")]];
  wanted.oninput = () => {
    const enough = rows.find((row) => 100 * row.dataset.rate >= wanted.value - 1e-9);
    const [moves, rate, interval] = [...(enough ?? rows.at(-1)).cells].map((cell) => cell.textContent);
    const found = `${moves}, which win ${rate} (${interval})`;
    finder.querySelector("output").textContent = enough ? `give ${found}` : `no limit that was played is enough. The best is ${found}`;
  };
  wanted.oninput();
}
