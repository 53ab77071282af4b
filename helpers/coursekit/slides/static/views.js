// Two views besides the lecture's: all slides at once, and a page to scroll on a phone.
const UPRIGHT_PHONE = matchMedia("(max-width: 700px) and (orientation: portrait)");

function isUprightPhone() {
  if (/receiver|print-pdf/.test(location.search)) return false;
  UPRIGHT_PHONE.addEventListener("change", () => location.reload());
  return UPRIGHT_PHONE.matches;
}

// reveal.js would shrink a slide to the phone's width, and its text to 9 pixels.
function showForReading() {
  document.querySelector(".reveal").className = "reading";
  const pages = [...document.querySelectorAll(".page:has(> footer)")];
  history.scrollRestoration = "manual";
  pages[parseInt(location.hash.slice(2)) - 1]?.scrollIntoView();
  // The address names the slide, so that turning the phone keeps it.
  addEventListener("scroll", () => {
    const hash = `#/${pages.findIndex((page) => page.getBoundingClientRect().bottom > 100) + 1}`;
    if (UPRIGHT_PHONE.matches && hash !== location.hash) history.replaceState(null, "", hash);
  });
}

// reveal.js's own overview is one strip of five slides.
function toggleOverview() {
  if (Reveal.isOverlayOpen()) Reveal.toggleHelp(false);
  else if (document.body.classList.toggle("all-slides")) showPresent();
  else Reveal.layout();
}

function leaveOverview() {
  if (document.body.matches(".all-slides")) toggleOverview();
}

function showPresent() {
  if (document.body.matches(".all-slides")) Reveal.getCurrentSlide().scrollIntoView({ block: "nearest" });
}

function watchOverview() {
  Reveal.on("slidechanged", showPresent);
  Reveal.getSlides().forEach((slide, index) => slide.addEventListener("click", () => {
    if (!document.body.matches(".all-slides")) return;
    Reveal.slide(index);
    toggleOverview();
  }));
}
