// A reader's answers as the exercise notebook that `grade` takes, and such a notebook as answers.
const sourceOf = (cell) => [cell.source ?? ""].flat().join("").replace(/\r\n?/g, "\n");
// A cell that is cut and pasted gets a new id, but keeps its metadata.
const idOf = (cell) => cell.metadata?.wordspace?.id ?? cell.id;

function answeredNotebook(blank, answers) {
  const notebook = structuredClone(blank);
  for (const cell of notebook.cells) {
    const name = /^answer-(.+)/.exec(cell.id)?.[1];
    if (answers.has(name)) cell.source = answers.get(name).split(/(?<=\n)/);
  }
  return JSON.stringify(notebook, null, 1) + "\n";
}

// Gives the answers by exercise, and how many other cells hold something that has no place here.
// As in grading, a code cell of the reader's own belongs to the exercise that it stands in.
function answersIn(text, blank, words) {
  let notebook;
  try {
    notebook = JSON.parse(text);
    notebook.cells.forEach(sourceOf);
  } catch {
    throw new Error(words.notNotebook);
  }
  const theirs = notebook.metadata?.wordspace, ours = blank.metadata.wordspace;
  if (theirs?.sheet && (theirs.sheet !== ours.sheet || (theirs.lang ?? ours.lang) !== ours.lang)) {
    throw new Error(words.otherSheet.replace("{}", () => `${theirs.sheet} (${theirs.lang})`));
  }
  const byId = new Map(blank.cells.map((cell) => [cell.id, cell]));
  const byText = new Map(blank.cells.map((cell) => [sourceOf(cell).trim(), cell]));
  const pieces = new Map();
  let name, left = 0;
  for (const cell of notebook.cells) {
    const source = sourceOf(cell), same = byText.get(source.trim());
    const id = String(byId.has(idOf(cell)) ? idOf(cell) : (same?.id ?? idOf(cell)));
    name = /^(?:prompt|answer)-(.+)/.exec(id)?.[1] ?? name;
    const home = byId.get(`answer-${name}`), isAnswer = id.startsWith("answer-");
    if (!source.trim() || (same && !isAnswer) || /^(links|how-to|setup|score|total|(prompt|terms|hints|check|model)-.+)$/.test(id)) continue;
    if (home && (isAnswer || (!/^(given|ending)-/.test(id) && cell.cell_type === home.cell_type))) {
      if (source.trim() !== sourceOf(home).trim()) pieces.set(name, [...(pieces.get(name) ?? []), source]);
    } else left += 1;
  }
  if (!theirs?.sheet && !pieces.size) throw new Error(words.notNotebook);
  return { answers: new Map([...pieces].map(([name, parts]) => [name, parts.join("\n\n")])), left };
}
