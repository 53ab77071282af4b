const { words, frames } = data, V = words.length, last = frames.length - 1;
const tables = data.tables.map((table) => ({ ...table, columns: Math.min(table.width, 8),
  cells: new Int8Array(bytes(table.cells).buffer), moves: new Float32Array(bytes(table.moves).buffer) }));
let at = 0, timer;
const moveOf = (table, frame, row) => table.moves.subarray(5 * (frame * V + row), 5 * (frame * V + row + 1));
const position = slider(t("step"), frames.map(([number]) => number), 0, (i) => { stop(); at = i; });
const go = (i) => { at = position.set(clamp(i, 0, last)); };
const stop = () => { timer = clearInterval(timer); };
const next = button(t("Next step"), () => { stop(); go(at + 1); }), back = button(t("Back"), () => { stop(); go(at - 1); });
const play = button("", () => {
  if (timer) return stop();
  go(at === last ? 0 : at + 1);
  timer = setInterval(() => { go(at + 1); if (at === last) stop(); redraw(); }, 350);
});
const example = el("b", { style: "font-size:1.15rem" });
controls.append(el("div", { class: "group" }, next, back, play), position, example);

// A word has a point in each table. Square brackets go with the square points.
const named = (text, n) => (n ? `[${text}]` : text);

function grid(table, n) {
  const moved = words.map((_, row) => moveOf(table, at, row)[4]), most = Math.max(...moved) || 1;
  const cell = (row, column) => {
    const value = table.cells[(at * V + row) * table.columns + column] / 127;
    return el("span", { style: `flex:1;background:${colour(+(value < 0))};opacity:${0.06 + 0.94 * Math.abs(value) ** 0.7}` });
  };
  return el("div", { style: "flex:1;min-width:0;font-size:.9rem" },
    el("div", { class: "clip", style: `color:${colour(2 + n)};font-weight:700` }, `${"●■"[n]} ${named(table.name, n)}`),
    words.map((word, row) => el("div", { style: `display:grid;grid-template-columns:minmax(0,5fr) 5fr 2fr;gap:.25rem;align-items:center;
      height:${Math.min(1.6, 18 / V)}rem;padding:0 .2rem;border-left:3px solid ${moved[row] ? colour(2 + n) : "transparent"}` },
      el("span", { class: moved[row] ? "clip" : "clip soft", style: moved[row] ? "font-weight:700" : "" }, word),
      el("span", { style: "display:flex;gap:1px;height:84%" }, Array.from({ length: table.columns }, (_, column) => cell(row, column))),
      bar(moved[row] / most, 2 + n))));
}

// Training piles words up, and each still needs its name: look for room in ever wider rings.
function labelSpot(taken, x, y, long, size, width, height) {
  for (let radius = 0; radius < Math.max(width, height); radius += size / 2) {
    for (let turn = 0; turn < (radius ? 12 : 1); turn++) {
      const angle = turn * Math.PI / 6;
      const spot = freeSpot(taken, x + radius * Math.sin(angle), y + radius * Math.cos(angle), long, size, width, height, 2);
      if (spot) return spot;
    }
  }
  return [x, y];
}

