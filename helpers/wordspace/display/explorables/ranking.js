const chosen = data.controls.map((control) => control.first);
let pinned = [...chosen];
const sliders = data.controls.flatMap((control, n) => (control.slides ? [n] : []));
for (const slides of [false, true]) data.controls.forEach((control, n) => {
  if (control.slides !== slides) return;
  controls.append((slides ? slider : choice)(control.name, control.labels, control.first, (i) => { chosen[n] = i; }));
});
controls.append(button(t("Compare with this"), () => { pinned = [...chosen]; }));

function listAt(settings) {
  const flat = data.lists[settings.reduce((at, i, n) => at * data.controls[n].labels.length + i, 0)];
  return Array.from({ length: flat.length / 2 }, (_, i) => flat.slice(2 * i, 2 * i + 2));
}

// Zero is a line in the middle, and a negative score points left from it.
const signedBar = (share, tone) => el("div", { style: "display:grid;grid-template-columns:1fr 1px 1fr;align-items:center" },
  el("div", { style: "scale:-1 1" }, bar(-share, tone)), el("div", { style: "height:1.4rem;background:currentColor" }), bar(share, tone));

const most = Math.max(1, ...data.lists.map((flat) => flat.length / 2));
const list = el("div", { role: "list", style: "position:relative;overflow:hidden" });
const rows = new Map(), wide = data.names.some((name) => name.length > 16);
view.append(list);

start(() => {
  const twoLines = wide && view.clientWidth < 520, height = twoLines ? 2.9 : 1.95;
  const widths = twoLines ? "minmax(0,1fr) 1.6rem" : wide ? "minmax(0,3fr) minmax(0,1fr)" : "7.5rem minmax(0,1fr)";
  list.style.height = `${most * height}rem`;
  // Another query or word is another list, so only the sliders are compared, if there are any.
  const compared = sliders.length ? sliders : [...chosen.keys()].slice(0, data.settings);
  const now = listAt(chosen), before = listAt(chosen.map((i, n) => (compared.includes(n) ? pinned[n] : i))).map(([id]) => id);
  const longest = data.longest ?? (Math.max(...now.map(([, score]) => Math.abs(score))) || 1);
  const anyNegative = now.some(([, score]) => score < 0);
  for (const [id, row] of rows) if (!now.some(([shown]) => shown === id)) { row.remove(); rows.delete(id); }
  now.forEach(([id, score], place) => {
    if (!rows.has(id)) rows.set(id, el("div", { role: "listitem" }));
    const row = rows.get(id), rise = before.indexOf(id) - place, fresh = !before.includes(id);
    const tone = fresh ? 3 : rise > 0 ? 2 : rise < 0 ? 1 : 0;
    put(row, el("span", { class: "soft" }, place + 1),
      el("span", { class: twoLines ? "clip twice" : "clip", title: data.names[id] }, data.names[id]),
      (anyNegative ? signedBar : bar)(score / longest, tone),
      el("span", { style: "text-align:right" }, Math.abs(score) >= 100 ? score : fixed(score, longest < 0.1 ? 4 : 2)),
      el("b", { style: `color:${colour(tone)}` }, fresh ? t("new") : rise ? `${rise > 0 ? "▲" : "▼"}${Math.abs(rise)}` : ""));
    const from = row.isConnected ? row.offsetTop : most * height * rem();
    row.style.cssText = `position:absolute;top:${place * height}rem;width:100%;height:${height}rem;display:grid;gap:.45rem;white-space:nowrap;
      align-items:center;grid-template-columns:1.1rem ${widths} 3rem 2.3rem`;
    list.append(row);
    if ("ready" in document.body.dataset && !matchMedia("(prefers-reduced-motion)").matches) {
      row.animate({ translate: [`0 ${from - row.offsetTop}px`, "0 0"] }, { duration: 250, easing: "ease-out" });
    }
  });
  const setting = compared.map((n) => `${data.controls[n].name} = ${data.controls[n].labels[pinned[n]]}`).join(", ");
  status.textContent = !compared.length ? "" : now.length ? t("Compared with {}. New in the list: {} of {}.", setting,
    now.filter(([id]) => !before.includes(id)).length, now.length) : t("Nothing was found.");
});
