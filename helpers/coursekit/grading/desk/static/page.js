// The marking page. overrides.csv is the only record: each reply holds the marks as it has them now.
const find = (selector, within = document) => within.querySelector(selector);
const filled = (text, ...values) => text.replaceAll("{}", () => values.shift());
const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
let question, current;
let cards = [];
let comments = [];
let queue = Promise.resolve();

window.MathJax = {
  // Without these, a formula can fetch nothing, and cannot change the next student's formulas.
  tex: { packages: { "[-]": ["require", "autoload", "html", "newcommand", "action"] } },
  options: { enableMenu: false },
  startup: { typeset: false, pageReady: start },
};

// One at a time and in order. Gives null, and shows why, if it did not succeed.
function ask(name, values = {}) {
  return (queue = queue.then(async () => {
    const reply = await fetch(name, { method: "POST", body: JSON.stringify(values) })
      .then((response) => response.json())
      .catch(() => ({ error: find("#error").dataset.text }));
    if (reply.error || !find(".unsaved:not(.saving)")) find("#error").textContent = reply.error ?? "";
    return reply.error ? null : reply;
  }));
}

async function start() {
  document.head.append(MathJax.svgStylesheet());
  find("#question").onchange = open;
  find("#restore").onclick = () => ask("restore").then(showMarks);
  find("#finish").onclick = finish;
  find("main").onclick = ({ target }) => target.matches("img") && target.classList.toggle("whole");
  addEventListener("focus", () => ask("marks").then(showMarks)); // back from editing the file
  addEventListener("beforeunload", (event) => cards.some(isChanged) && event.preventDefault());
  await open();
}

const saveAll = async () => (await Promise.all(cards.map(save))).every(Boolean);

async function finish() {
  if (!(await saveAll()) || !(await ask("finish"))) return;
  cards = [];
  find("#finished").hidden = false;
  document.body.replaceChildren(find("#finished"));
}

async function open() {
  const place = find("#question").selectedIndex;
  const next = (await saveAll()) && (await ask("question", { place }));
  if (!next) return void (find("#question").selectedIndex = question?.place ?? 0);
  [question, comments] = [{ ...next, place }, []];
  find("#task").innerHTML = question.task;
  find("#model").innerHTML = question.model;
  find("#comments").replaceChildren();
  cards = question.answers.map(cardOf);
  find("main").replaceChildren(...cards.map((card) => card.element));
  document.querySelectorAll(".tex").forEach(typeset);
  showMarks(await ask("marks"));
  goTo(cards.find(isWaiting) ?? cards[0]);
}

function typeset(formula) {
  try {
    MathJax.texReset();
    formula.replaceChildren(MathJax.tex2svg(formula.textContent, { display: formula.matches(".display") }));
  } catch {
    // It stays as it was typed.
  }
}

function cardOf(answer) {
  const element = find("template").content.firstElementChild.cloneNode(true);
  const card = { answer, element, points: find(".points", element), comment: find(".comment", element), saved: ["", ""] };
  const texts = { who: answer.who, flags: answer.flags.join(" "), code: answer.code, output: answer.output, most: question.points };
  for (const [name, text] of Object.entries(texts)) find(`.${name}`, element).textContent = text;
  find(".prose", element).innerHTML = answer.prose; // the server has escaped it
  find(".pictures", element).append(...answer.pictures.map((src) => Object.assign(new Image(), { src, alt: "" })));
  card.points.placeholder = answer.automatic ?? "";
  element.addEventListener("focusin", () => (current = card));
  element.addEventListener("focusout", (event) => element.contains(event.relatedTarget) || save(card));
  element.addEventListener("keydown", (event) => press(event, card));
  return card;
}

const typed = (card) => [card.points.value, card.comment.value];
const isChanged = (card) => JSON.stringify(typed(card)) !== JSON.stringify(card.saved);
const isWaiting = (card) => card.answer.automatic === null && card.points.value === "";