function map(width) {
  const height = 17 * rem(), size = 0.88 * rem(), shared = tables.filter((table) => table.width === tables[0].width);
  const movesAt = (frame) => shared.flatMap((table, n) => words.map((word, row) => ({ n, word, move: moveOf(table, frame, row) })));
  // The view holds still for the first steps, so a row that did not move does not seem to.
  const seen = frames.slice(0, Math.max(at + 1, 24)).flatMap((_, frame) => movesAt(frame));
  const [xs, ys] = [0, 1].map((axis) => seen.map(({ move }) => move[axis]).concat(0)).map((v) => [Math.min(...v), Math.max(...v)]);
  const scale = Math.min((width - 70) / (xs[1] - xs[0] || 1), (height - 50) / (ys[1] - ys[0] || 1));
  const place = (x, y) => [width / 2 + (x - (xs[0] + xs[1]) / 2) * scale, height / 2 - (y - (ys[0] + ys[1]) / 2) * scale];
  const all = movesAt(at).sort((a, b) => b.move[4] - a.move[4]), taken = [], [ox, oy] = place(0, 0);
  const longest = scale * Math.max(...all.map(({ move: [x0, y0, x1, y1] }) => Math.hypot(x1 - x0, y1 - y0)));
  const tip = ([x0, y0, x1, y1], times) => place(x0 + times * (x1 - x0), y0 + times * (y1 - y0));
  const inside = ([x, y]) => x > 0 && x < width && y > 0 && y < height;
  const fits = (times) => longest && times * longest < 70 && all.every(({ move }) => inside(tip(move, times)));
  const enlarged = [1000, 300, 100, 50, 20, 10, 5, 3, 2].find(fits) ?? 1;
  taken.push(...all.map(({ move }) => [...place(move[0], move[1]).map((v) => v - 3), 6, 6]));
  if (enlarged > 1) taken.push([0, height - 1.5 * size, width, 1.5 * size]);
  const layers = all.map(({ n, word, move: [x0, y0, x1, y1, moved] }) => {
    const [x, y] = place(x0, y0), paint = colour(2 + n), chief = moved > 0.25 * Math.max(...all.map((row) => (row.n === n ? row.move[4] : 0)));
    const label = named(word, n), long = textWidth(label, size) + 3;
    const [left, base] = labelSpot(taken, x, y, long, size * 1.1, width, height);
    const [nearX, nearY] = [clamp(x, left, left + long), clamp(y, base - 0.7 * size, base)];
    return { marks: [moved ? arrow([x, y], tip([x0, y0, x1, y1], enlarged), paint, chief ? 2.5 : 1) : [],
      svg("path", { d: `M${x},${y}L${nearX},${nearY}`, stroke: paint, opacity: 0.4 }),
      svg("rect", { x: x - 3, y: y - 3, width: 6, height: 6, rx: n ? 0 : 3, fill: paint, opacity: chief ? 1 : 0.8 })],
    label: svg("text", { x: left, y: base, class: "halo", style: `color:${paint};font-weight:${chief ? 700 : 400}` }, label) };
  });
  return svg("svg", { height, role: "img", "aria-label": t("The rows as points"), style: `font-size:${size}px;background:var(--panel);border-radius:.4rem` },
    svg("path", { d: `M0,${oy}H${width}M${ox},0V${height}`, stroke: "var(--line)" }), layers.map(({ marks }) => marks).reverse(), layers.map(({ label }) => label),
    enlarged > 1 ? svg("text", { x: 6, y: height - 6, class: "soft" }, t("arrows enlarged {} times", enlarged)) : []);
}

function lossCurve(width) {
  const height = 3.2 * rem(), means = frames.map((frame) => frame[3]), low = Math.min(...means), span = Math.max(...means) - low || 1;
  const points = means.map((mean, i) => [6 + (width - 12) * i / (last || 1), height - 5 - (height - 1.7 * rem()) * (mean - low) / span]);
  return svg("svg", { height }, svg("polyline", { points, fill: "none", stroke: "var(--line)", "stroke-width": 2 }),
    svg("polyline", { points: points.slice(0, at + 1), fill: "none", stroke: colour(0), "stroke-width": 2 }),
    svg("circle", { cx: points[at][0], cy: points[at][1], r: 4, fill: colour(0) }),
    svg("text", { x: width, y: rem(), "text-anchor": "end", class: "soft", "font-size": 0.85 * rem() }, t("recent mean loss {}", fixed(means[at]))));
}

const left = el("div", { style: "display:flex;gap:.5rem" }), right = el("div");
view.append(el("div", { class: "columns" }, left, right));
start(() => {
  const [number, label, loss, mean, moved] = frames[at];
  example.textContent = label;
  play.textContent = timer ? t("Pause") : t("Play");
  [back.ariaDisabled, next.ariaDisabled] = [at === 0, at === last];
  put(left, tables.map(grid));
  put(right, map(right.clientWidth), lossCurve(right.clientWidth));
  const counts = tables.map((table, n) => t("{} of {} in {}", ...moved[n], table.name));
  status.textContent = `${t("Step {}. Recent mean loss {}; this example alone, {}. Rows that moved: {}. Bars show how far, for the {} words drawn.",
    number, fixed(mean), fixed(loss), counts.join(", "), V)} ${
    tables[0].width > 2 ? t("The map flattens {} dimensions to 2.", tables[0].width) : ""}`;
});
