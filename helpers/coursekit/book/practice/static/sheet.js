// An exercise page as a whole: its score, its place in the contents, and its notebook.
(() => {
  const { name, lang, words, notebook, packed, files } = window.sheet;
  const page = {
    words,
    obstacle: !files ? words.noRuntime : location.protocol === "file:" ? words.onDisk : "",
    python: files && new Python(files, packed),
    read: (exercise) => shelf.read(lang, name, exercise),
    write: (entry, exercise) => shelf.write(entry, lang, name, exercise),
    cells: () => Object.fromEntries(exercises.filter((e) => e.kind !== "written").map((e) => [e.name, e.cell])),
    messages,
    tally,
  };
  const exercises = window.sheet.exercises.map((about) => new Exercise(about, page));
  const bars = all(".worksheet").map(toolbar);
  const list = make("ul", { className: "sections" }, ...exercises.map(({ name, title }) => {
    const heading = document.querySelector(`h2[data-exercise="${name}"]`);
    return make("li", {}, make("a", { href: `#${heading.id}`, onclick: () => showMenu(false) }, make("span", { className: "sign" }), title));
  }));
  document.querySelector(`#contents a[data-sheet="${name}"]`)?.after(list);

  // They stay packed until one is needed, so that a look at the page's source spoils nothing.
  async function messages(exercise) {
    const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt());
    const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return (await new Response(text).json()).tasks[exercise].messages;
  }

  function toolbar(holder) {
    const score = make("b", { className: "score" }), report = make("p", { className: "report", role: "status" });
    const picker = make("input", { type: "file", accept: ".ipynb", hidden: true });
    picker.onchange = async () => {
      if (picker.files[0]) report.textContent = await load(picker.files[0]);
      picker.value = "";
    };
    const checking = button(words.checkAll, () => checkAll(checking, report), { className: "all" });
    const buttons = [checking, button(words.download, download, { className: "download" }), button(words.load, () => picker.click())];
    holder.append(make("div", { className: "buttons" }, score, ...buttons, picker), report);
    return holder;
  }

  async function checkAll(pressed, report) {
    if (exercises.some((e) => e.isRunning)) return page.python.stop();
    pressed.textContent = words.stop;
    for (const exercise of exercises.filter((e) => e.isChecked && e.isBegun)) {
      report.textContent = `${words.running} ${exercise.title}`;
      const result = await exercise.run();
      report.textContent = exercise.status.textContent;
      if (result?.stopped || result?.started === false) break;
    }
    pressed.textContent = words.checkAll;
  }

  function tally() {
    const sum = (points) => +points.reduce((a, b) => a + b, 0).toFixed(6);
    const earned = sum(exercises.map((e) => (e.isCurrent ? e.verdict.earned : 0)));
    const most = sum(exercises.map((e) => e.points));
    all(".worksheet .score").forEach((score) => (score.textContent = fill(words.score, earned, most)));
    exercises.forEach((e, n) => (list.querySelectorAll(".sign")[n].textContent = e.isDone ? (e.kind === "written" ? "✎" : "✓") : e.isBegun ? "◐" : "○"));
    const isKept = page.write({ done: exercises.filter((e) => e.isDone).length, of: exercises.length }, "");
    shelf.showProgress();
    return isKept;
  }

  function download() {
    const answers = new Map(exercises.filter((e) => e.isBegun).map((e) => [e.name, e.cell]));
    const href = URL.createObjectURL(new Blob([answeredNotebook(notebook, answers)], { type: "application/x-ipynb+json" }));
    make("a", { href, download: `${name}.ipynb` }).click();
    downloaded = JSON.stringify(exercises.map((e) => e.cell));
  }

  async function load(file) {
    try {
      const { answers, left } = answersIn(await file.text(), notebook, words);
      const replaced = exercises.filter((e) => answers.has(e.name) && e.takeCell(answers.get(e.name))).length;
      return [fill(words.loaded, answers.size), replaced && fill(words.replaced, replaced), left && fill(words.left, left)].filter(Boolean).join(" ");
    } catch (error) {
      return error.message;
    }
  }

  // A new edition may drop or rename an exercise. Its answer is still the reader's.
  function showOrphans() {
    const orphans = shelf.exercisesOf(lang, name).filter((other) => !exercises.some((e) => e.name === other) && page.read(other)?.text?.trim());
    const shown = orphans.flatMap((other) => [make("code", { textContent: other }), make("pre", { textContent: page.read(other).text })]);
    if (orphans.length) bars[0].append(make("details", { className: "earlier orphans" }, make("summary", { textContent: words.orphans }), ...shown));
  }

  function recall() {
    exercises.forEach((exercise) => exercise.recall());
    tally();
  }

  let downloaded;
  const notices = [page.obstacle, !tally() && words.notKept].filter(Boolean);
  bars[0].prepend(...notices.map((textContent) => make("p", { className: "notice", textContent })));
  showOrphans();
  // Not for the tally: two editions in two tabs would correct each other's for ever.
  addEventListener("storage", ({ key }) => key?.endsWith(',""]') || recall());
  addEventListener("pageshow", ({ persisted }) => persisted && recall());
  addEventListener("beforeunload", (event) => {
    const isAtRisk = exercises.some((e) => e.isBegun && !e.unsaved.hidden);
    if (isAtRisk && downloaded !== JSON.stringify(exercises.map((e) => e.cell))) event.preventDefault();
  });
})();
