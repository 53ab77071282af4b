// Sets the maths, lays out the slides and starts reveal.js. MathJax is loaded after this.
window.deckReady = new Promise((resolve, reject) => {
  window.MathJax = {
    // Without these, a mistake shows as an error and nothing is ever fetched.
    tex: { packages: { "[-]": ["noerrors", "noundefined", "require", "autoload", "html"] } },
    svg: { fontCache: "none" }, // each formula is whole, so it survives the trip to the notes
    options: { enableMenu: false },
    startup: { typeset: false, pageReady: () => start().then(resolve, reject) },
  };
});

async function start() {
  const loading = [...document.fonts].map((font) => font.load());
  await Promise.allSettled([...loading, ...[...document.images].map((image) => image.decode())]);
  typeset();
  const reading = isUprightPhone();
  if (!reading) {
    flowSlides();
    spreadSlides();
    fitExplorables();
  }
  const footers = document.querySelectorAll(".page > footer");
  footers.forEach((footer, index) => {
    footer.textContent = document.title;
    footer.dataset.number = `${index + 1} / ${footers.length}`;
  });
  if (reading) return showForReading();
  addEventListener("message", dressSpeakerView);
  const printing = /print-pdf/.test(location.search);
  const printable = new Promise((resolve) => Reveal.on("pdf-ready", resolve));
  await Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 10,
    center: false,
    controls: false,
    hash: true,
    hashOneBasedIndex: !/receiver/.test(location.search), // the speaker view counts from 0
    transition: "none",
    scrollActivationWidth: null,
    overview: false,
    keyboard: { 27: toggleOverview, 79: toggleOverview, 13: leaveOverview }, // Esc, O, Enter
    pdfSeparateFragments: false,
    pdfMaxPagesPerSlide: 1,
    plugins: [RevealNotes],
  });
  watchOverview();
  if (printing) await printable.then(explorablesDrawn);
  else watchPictures();
}

// Laying out the pages moves each explorable's frame, which then loads again.
async function explorablesDrawn() {
  const frames = pictureFrames();
  const isDrawn = (frame) => frame.contentDocument?.querySelector("body[data-ready]");
  const deadline = performance.now() + 60_000; // a broken one must not hold up the rest
  while (!frames.every(isDrawn) && performance.now() < deadline) await new Promise(requestAnimationFrame);
  for (let step = 0; step < 3; step++) await new Promise(requestAnimationFrame); // sized, then scaled
}

// Only what the source marked as maths: a $ in printed text or a table is a dollar sign.
function typeset() {
  const done = new Map();
  for (const element of document.querySelectorAll(".math")) {
    const [tex, display] = [element.textContent, element.matches(".display")];
    const key = `${display} ${tex}`;
    if (!done.has(key)) {
      done.set(key, MathJax.tex2svg(tex, { display }));
      done.get(key).querySelector("mjx-assistive-mml")?.remove();
    }
    Object.assign(element, { role: "math", ariaLabel: tex });
    element.replaceChildren(done.get(key).cloneNode(true));
  }
  document.querySelector(".for-notes").append(MathJax.svgStylesheet().textContent);
}

// Left open, the speaker view would show this deck's slides beside the next deck's notes.
let speakerView;
addEventListener("pagehide", () => speakerView?.close());

// The speaker view is a window of its own, which lacks our fonts and the styles for maths.
function dressSpeakerView({ source, data }) {
  if (!/"reveal-notes".*"(connected|heartbeat)"/.test(data)) return;
  speakerView = source;
  if (source.document.querySelector(".for-notes")) return;
  source.document.head.append(document.querySelector(".for-notes").cloneNode(true));
  translateSpeakerView(source.document);
  source.document.addEventListener("change", () => translateSpeakerView(source.document));
}

function translateSpeakerView(page) {
  const labels = JSON.parse(document.body.dataset.speakerLabels);
  for (const holder of page.querySelectorAll(".label, .reset-button, .speaker-layout-label, option")) {
    for (const node of [...holder.childNodes].filter((child) => child.nodeType === Node.TEXT_NODE)) {
      node.data = node.data.replace(/\w[\w ]*\w/g, (english) => labels[english] ?? english);
    }
  }
}
