let picked = [];
const sentence = el("div", { style: "font-size:1.2rem;flex:1 1 14rem" });
const back = button(t("Back"), () => picked.pop());
controls.append(sentence, el("div", { class: "group" }, back, button(t("Start again"), () => { picked = []; })));
const chance = (p) => (p === 0 ? "0" : p >= 0.00095 ? p.toFixed(3) : p.toExponential(0).replace("-", "−"));
const DECADES = 6;

start(() => {
  const words = [...data.start, ...picked.map(([word]) => word)], at = picked.at(-1)?.[2] ?? 0;
  put(sentence, words.slice(0, -data.context).join(" "), " ",
    el("b", { style: `border-bottom:3px solid ${colour(0)}` }, words.slice(-data.context).join(" ")), " …");
  back.ariaDisabled = !picked.length;
  const offers = data.states[at] ?? [], narrow = view.clientWidth < 150 * data.models.length + 180;
  const cell = (p, n) => el("td", {}, el("div", { style: narrow ? "" : "display:grid;grid-template-columns:3.3rem 1fr;align-items:center" },
    p ? chance(p) : el("b", { style: `color:${colour(1)}` }, "0"), bar(p && 1 + Math.log10(p) / DECADES, n)));
  const perplexity = (n) => Math.exp(-picked.reduce((sum, row) => sum + Math.log(row[3 + n]), 0) / picked.length);
  const total = (name, value) => el("tr", { style: "border-top:1px solid var(--line)" }, el("th", { colspan: 2, scope: "row", class: "soft" }, name),
    data.models.map((_, n) => el("td", {}, value(n))));
  const key = (n) => "①②③④⑤⑥"[n], keyed = view.clientWidth < 100 * data.models.length + 130;
  put(view, keyed ? el("div", { class: "group" }, data.models.map((name, n) => el("b", { style: `color:${colour(n)}` }, `${key(n)} ${name}`))) : [],
    el("table", { style: narrow ? "font-size:.86rem" : "" },
    el("tr", {}, el("th", { style: `width:${narrow ? 4.8 : 8}rem` }, t("next word")), el("th", { style: `width:${narrow ? 2.9 : 4}rem` }, t("seen")),
      data.models.map((name, n) => el("th", { style: `color:${colour(n)}` }, keyed ? key(n) : name))),
    offers.map((row) => el("tr", {}, el("td", {}, button(row[0], () => picked.push(row), { class: "clip", style: "width:100%;padding:0 .2rem;min-height:1.75rem" })),
      el("td", { class: "soft clip" }, row[1]), row.slice(3).map(cell))),
    offers.length ? total(t("all other words"), (n) => fixed(Math.max(0, offers.reduce((rest, row) => rest - row[3 + n], 1)))) : [],
    total(t("perplexity so far"), (n) => (!picked.length ? "–" : el("b", {}, isFinite(perplexity(n)) ? fixed(perplexity(n), +(perplexity(n) < 100)) : "∞")))));
  status.textContent = offers.length ? t("Probabilities after “{}”. Bars are logarithmic, from one in a million to 1.", words.slice(-data.context).join(" "))
    : t("The sentence ends here. Go back, or start again.");
  if (!offers.length && document.hasFocus()) back.focus({ preventScroll: true });
});
