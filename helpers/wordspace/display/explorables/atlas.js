const TOP = 8;
let map, query, marked = [], camera;

function unpack({ bits, low, step, levels }, count) {
  const packed = bytes(levels), width = bits.length, table = new Float32Array(count * width);
  for (let row = 0, at = 0; row < count; row++) {
    let squares = 0;
    for (let axis = 0; axis < width; at += bits[axis++]) {
      const level = ((packed[at >> 3] << 8 | packed[(at >> 3) + 1]) >> (16 - bits[axis] - (at & 7))) & ((1 << bits[axis]) - 1);
      squares += (table[row * width + axis] = low[axis] + level * step[axis]) ** 2;
    }
    for (let axis = 0, length = Math.sqrt(squares) || 1; axis < width; axis++) table[row * width + axis] /= length;
  }
  return table;
}
for (const { methods, words } of data) for (const method of methods) method.table = unpack(method, words.length);

// "king - man + woman" as signed rows. A word of the map may itself hold a hyphen.
function parse(text) {
  const terms = [];
  let sign = 1;
  for (const piece of text.normalize("NFKC").replace(/[−–]/g, "-").split(/\s+/)) {
    for (const part of findWord(map.words, piece) >= 0 ? [piece] : piece.split(/([+-])/)) {
      if (part === "+" || part === "-") sign = part === "+" ? 1 : -1;
      else if (part) { terms.push({ sign, text: part, row: findWord(map.words, part) }); sign = 1; }
    }
  }
  return terms;
}

function nearest({ table, bits: { length: width } }, terms) {
  const sum = new Float32Array(width), best = [], asked = new Set(terms.map(({ row }) => row));
  for (const { sign, row } of terms) for (let axis = 0; axis < width; axis++) sum[axis] += sign * table[row * width + axis];
  const length = Math.hypot(...sum);
  for (let row = 0; row < map.words.length && length > 1e-4; row++) {
    let dot = 0;
    for (let axis = 0; axis < width; axis++) dot += sum[axis] * table[row * width + axis];
    if (asked.has(row) || (best.length === TOP && dot / length <= best.at(-1)[1])) continue;
    best.push([row, dot / length]);
    best.sort((a, b) => b[1] - a[1]).splice(TOP);
  }
  return best;
}

const placeOf = (row) => map.places.slice(2 * row, 2 * row + 2);
const wholeMap = () => { camera = { x: 500, y: 500, zoom: 1 }; };
function ask(text) {
  const terms = parse(text), unknown = terms.find(({ row }) => row < 0), known = unknown ? [] : terms;
  query = { terms: known, unknown, lists: map.methods.map((method) => nearest(method, known)) };
  marked = [...known.map(({ row }) => [row, -1]), ...query.lists.flatMap((list, n) => list.map(([row]) => [row, n]))];
  if (!known.length) return;
  // Close in on the words typed and most of their answers. A far-flung few would spoil the view.
  const typed = known.map(({ row }) => placeOf(row)), away = ([x, y]) => Math.hypot(x - typed[0][0], y - typed[0][1]);
  const answers = marked.slice(known.length).map(([row]) => placeOf(row)).sort((a, b) => away(a) - away(b));
  const spots = [...typed, ...answers.slice(0, Math.ceil(0.6 * answers.length))];
  const [xs, ys] = [0, 1].map((axis) => spots.map((spot) => spot[axis])), middle = (v) => (Math.min(...v) + Math.max(...v)) / 2;
  const span = Math.max(...[xs, ys].map((v) => Math.max(...v) - Math.min(...v)));
  camera = { x: middle(xs), y: middle(ys), zoom: clamp(700 / span, 1, Math.max(1, Math.sqrt(map.laidOut) / 8)) };
}
const search = field(t("word or sum"), "", ask), tries = el("div", { class: "group" });
const show = (text) => ask(search.input.value = text);
function open(n) {
  map = data[n];
  wholeMap();
  put(tries, map.examples.map((text) => button(text, () => show(text))));
  show(map.examples[0] ?? map.words[Math.min(200, map.words.length >> 1)]);
}
controls.append(search, ...(data.length > 1 ? [choice(t("language"), data.map(({ name }) => name), 0, open)] : []), tries);

