const given = data.points.flat(), most = Math.max(...given.map(Math.abs));
const unit = most > 0 && most < 1 ? 0.1 : 10 ** Math.max(0, Math.ceil(Math.log10(most / 10)));
const high = unit * Math.max(8, 2 * Math.ceil(most / unit)), low = Math.min(...given) < 0 ? -high : 0;
const SIDE = 340, EDGE = 36, scale = (SIDE - EDGE - 18) / (high - low);
const place = ([x, y]) => [EDGE + (x - low) * scale, SIDE - EDGE - (y - low) * scale];
const short = (x) => String(+x.toFixed(2)).replace("-", "−");
let points = structuredClone(data.points);
const move = (n, point) => { points[n] = point.map((x) => clamp(Math.round(x / unit) * unit, low, high)); };

const shapes = svg("g"), sums = el("div"), [ox, oy] = place([0, 0]);
let held = null;
const handles = points.map((_, n) => svg("circle", {
  r: 17, fill: colour(n), "fill-opacity": 0.18, stroke: colour(n), tabindex: 0, role: "application",
  "data-control": "handle", style: "cursor:grab",
  onpointerdown(event) { held = n; event.target.setPointerCapture(event.pointerId); },
  onpointerup() { held = null; },
  onpointercancel() { held = null; },
  onpointermove(event) {
    if (held !== n) return;
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(plane.getScreenCTM().inverse());
    move(n, [(x - ox) / scale, (oy - y) / scale]);
    redraw();
  },
  onkeydown(event) {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
    if (!step) return;
    event.preventDefault();
    move(n, points[n].map((x, i) => x + step[i] * unit));
    redraw();
  },
}));
// Only a touch on a tip is ours: elsewhere the page still scrolls.
for (const handle of handles) handle.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });

const gap = unit * Math.ceil((high - low) / unit / 10);
const ticks = Array.from({ length: 21 }, (_, i) => (i - 10) * gap).filter((x) => x >= low && x <= high);
const plane = svg("svg", { viewBox: `0 0 ${SIDE} ${SIDE}`, style: "max-height:21rem;font-size:14px" },
  ticks.map((x) => svg("g", { class: "soft", "text-anchor": "middle", "font-size": 12 },
    svg("path", { d: `M${place([x, low])}L${place([x, high])}M${place([low, x])}L${place([high, x])}`,
      stroke: x ? "var(--line)" : "var(--soft)", "stroke-width": x ? 0.5 : 1 }),
    svg("text", { x: place([x, 0])[0], y: SIDE - EDGE + 15 }, short(x)),
    svg("text", { x: EDGE - 10, y: place([0, x])[1] + 4 }, short(x)))),
  svg("text", { x: SIDE / 2 + 9, y: SIDE - 4, "text-anchor": "middle" }, data.axes[0]),
  svg("text", { transform: `translate(13 ${SIDE / 2 - 9}) rotate(-90)`, "text-anchor": "middle" }, data.axes[1]),
  shapes, handles);
view.append(el("div", { class: "columns" }, plane, sums));

const doubled = () => points[0].map((x) => 2 * x), fits = () => doubled().every((x) => Math.abs(x) <= high);
const twice = button(t("Repeat document a"), () => { if (fits()) points[0] = doubled(); });
controls.append(el("div", { class: "group" }, twice,
  button(t("Start again"), () => { points = structuredClone(data.points); })));

start(() => {
  const [a, b] = points, dot = a[0] * b[0] + a[1] * b[1], lengths = points.map((p) => Math.hypot(...p));
  const both = lengths[0] * lengths[1], cosine = both ? clamp(dot / both, -1, 1) : 0;
  const distance = Math.hypot(a[0] - b[0], a[1] - b[1]), degrees = Math.round(Math.acos(cosine) * 180 / Math.PI);
  const rim = (n) => place(points[n].map((x) => x / lengths[n] * 48 / scale));
  put(shapes,
    both ? svg("path", { d: `M${ox},${oy}L${rim(0)}A48,48 0 0 ${+(a[0] * b[1] < a[1] * b[0])} ${rim(1)}Z`,
      fill: colour(2), "fill-opacity": 0.3, stroke: colour(2) }) : [],
    svg("path", { d: `M${place(a)}L${place(b)}`, stroke: colour(3), "stroke-dasharray": "4 4", "stroke-width": 1.5 }),
    points.map((point, n) => {
      const [x, y] = place(point);
      fill(handles[n], { cx: x, cy: y, "aria-label": `${data.names[n]}: ${point.map(short).join(", ")}` });
      return [arrow([ox, oy], [x, y], colour(n), 3), svg("text", { x: Math.min(x + 17, SIDE - 12),
        y: Math.max(y - 15, 12), class: "halo", style: `color:${colour(n)};font-weight:700` }, "ab"[n])];
    }));
  const line = (name, working, value, share, n) => el("div", { style: "margin-top:.8rem" },
    el("b", { style: `color:${colour(n)}` }, name), el("div", {}, `${working} = `, el("b", {}, value)), bar(share, n));
  put(sums,
    points.map((point, n) => el("div", {}, el("b", { style: `color:${colour(n)}` },
      `${"ab"[n]} = (${point.map(short).join(", ")})`), " ", data.names[n])),
    line(t("Dot product"), `${short(a[0])} × ${short(b[0])} + ${short(a[1])} × ${short(b[1])}`,
      short(dot), Math.abs(dot) / (2 * high * high), 4),
    line(t("Cosine"), both ? `${short(dot)} / (${lengths.map(short).join(" × ")})` : "cos", fixed(cosine), Math.abs(cosine), 2),
    line(t("Distance"), "‖a − b‖", fixed(distance), distance / (high - low) / Math.SQRT2, 3));
  twice.ariaDisabled = !fits();
  status.textContent = both ? t("The angle is {}° and its cosine is {}.", degrees, fixed(cosine))
    : t("An empty document has no direction. We give it cosine 0.");
});
