// The theme is set before the page is drawn. Everything else waits for its elements.
const root = document.documentElement;
const all = (selector) => [...document.querySelectorAll(selector)];

function storedTheme(choice) {
  try {
    if (choice) localStorage.setItem("wordspace-theme", choice);
    return localStorage.getItem("wordspace-theme");
  } catch {
    return choice; // a browser may keep no storage for pages on disk
  }
}
root.dataset.theme = storedTheme() ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");

// The spare font is fetched only once a glyph is found missing, which may be after all else is ready.
document.fonts.addEventListener("loadingdone", ({ fontfaces }) => {
  if (fontfaces.some((face) => face.family.includes("Spare"))) root.dataset.spare = "";
});

window.MathJax = {
  // Without these, a mistake shows as an error and nothing is ever fetched.
  tex: { packages: { "[-]": ["noerrors", "noundefined", "require", "autoload", "html"] } },
  chtml: { mtextInheritFont: true, matchFontHeight: false, scale: 1.08 },
  options: { enableMenu: false },
  startup: { typeset: false, pageReady: typeset },
};

// Only what the source marked as maths: a $ in printed text is a dollar sign.
function typeset() {
  const metrics = { em: 17, ex: 8, containerWidth: 700 };
  for (const element of all(".math")) {
    const display = element.matches(".display");
    const formulas = display ? sideBySide(element.textContent) : [element.textContent];
    element.replaceChildren(...formulas.map((tex) => MathJax.tex2chtml(tex, { ...metrics, display })));
    if (!display) keepPunctuation(element);
  }
  document.head.append(MathJax.chtmlStylesheet());
  document.fonts.ready.then(settle);
}

// Formulas that share a line are set one by one, so that a narrow screen can stack them.
function sideBySide(tex) {
  const parts = tex.split("\\qquad").filter((part) => part.trim());
  const pairs = [[/\{/, /\}/], [/\\left\b/, /\\right\b/], [/\\begin\b/, /\\end\b/]];
  const isWhole = (part) => pairs.every(([open, close]) => part.split(open).length === part.split(close).length);
  return parts.every(isWhole) ? parts : [tex];
}

// A line may break after any formula, which would leave its comma to begin the next.
function keepPunctuation(formula) {
  const text = formula.nextSibling;
  const marks = text?.nodeType === Node.TEXT_NODE && text.data.match(/^[.,:;?!)，。：；？！、）]+/);
  if (!marks) return;
  text.deleteData(0, marks[0].length);
  const both = Object.assign(document.createElement("span"), { className: "unbroken" });
  formula.replaceWith(both);
  both.append(formula, marks[0]);
}

function settle() {
  markScrollers();
  goToPlace();
  root.dataset.ready = "";
}

// A clipped formula or table can read as another, so it shrinks to fit, or else says that it scrolls.
// What scrolls must be reachable by keyboard.
function markScrollers() {
  const SMALLEST = 0.7;
  const isWide = (box) => box.scrollWidth > box.clientWidth + 1;
  const misleading = all(".table, .math.display");
  misleading.forEach((box) => (box.style.fontSize = ""));
  const fits = misleading.filter(isWide).map((box) => [box, (0.97 * box.clientWidth) / box.scrollWidth]);
  fits.forEach(([box, share]) => (box.style.fontSize = `${Math.max(share, SMALLEST)}em`));
  const boxes = all("pre, .table, .math"), wide = new Set(boxes.filter(isWide));
  for (const box of boxes) {
    if (wide.has(box)) Object.assign(box, { tabIndex: 0 }).dataset.more = root.dataset.more;
    else box.removeAttribute("tabindex");
  }
}

function enlarge(event) {
  event.preventDefault();
  const figure = event.currentTarget.querySelector("img");
  const width = 1.6 * Math.max(figure.getAttribute("width"), figure.width);
  const view = Object.assign(document.createElement("dialog"), { className: "enlarged", ariaLabel: figure.alt });
  view.append(Object.assign(new Image(width), { src: figure.src, alt: figure.alt }));
  view.onclick = () => view.close();
  view.onclose = () => view.remove();
  document.body.append(view);
  view.showModal();
}

function loadExplorablesWhenNear() {
  const watcher = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      watcher.unobserve(target);
      target.append(Object.assign(document.createElement("script"), { src: target.dataset.script }));
    }
  }, { rootMargin: "1200px" });
  all(".explorable").forEach((holder) => watcher.observe(holder));
}

// Chromium remembers a word's boxes from page to page, and then never asks for the spare font.
function fetchSpareIfNeeded() {
  const pen = document.createElement("canvas").getContext("2d");
  if (pen.measureText("中").width === pen.measureText("\uffff").width) document.fonts.load("1em Spare", "中");
}

function showMenu(shown) {
  document.getElementById("menu").ariaExpanded = document.body.classList.toggle("menu", shown);
}

function keepPlace({ currentTarget: link }) {
  const passed = all("article [id]").filter((h) => h.checkVisibility() && h.getBoundingClientRect().top < 160);
  link.hash = scrollY > 100 ? (passed.at(-1)?.id ?? "") : "";
}

addEventListener("DOMContentLoaded", () => {
  document.getElementById("theme").onclick = () => {
    root.dataset.theme = storedTheme(root.dataset.theme === "dark" ? "light" : "dark");
  };
  document.getElementById("menu").onclick = () => showMenu();
  all("#contents a").forEach((link) => link.addEventListener("click", () => showMenu(false)));
  all("a.language").forEach((link) => link.addEventListener("click", keepPlace));
  all("a.enlarge").forEach((link) => link.addEventListener("click", enlarge));
  addEventListener("resize", markScrollers);
  addEventListener("toggle", markScrollers, true);
  loadExplorablesWhenNear();
  fetchSpareIfNeeded();
  if (!document.querySelector(".math")) settle();
});
