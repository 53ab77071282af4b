// Steps through the open deck, and gives each slide's heading, text and faults.
async () => {
  const SMALLEST_TEXT = 14; // px, which is also the size of matplotlib's own labels
  const SLACK = 2; // px
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const shown = (element) => element.checkVisibility({ visibilityProperty: true });

  function* mathsFaults(slide) {
    for (const error of all(slide, "[data-mjx-error]")) {
      const tex = error.closest(".math").ariaLabel.slice(0, 60);
      yield `maths error: ${error.dataset.mjxError} in ${tex}`;
    }
    const prose = slide.cloneNode(true);
    all(prose, "pre, code, .printed, .explorable, svg, footer").forEach((element) => element.remove());
    const raw = prose.textContent.match(/.{0,20}(\\[a-zA-Z]+|\$(?!\d)|\*\*|[_^]\{).{0,20}/);
    if (raw) yield `raw LaTeX or Markdown: ${raw[0]}`;
  }

  function* layoutFaults(slide) {
    const page = slide.querySelector(".page").getBoundingClientRect();
    const floor = slide.querySelector("footer").getBoundingClientRect().top;
    let [down, across] = [0, 0];
    for (const element of all(slide, ".page > h2, .column, .column :not(svg *, .explorable *)").filter(shown)) {
      const box = element.getBoundingClientRect();
      if (!box.width && !box.height) continue;
      const room = (element.closest(".body") ?? element).getBoundingClientRect();
      const column = (element.closest(".column") ?? element).getBoundingClientRect();
      down = Math.max(down, box.bottom - floor, page.top - box.top);
      across = Math.max(across, box.right - Math.min(room.right, column.right), room.left - box.left);
      if (!(element instanceof HTMLElement && element.clientWidth) || element.matches(".explorable")) continue;
      const wider = element.scrollWidth - element.clientWidth;
      const taller = element.scrollHeight - element.clientHeight;
      if (getComputedStyle(element).overflow === "visible") across = Math.max(across, wider);
      else if (Math.max(wider, taller) > SLACK) yield `cut off: ${element.textContent.slice(0, 40)}`;
    }
    if (down > SLACK) yield `overflows downwards by ${Math.round(down)} px`;
    if (across > SLACK) yield `overflows sideways by ${Math.round(across)} px`;
  }

  function* figureFaults(slide) {
    for (const image of all(slide, ".page img")) {
      if (!image.naturalWidth) yield "a picture does not load";
      if (!image.matches(".drawn img")) continue;
      const width = Math.min(image.width, (image.height * image.naturalWidth) / image.naturalHeight);
      const scale = width / (Number(image.dataset.width) || image.naturalWidth);
      const text = Math.round(scale * (Number(image.dataset.text) || SMALLEST_TEXT));
      if (text < SMALLEST_TEXT) yield `figure squeezed: its smallest text is ${text} px, under ${SMALLEST_TEXT}`;
    }
  }

  function isEmpty(slide) {
    const holders = all(slide, slide.matches(".title") ? ".page > h2" : ".column > *").filter(shown);
    return !holders.some((holder) => holder.textContent.trim() || holder.querySelector("img, svg, iframe"));
  }

  const slides = [];
  for (const [index, slide] of Reveal.getSlides().entries()) {
    Reveal.slide(index, 0, -1);
    const faults = [...mathsFaults(slide), ...figureFaults(slide)];
    let layout = [];
    do {
      const now = [...layoutFaults(slide)];
      if (now.length) layout = now; // later steps only add to what is shown
    } while (Reveal.nextFragment());
    if (isEmpty(slide)) faults.push("empty slide");
    const heading = slide.querySelector("h2").textContent;
    slides.push({ heading, text: slide.textContent, faults: [...faults, ...layout] });
  }
  await new Promise((resolve) => setTimeout(resolve, 50)); // for errors and requests to arrive
  return slides;
}
