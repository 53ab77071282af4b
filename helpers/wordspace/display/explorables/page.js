// What every explorable's script starts with: its data, its labels, controls and a redraw.
const { data, labels } = JSON.parse(document.getElementById("given").textContent);
const [controls, view, status] = ["controls", "view", "status"].map((id) => document.getElementById(id));
const root = document.documentElement;
const t = (label, ...values) => labels[label].replace(/\{\}/g, () => values.shift());
const colour = (n) => `var(--c${n % 6})`;
const clamp = (x, low, high) => Math.min(high, Math.max(low, x));
const fixed = (x, digits = 2) => x.toFixed(digits).replace(/^-(?=[0.]*$)/, "").replace("-", "−");
const bytes = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
const rem = () => parseFloat(getComputedStyle(root).fontSize);

// Children that are strings become text nodes, so no word is ever read as markup.
function fill(node, attributes = {}, ...children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity));
  return node;
}
const el = (tag, ...rest) => fill(document.createElement(tag), ...rest);
const svg = (tag, ...rest) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), ...rest);
const put = (node, ...children) => node.replaceChildren(...children.flat(Infinity));
const bar = (share, n) => el("div", { class: "track" },
  el("div", { class: "bar", style: `width:${100 * clamp(share, 0, 1)}%;color:${colour(n)}` }));

function arrow([x1, y1], [x2, y2], paint, width = 2) {
  const angle = Math.atan2(y2 - y1, x2 - x1), head = Math.min(4 * width, Math.hypot(x2 - x1, y2 - y1));
  const barb = (turn) => [x2 - head * Math.cos(angle + turn), y2 - head * Math.sin(angle + turn)];
  return svg("path", { d: `M${x1},${y1}L${x2},${y2}M${barb(0.45)}L${x2},${y2}L${barb(-0.45)}`,
    stroke: paint, "stroke-width": width, "stroke-linecap": "round", fill: "none" });
}

const findWord = (words, text) => words.indexOf(words.includes(text) ? text : text.toLowerCase());
const textWidth = (text, size) => [...text].reduce((sum, letter) => sum + (letter > "\u2e7f" ? 1 : 0.58), 0) * size;

// Where a label fits beside (x, y) without covering one in `taken`, which it then joins.
function freeSpot(taken, x, y, long, size, width, height, tries = 8) {
  const corners = [-0.5, -1.4, 0.4, -2.3].flatMap((down) => [[x + 6, y + down * size], [x - 6 - long, y + down * size]]);
  const spot = corners.slice(0, tries).find(([left, top]) => left > 0 && top > 0 && left + long < width && top + size < height
    && !taken.some(([l, t, w, h]) => left < l + w && l < left + long && top < t + h && t < top + size));
  if (spot) taken.push([...spot, long, size]);
  return spot && [spot[0], spot[1] + 0.8 * size];
}

let draw = () => {};
function redraw() {
  if (!view.clientWidth) return; // on a slide that is not yet shown
  const focused = document.activeElement;
  draw();
  // A button that was drawn anew hands the keyboard to its successor.
  if (!focused.isConnected) view.querySelector("[data-control]")?.focus({ preventScroll: true });
}
const acting = (change) => (event) => { change(event); redraw(); };

// Each control calls `change`, then redraws. Tests find them by data-control.
const button = (text, change, attributes = {}) =>
  el("button", { type: "button", "data-control": "button", onclick: acting(change), ...attributes }, text);

function slider(name, values, first, change) {
  const shown = el("b", { "aria-hidden": true });
  const input = el("input", { type: "range", max: values.length - 1, "data-control": "slider",
    oninput: acting(() => change(label.set(+input.value))) });
  const label = el("label", {}, name, input, shown);
  label.set = (i) => { input.value = i; input.ariaValueText = shown.textContent = values[i]; return i; };
  label.set(first);
  return label;
}

function choice(name, options, first, change) {
  if (options.length > 8 || options.join("").length > 56) {
    const menu = el("select", { "data-control": "menu", onchange: acting(() => change(menu.selectedIndex)) },
      options.map((option) => el("option", {}, option)));
    menu.selectedIndex = first;
    return el("label", {}, name, menu);
  }
  const press = (i) => buttons.forEach((each, j) => each.setAttribute("aria-pressed", i === j));
  const buttons = options.map((option, i) => button(option, () => { press(i); change(i); }));
  press(first);
  return el("div", { class: "group", role: "group", "aria-label": name }, el("span", {}, name), buttons);
}

function field(name, first, change) {
  const input = el("input", { type: "text", value: first, maxlength: 200, autocapitalize: "off",
    autocomplete: "off", spellcheck: false, "data-control": "text", oninput: acting(() => change(input.value)) });
  return Object.assign(el("label", {}, name, input), { input });
}

// The page around us is dark if its text is light.
function followHost() {
  const host = parent.getComputedStyle(frameElement);
  const [red, green, blue] = host.color.match(/[\d.]+/g).map(Number), dark = red + green + blue > 384;
  root.classList.toggle("dark", dark);
  root.style.colorScheme = frameElement.style.colorScheme = dark ? "dark" : "light";
  root.style.setProperty("--host", host.fontSize);
  root.style.setProperty("--family", host.fontFamily);
  redraw();
}

// A deck, the book and the course's JupyterLab carry a Chinese font, for a computer that has none.
function borrowFonts() {
  const isReadable = ({ href }) => !href || href.startsWith(`${parent.origin}/`);
  const rules = [...parent.document.styleSheets].filter(isReadable).flatMap((sheet) => [...sheet.cssRules]);
  const faces = rules.filter((rule) => rule.type === CSSRule.FONT_FACE_RULE && /data:|Spare|Wordspace/.test(rule.cssText));
  const anchored = ({ cssText, parentStyleSheet }) => cssText.replace(/url\("(?!data:)(.*?)"\)/,
    (_, address) => `url("${new URL(address, parentStyleSheet.href ?? document.baseURI)}")`);
  document.head.append(el("style", {}, faces.map(anchored)));
  document.fonts.onloadingdone = () => {
    root.style.textRendering = "geometricPrecision"; // or Chromium keeps the boxes that it drew first
    redraw();
  };
}

function start(drawing) {
  draw = drawing;
  borrowFonts();
  frameElement.nextElementSibling.style.display = "none";
  // No event tells a frame that its host has changed theme.
  const hostColour = () => frameElement && parent.getComputedStyle(frameElement).color;
  let known = hostColour();
  setInterval(() => {
    const now = hostColour();
    if (now && now !== known) { known = now; followHost(); }
  }, 300);
  // A hidden slide cannot be measured, but is centred as it appears, so it gets a usual height.
  const fit = () => { frameElement.style.height = `${view.clientWidth ? document.body.offsetHeight + 1 : 530}px`; };
  let width;
  new ResizeObserver(() => requestAnimationFrame(() => {
    if (width !== view.clientWidth) { width = view.clientWidth; followHost(); }
    fit();
  })).observe(document.body);
  addEventListener("keydown", (event) => { if (event.key === "Escape") { frameElement.blur(); parent.focus(); } });
  followHost();
  fit();
  document.body.dataset.ready = "";
}
