// What this browser keeps of a reader's work. Every page loads it, to show progress in the contents.
//
// Each answer has an entry of its own, so two tabs never write over each other's other answers:
//   key    wordspace-answer:["/path/of/the/book/","en","02_tfidf","by-hand"]
//   value  {"format":1,"text":"…","earlier":["…"],"verdict":{"edition","outcome","earned","html"}}
// A sheet's tally, {"format":1,"done":3,"of":8}, is under its key with an empty exercise name.
const shelf = (() => {
  const FORMAT = 1, PREFIX = "wordspace-answer:";
  const top = new URL("../../", document.currentScript.src);
  const book = new URL(top).pathname.replace(/%[0-9a-f]{2}/gi, (code) => code.toUpperCase());
  const keyOf = (...names) => PREFIX + JSON.stringify([book, ...names]);

  // An entry that cannot be read may be a later edition's, and is left as it is.
  function read(...names) {
    let stored = null;
    try {
      stored = localStorage.getItem(keyOf(...names));
      const entry = JSON.parse(stored);
      if (entry.format === FORMAT && (!names.at(-1) || typeof entry.text === "string")) return entry;
    } catch {}
    return stored === null ? null : { unreadable: true };
  }

  function write(entry, ...names) {
    try {
      if (read(...names)?.unreadable) return false;
      localStorage.setItem(keyOf(...names), JSON.stringify({ ...entry, format: FORMAT }));
      return true;
    } catch {
      return false; // storage is switched off, or full
    }
  }

  function exercisesOf(lang, sheet) {
    const start = keyOf(lang, sheet).slice(0, -1) + ",";
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(start));
      return keys.map((key) => JSON.parse(key.slice(PREFIX.length))[3]).filter(Boolean).sort();
    } catch {
      return [];
    }
  }

  function showProgress() {
    for (const link of document.querySelectorAll("#contents a[data-sheet]")) {
      const tally = read(link.dataset.lang, link.dataset.sheet, "");
      link.hidden = !tally?.done;
      if (tally?.done) link.textContent = link.dataset.words.replace("{}", tally.done).replace("{}", tally.of);
    }
  }
  for (const event of ["DOMContentLoaded", "storage", "pageshow"]) addEventListener(event, showProgress);

  return { top, read, write, exercisesOf, showProgress };
})();