const zoom = (factor) => { camera.zoom = clamp(camera.zoom * factor, 1, 40); };
const scales = () => [canvas.clientWidth, canvas.clientHeight].map((side) => (side - 30) / 1000 * camera.zoom);
function pan(dx, dy) {
  const [sx, sy] = scales();
  camera = { ...camera, x: clamp(camera.x + dx / sx, 0, 1000), y: clamp(camera.y + dy / sy, 0, 1000) };
}
let drag, written = [];
const canvas = el("canvas", {
  tabindex: 0, role: "application", "aria-label": t("The map. Arrow keys move it; plus and minus zoom."),
  style: "height:19rem;background:var(--panel);border-radius:.4rem;cursor:grab;touch-action:none",
  onpointerdown(event) { canvas.setPointerCapture(event.pointerId); drag = { x: event.offsetX, y: event.offsetY, far: 0, id: event.pointerId }; },
  onpointermove({ offsetX: x, offsetY: y, pointerId }) {
    if (drag?.id !== pointerId) return;
    pan(drag.x - x, drag.y - y);
    drag = { ...drag, x, y, far: drag.far + Math.hypot(drag.x - x, drag.y - y) };
    paint();
  },
  onpointercancel() { drag = null; },
  onpointerup({ offsetX: x, offsetY: y }) {
    const away = ({ left, right, middle }) => Math.hypot(x - clamp(x, left, right), y - middle);
    const [hit] = written.filter((word) => away(word) < 16).sort((a, b) => away(a) - away(b));
    if (drag?.far < 6 && hit) { show(map.words[hit.row]); redraw(); }
    drag = null;
  },
  onwheel(event) { if (event.ctrlKey) { event.preventDefault(); zoom(Math.exp(-clamp(event.deltaY, -30, 30) / 100)); paint(); } },
  onkeydown(event) {
    const step = { ArrowLeft: [-40, 0], ArrowRight: [40, 0], ArrowUp: [0, -40], ArrowDown: [0, 40] }[event.key];
    const factor = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 }[event.key];
    if (event.ctrlKey || event.metaKey || !(step || factor)) return;
    event.preventDefault();
    if (step) pan(...step); else zoom(factor);
    paint();
  },
});

