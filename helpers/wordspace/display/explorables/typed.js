const numbers = new Map(data.words.map((word, n) => [word, n]));
const HAN = /\p{sc=Han}+/gu, SHOWN = 5, LONGEST_WORD = 8;
let typed = data.text, method = Object.keys(data.methods ?? {})[0];

// The page has no jieba, so Chinese is cut into the longest known words.
function cutChinese(run) {
  const letters = [...run], words = [];
  while (letters.length) {
    let length = Math.min(LONGEST_WORD, letters.length);
    while (length > 1 && !numbers.has(letters.slice(0, length).join(""))) length--;
    words.push(letters.splice(0, length).join(""));
  }
  return ` ${words.join(" ")} `;
}

function tokens() {
  const spaced = typed.normalize("NFKC").toLowerCase().replaceAll("’", "'").replace(HAN, cutChinese);
  return spaced.match(/(?:[\p{L}\p{N}\p{M}]|(?<=\p{L})'(?=\p{L})|(?<=\d)[.,](?=\d))+/gu) ?? [];
}

function bag() {
  const counts = new Map();
  for (const word of tokens()) counts.set(word, (counts.get(word) ?? 0) + 1);
  return [...counts];
}

function drawClassifier(known) {
  const parts = known.map(([word, count]) => [count > 1 ? `${word} × ${count}` : word, count * data.weights[numbers.get(word)]]);
  const logit = parts.reduce((sum, [, part]) => sum + part, data.bias);
  const strongest = parts.toSorted((a, b) => Math.abs(b[1]) - Math.abs(a[1])).slice(0, 10);
  const rest = parts.filter((part) => !strongest.includes(part));
  const rows = parts.filter((part) => strongest.includes(part));
  if (rest.length) rows.push([t("all other words"), rest.reduce((sum, [, part]) => sum + part, 0)]);
  rows.push([t("bias"), data.bias]);
  const most = Math.max(0.5, ...rows.map(([, part]) => Math.abs(part)));
  put(view, el("table", {}, rows.map(([name, part]) => el("tr", {}, el("th", { scope: "row", class: "clip", style: "width:7.5rem" }, name),
    el("td", { style: "width:3.6rem;text-align:right;white-space:nowrap" }, fixed(part)),
    el("td", { style: "scale:-1 1;padding-left:0" }, bar(-part / most, 1)), el("td", { style: "padding-left:0" }, bar(part / most, 0))))),
  el("p", { style: "margin:.4rem 0 0" }, el("b", {}, t("The sum is {}, so the probability of a positive review is {}.", fixed(logit), fixed(1 / (1 + Math.exp(-logit)))))));
}

// Whole words around the first place where this one stands.
function excerpt(text, word) {
  const pieces = [...new Intl.Segmenter([], { granularity: "word" }).segment(text)];
  const whole = pieces.find(({ segment }) => segment.toLowerCase() === word);
  const at = whole?.index ?? text.toLowerCase().indexOf(word), reach = word > "\u2e7f" ? 12 : 30;
  const kept = pieces.filter(({ index }) => index >= at - reach && index < at + 1.6 * reach);
  return `${kept[0] === pieces[0] ? "" : "… "}${kept.map(({ segment }) => segment).join("").trim()}${kept.at(-1) === pieces.at(-1) ? "" : " …"}`;
}

function drawSearch(known) {
  const found = new Map();
  for (const [word, count] of known) {
    const n = numbers.get(word);
    data.postings[n].forEach((text, i) => found.set(text, [...found.get(text) ?? [], [word, count * data.methods[method][n][i]]]));
  }
  const hits = [...found].map(([text, parts]) => ({ text, parts: parts.sort((a, b) => b[1] - a[1]), score: parts.reduce((sum, [, part]) => sum + part, 0) }));
  const best = hits.sort((a, b) => b.score - a.score || a.text - b.text).slice(0, SHOWN);
  put(view, best.map(({ text, parts, score }) => el("div", { style: "margin-bottom:.45rem" }, excerpt(data.texts[text], parts[0][0]),
    bar(score / best[0].score || 0, 0),
    el("div", { class: "soft" }, el("b", {}, fixed(score)), " = ", parts.map(([word, part]) => `${word} ${fixed(part)}`).join(" + ")))));
}

const box = field(data.methods ? t("query") : t("text"), typed, (text) => { typed = text; });
box.style.flex = box.input.style.flex = "1 1 16rem";
controls.append(box);
if (data.methods) {
  const names = Object.keys(data.methods);
  controls.append(choice(t("weight"), names, 0, (n) => { method = names[n]; }));
} else {
  controls.append(button(t("Reverse the words"), () => { typed = box.input.value = tokens().reverse().join(" "); }));
}

start(() => {
  const words = bag(), unknown = words.filter(([word]) => !numbers.has(word)).map(([word]) => word);
  (data.methods ? drawSearch : drawClassifier)(words.filter(([word]) => numbers.has(word)));
  status.textContent = unknown.length ? t("Out of vocabulary, so counted as 0: {}", unknown.join(", ")) : "";
});
