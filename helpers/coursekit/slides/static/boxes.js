// What stands where on each laid-out slide, for a PowerPoint file. Lengths are in pixels.
() => {
  let count = 0;
  const colour = (css) => {
    const [r, g, b, opacity = 1] = css.match(/[\d.]+/g).map(Number);
    return opacity ? [r, g, b].map((n) => n.toString(16).padStart(2, "0")).join("") : null;
  };

  function runsOf(node) {
    const element = node.nodeType === Node.TEXT_NODE ? node.parentNode : node;
    const style = getComputedStyle(element);
    const look = {
      size: parseFloat(style.fontSize),
      colour: colour(style.color),
      bold: style.fontWeight >= 600,
      italic: style.fontStyle === "italic",
      mono: !!element.closest("code, pre"),
      raised: element.closest("sup") ? 1 : element.closest("sub") ? -1 : 0,
      link: element.closest("a")?.href ?? null,
    };
    if (node !== element) {
      const text = node.data.replace(element.closest("pre") ? /\n$/ : /\s+/g, element.closest("pre") ? "" : " ");
      return [{ ...look, text }];
    }
    if (element.matches(".math")) return [{ ...look, text: element.ariaLabel, maths: true, display: element.matches(".display") }];
    if (element.matches("br")) return [{ ...look, text: "\n" }];
    return element.matches("p, ul, ol") ? [] : [...element.childNodes].flatMap(runsOf);
  }

  function paragraphsOf(block) {
    const holders = [block, ...block.querySelectorAll("p, li, .line")].filter((e) => e.matches("p, li, .line, h2, h3, h4, h5, h6, th, td"));
    const paragraphs = [];
    let floor = null;
    for (const holder of holders) {
      const runs = [...holder.childNodes].flatMap(runsOf);
      if (!holder.matches(".line, th, td") && !runs.some((run) => run.text.trim())) continue;
      const [style, item, box] = [getComputedStyle(holder), holder.closest("li"), holder.getBoundingClientRect()];
      let depth = 0;
      for (let outer = item; outer; outer = outer.parentNode.closest("li")) depth++;
      paragraphs.push({
        runs,
        depth,
        marker: item && (holder === item || !holder.previousElementSibling) ? item.parentNode.localName : "",
        align: runs.some((run) => run.display) ? "center" : style.textAlign,
        size: parseFloat(style.fontSize),
        above: Math.max(0, box.top - (floor ?? box.top)),
      });
      floor = box.bottom;
    }
    return paragraphs;
  }

  function boxOf(block, page) {
    const picture = block.matches("figure, .explorable, img") || block.querySelector("img");
    const shown = block.matches(".explorable") ? block.firstElementChild : (block.querySelector(":scope > pre") ?? block);
    const [box, origin, style] = [shown.getBoundingClientRect(), page.getBoundingClientRect(), getComputedStyle(shown)];
    const rows = block.matches("table") ? [...block.rows] : [];
    const size = (element) => element.getBoundingClientRect();
    shown.dataset.box = ++count;
    return {
      id: count,
      kind: picture ? "picture" : rows.length ? "table" : block.matches(".page > h2") ? "title" : "text",
      place: [box.left - origin.left, box.top - origin.top, box.width, box.height],
      room: block.parentNode.clientWidth,
      padding: [parseFloat(style.paddingLeft), parseFloat(style.paddingTop)],
      fill: colour(style.backgroundColor),
      step: Number(block.dataset.fragmentIndex ?? -1),
      file: (block.matches("img") ? block : block.querySelector(":scope:is(figure) > img"))?.src ?? "",
      alt: block.querySelector("img")?.alt ?? "",
      paragraphs: picture || rows.length ? [] : paragraphsOf(block),
      cells: rows.flatMap((row) => [...row.cells]).map((cell) => ({
        place: [size(cell).left - box.left, size(cell).top - box.top, size(cell).width, size(cell).height],
        fill: colour(getComputedStyle(cell.parentNode).backgroundColor),
        paragraphs: paragraphsOf(cell),
      })),
    };
  }

  return [...document.querySelectorAll(".page")].map((page) => {
    const notes = page.parentNode.querySelector(".notes")?.cloneNode(true);
    notes?.querySelectorAll(".math").forEach((formula) => formula.replaceWith(`$${formula.ariaLabel}$`));
    return {
      fill: colour(getComputedStyle(page).backgroundColor),
      notes: notes?.textContent.trim() ?? "",
      boxes: [...page.querySelectorAll(":scope > :is(h2, img), .column > *")].map((block) => boxOf(block, page)).filter((box) => box.place[3]),
    };
  });
}