function press(event, card) {
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  const [at, inPoints] = [cards.indexOf(card), event.target === card.points];
  const comment = inPoints && comments[LETTERS.indexOf(event.key.length === 1 ? event.key.toUpperCase() : "?")];
  if (event.key === "Enter" && !event.shiftKey) {
    save(card); // a failure brings the marker back to this card
    goTo([...cards.slice(at + 1), ...cards.slice(0, at)].find(isWaiting) ?? cards[at + 1] ?? card);
  } else if (inPoints && /^Arrow(Up|Down)$/.test(event.key)) {
    goTo(cards[at + (event.key === "ArrowUp" ? -1 : 1)] ?? card);
  } else if (comment) {
    reuse(comment, card);
  } else {
    return;
  }
  event.preventDefault();
}

function goTo(card) {
  card.points.focus({ preventScroll: true });
  card.points.select();
  card.element.scrollIntoView({ block: card.element.offsetHeight < find("main").offsetHeight ? "nearest" : "start" });
}

function reuse({ points, comment }, card) {
  if (card.points.readOnly) return;
  [card.points.value, card.comment.value] = [points ?? "", comment];
  goTo(card);
  save(card);
}

function save(card) {
  const sent = JSON.stringify(typed(card));
  if (card.saving?.sent === sent) return card.saving.done;
  if (!card.saving && !isChanged(card)) {
    card.element.classList.remove("unsaved");
    return true;
  }
  const [points, comment] = typed(card);
  const isRetry = card.refused === sent;
  card.element.classList.add("unsaved", "saving");
  const done = ask("decide", { student: card.answer.student, name: question.name, points, comment }).then((reply) => {
    if (card.saving.sent === sent) card.saving = null;
    card.element.classList.remove("saving");
    card.element.classList.toggle("unsaved", !reply);
    if (reply) card.saved = [points, comment];
    else if (!isRetry) goTo(card);
    card.refused = reply ? null : sent;
    if (reply) showMarks(reply);
    else ask("marks").then(showMarks); // somebody may have typed a row for this answer
    return Boolean(reply);
  });
  card.saving = { sent, done };
  return done;
}

function showMarks(reply) {
  if (!reply || !cards.length) return;
  const marks = new Map(Object.entries(reply.marks[question.name]));
  for (const card of cards) showMark(card, marks.get(card.answer.student));
  find("#lost").hidden = !reply.lost;
  const waiting = cards.filter((card) => !card.element.matches(".marked")).length;
  find("#progress").textContent = filled(find("#progress").dataset.text, waiting, cards.length);
  [...marks.values()].sort((a, b) => a.row - b.row).forEach(offer);
}

function showMark(card, mark) {
  const state = find(".state", card.element);
  const saved = [String(mark?.points ?? ""), mark?.comment ?? ""];
  if (mark?.typed || !(isChanged(card) || card.saving)) {
    if (card.points.value !== saved[0]) card.points.value = saved[0];
    if (card.comment.value !== saved[1]) card.comment.value = saved[1];
  }
  card.saved = saved;
  if (mark?.typed) card.element.classList.remove("unsaved");
  card.points.readOnly = card.comment.readOnly = Boolean(mark?.typed);
  card.element.classList.toggle("marked", (mark?.points ?? card.answer.automatic) !== null);
  state.textContent = !mark ? "" : mark.typed ? filled(state.dataset.typed, mark.row) : state.dataset.saved;
}

// Every comment that has been given can be given again, with its points. Its letter does not change.
function offer(mark) {
  if (!mark.comment || comments.some((known) => known.comment === mark.comment && known.points === mark.points)) return;
  const [button, key] = ["button", "kbd"].map((tag) => document.createElement(tag));
  key.textContent = LETTERS[comments.push(mark) - 1] ?? "";
  button.append(key, `${mark.points ?? "–"} · ${mark.comment}`);
  button.onclick = () => reuse(mark, current);
  find("#comments").append(button);
}
