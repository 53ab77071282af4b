// Back and reload return to where the reader was. The browser cannot do that itself, because
// formulas and explorables change the page's height after it has loaded.
history.scrollRestoration = "manual";
const landmarks = () => all("article > *, article > details > *, article tr");
const folds = () => all("article details");

function notePlace() {
  if (!("ready" in root.dataset)) return;
  const tops = landmarks().map((mark) => (mark.checkVisibility() ? mark.getBoundingClientRect().top : Infinity));
  const at = Math.max(0, tops.findLastIndex((top) => top <= innerHeight / 4));
  history.replaceState({ at, top: tops[at], open: folds().map((fold) => fold.open) }, "");
}

function goToPlace() {
  const place = history.state, mark = landmarks()[place?.at];
  if (mark) {
    folds().forEach((fold, n) => (fold.open = place.open[n]));
    scrollBy(0, mark.getBoundingClientRect().top - place.top);
    return;
  }
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  target?.closest("details.optional")?.setAttribute("open", "");
  target?.scrollIntoView();
}

let resting;
addEventListener("scroll", () => {
  clearTimeout(resting);
  resting = setTimeout(notePlace, 200);
});
for (const leaving of ["click", "beforeunload"]) addEventListener(leaving, notePlace, true);
addEventListener("popstate", goToPlace); // a link within the page causes this too