function paint() {
  const width = canvas.clientWidth, height = canvas.clientHeight, density = Math.max(2, devicePixelRatio), size = 0.88 * rem();
  Object.assign(canvas, { width: width * density, height: height * density });
  const pen = canvas.getContext("2d"), style = getComputedStyle(root), [sx, sy] = scales();
  const ink = (name) => style.getPropertyValue(`--${name}`), tone = (n) => ink(n < 0 ? "ink" : `c${n}`);
  const spots = map.words.map((_, row) => [width / 2 + (map.places[2 * row] - camera.x) * sx, height / 2 + (map.places[2 * row + 1] - camera.y) * sy]);
  const inside = ([x, y]) => x > 0 && x < width && y > 0 && y < height, visible = [...spots.keys()].filter((row) => row < map.laidOut && inside(spots[row]));
  pen.scale(density, density);
  Object.assign(pen, { fillStyle: ink("soft"), globalAlpha: 0.4, lineJoin: "round" });
  for (const row of visible) pen.fillRect(spots[row][0] - 1, spots[row][1] - 1, 2.4, 2.4);
  const line = (from, to, n) => { pen.strokeStyle = tone(n); pen.beginPath(); pen.moveTo(...spots[from]); pen.lineTo(...spots[to]); pen.stroke(); };
  const plus = query.terms.filter(({ sign }) => sign > 0), minus = query.terms.find(({ sign }) => sign < 0);
  if (query.terms.length === 1) for (const [row, n] of marked) line(query.terms[0].row, row, n);
  else if (minus && plus.length === 2) {
    Object.assign(pen, { lineWidth: 2, globalAlpha: 0.7 });
    line(minus.row, plus[0].row, -1);
    query.lists.forEach((list, n) => list.length && line(plus[1].row, list[0][0], n));
  }
  Object.assign(pen, { globalAlpha: 1, lineWidth: 3, strokeStyle: ink("panel") });
  for (const [row, n] of marked.toReversed()) { pen.fillStyle = tone(n); pen.beginPath(); pen.arc(...spots[row], n < 0 ? 4.5 : 3, 0, 7); pen.fill(); }
  const taken = [[width - 11 * rem(), height - 2.4 * rem(), 11 * rem(), 2.4 * rem()]], done = new Set(), soft = ink("soft");
  written = [];
  for (const [row, n] of [...marked, ...visible.slice(0, 350).map((row) => [row])]) {
    if (done.has(row) || !inside(spots[row])) continue;
    done.add(row);
    const plain = n === undefined, long = textWidth(map.words[row], size) * (plain ? 1 : 1.15);
    const spot = freeSpot(taken, ...spots[row], long + 3, size * 1.1, width, height, plain ? 2 : 8);
    if (!spot) continue;
    Object.assign(pen, { font: `${plain ? 400 : 700} ${size}px ${style.fontFamily}`, fillStyle: plain ? soft : tone(n) });
    pen.strokeText(map.words[row], ...spot);
    pen.fillText(map.words[row], ...spot);
    written.push({ row, left: spot[0], right: spot[0] + long, middle: spot[1] - size / 3 });
  }
}

const lists = el("div", { style: "display:flex;flex-wrap:wrap;gap:.4rem .7rem;align-content:start;min-height:16rem" });
view.append(el("div", { class: "columns", style: "align-items:start" },
  el("div", { style: "position:relative;flex-grow:1.6" }, canvas, el("div", { class: "group", style: "position:absolute;right:.3rem;bottom:.3rem" },
    button("+", () => zoom(1.6), { "aria-label": t("Zoom in") }), button("−", () => zoom(1 / 1.6), { "aria-label": t("Zoom out") }),
    button(t("Whole map"), wholeMap))), lists));
open(0);

start(() => {
  lists.style.flexBasis = `${Math.max(10, 7.8 * map.methods.length)}rem`;
  put(lists, map.methods.map(({ name }, n) => el("div", { style: `flex:1 1 ${map.methods.length > 3 && view.clientWidth < 500 ? 9 : 6}rem;min-width:0` },
    el("div", { title: name, style: `color:${colour(n)};font-weight:700;border-bottom:2px solid;margin-bottom:.2rem;height:2.7rem;display:flex;align-items:end` },
      el("div", { class: "clip twice" }, name)),
    query.lists[n].map(([row, cosine]) => el("div", { style: "display:flex;justify-content:space-between;align-items:center;height:2.1rem" },
      button(map.words[row], () => show(map.words[row]), { class: "word clip", title: map.words[row], style: "padding:0;min-width:24px;text-align:left" }),
      el("small", { class: "soft", style: "flex:none" }, fixed(cosine).replace("0.", ".")))))));
  if (query.unknown) {
    const typed = query.unknown.text.toLowerCase(), close = map.words.filter((word) => word.toLowerCase().startsWith(typed)).slice(0, 12);
    const complete = (word) => show(search.input.value.replace(query.unknown.text, () => word));
    put(lists, el("div", { class: "group" }, close.map((word) => button(word, () => complete(word)))));
  }
  paint();
  status.textContent = query.unknown ? t("“{}” is not among the {} words of this map.", query.unknown.text, map.words.length)
    : t("Nearest of {} words by cosine, from rounded vectors, leaving out those typed. The map is t-SNE of {}.", map.words.length, map.methods[0].name);
  if (marked.some(([row]) => row >= map.laidOut)) status.append(" ", t("A rarer word is drawn beside its nearest common one."));
});
