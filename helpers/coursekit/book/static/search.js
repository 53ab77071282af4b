// The book is small enough to search by substring, which serves Chinese with no word boundaries.
const dialog = document.querySelector("dialog");
const [box, status, list] = ["input", "[role=status]", "ol"].map((part) => dialog.querySelector(part));
const MOST = 30;
const K1 = 1.2, B = 0.75; // BM25's usual settings
const WEIGHTS = { heading: 1.5, defined: 3, lesson: 2 };
const FILLERS = /^(what|how|why|is|are|do|does|a|an|the|of|i|to)$/;
const CHINESE_FILLERS = /是什么|什么是|为什么|怎么样?|如何|[的吗呢]/g;
// Each pattern also finds the other ways to spell it.
const SPELLINGS = [
  [/(?<=...)ou?r/g, "ou?r"],
  [/(?<=..[iy])[sz](?=e|ing|ation)/g, "[sz]"],
  [/(?<=cen)t(re|er)/g, "t(?:re|er)"],
  [/[哈霍赫]夫曼/g, "[哈霍赫]夫曼"],
  [/['’]/g, "['’]"],
  [/-/g, "[- ]?"],
];
let sections, loading;

function loadIndex() {
  if (sections || loading) return;
  loading = Object.assign(document.createElement("script"), { src: `${root.dataset.home}search-index.js` });
  loading.onload = () => {
    sections = searchIndex.map(([href, page, heading, defined, text]) => (
      { href, page, heading, defined, text: text.normalize("NFKC") }));
    search();
  };
  loading.onerror = () => {
    loading = null; // the next key tries again
    status.textContent = status.dataset.failed;
  };
  document.head.append(loading);
}

function patternsOf(query) {
  const folded = query.normalize("NFKC").toLowerCase().replace(CHINESE_FILLERS, " ");
  const words = folded.match(/\p{sc=Han}+|(?:(?!\p{sc=Han})[\p{L}\p{N}_]|(?<=\w)['’-](?=\w))+/gu) ?? [];
  const telling = words.filter((word) => !FILLERS.test(word));
  return (telling.length ? telling : words).map((word) => {
    const stem = word.replace(/['’]s$|(?<=\w{3}[^isu])s$/, "");
    return SPELLINGS.reduce((pattern, [from, to]) => pattern.replace(from, to), stem);
  });
}

// BM25, as in lesson 2, with more for a word in the heading and for the section that defines it.
function ranked(patterns) {
  const meanLength = sections.reduce((sum, { text }) => sum + text.length, 0) / sections.length;
  const scores = sections.map(() => 0);
  const whole = new RegExp(`^${patterns.join("(?:['’]s)?[- ]?")}s?$`, "i");
  for (const pattern of patterns) {
    const term = new RegExp(pattern, "gi");
    const counts = sections.map(({ text, heading }) => [text, heading].map((part) => part.match(term)?.length ?? 0));
    const df = counts.filter(([inText, inHeading]) => inText || inHeading).length;
    const idf = Math.log(1 + (sections.length - df + 0.5) / (df + 0.5));
    counts.forEach(([count, inHeading], n) => {
      const { text, defined } = sections[n];
      const saturated = (count * (K1 + 1)) / (count + K1 * (1 - B + (B * text.length) / meanLength));
      const bonus = WEIGHTS.heading * Boolean(inHeading) + WEIGHTS.defined * defined.some((name) => whole.test(name));
      scores[n] += count || inHeading ? idf * (saturated + bonus) : -Infinity;
    });
  }
  const weighted = sections.map((section, n) => [scores[n] * (/^\d/.test(section.href) ? WEIGHTS.lesson : 1), section]);
  return weighted.filter(([score]) => score > 0).sort((a, b) => b[0] - a[0]).map(([, section]) => section);
}

function result(section, pattern) {
  const make = (tag, ...children) => {
    const element = document.createElement(tag);
    element.append(...children); // as text, never as HTML
    return element;
  };
  const { text } = section, hit = text.match(new RegExp(pattern, "i")), at = hit?.index, end = at + hit?.[0].length;
  const excerpt = !hit ? [text.slice(0, 140)]
    : [at > 50 ? "…" : "", text.slice(Math.max(0, at - 50), at), make("mark", hit[0]), text.slice(end, end + 90)];
  const link = make("a", section.heading === section.page ? section.page : `${section.page} › ${section.heading}`);
  Object.assign(link, { href: root.dataset.home + section.href, onclick: () => dialog.close() });
  return make("li", link, make("p", ...excerpt, "…"));
}

function search() {
  if (!sections) return loadIndex();
  const patterns = patternsOf(box.value), found = ranked(patterns);
  status.textContent = box.value.trim() ? status.dataset.found.replace("{}", found.length) : "";
  list.replaceChildren(...found.slice(0, MOST).map((section) => result(section, patterns[0])));
}

function openSearch() {
  dialog.showModal();
  loadIndex();
}

document.getElementById("find").onclick = openSearch;
box.oninput = search;
dialog.querySelector("button").onclick = () => dialog.close();
dialog.querySelector("form").onsubmit = (event) => {
  event.preventDefault();
  list.querySelector("a")?.click();
};
addEventListener("keydown", (event) => {
  if (event.key !== "/" || dialog.open || event.target.matches("input, textarea, [contenteditable]")) return;
  event.preventDefault();
  openSearch();
});
