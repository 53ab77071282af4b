// One exercise on the page: its answer, its buttons and its verdict.
const fill = (words, ...blanks) => words.replace(/\{\}/g, () => blanks.shift());
const button = (textContent, onclick, more = {}) => make("button", { type: "button", textContent, onclick, ...more });

class Exercise {
  #seen = null; // the text that storage held when this tab last looked

  constructor(about, page) {
    Object.assign(this, about, { page, words: page.words, earlier: [], verdict: null });
    const { words } = this, holder = document.querySelector(`.exercise[data-name="${this.name}"]`);
    const options = { label: `${words.yourAnswer}: ${this.title}`, changed: () => this.edited() };
    this.isChecked = this.kind !== "written" && (this.kind !== "code" || (!this.needs && !page.obstacle));
    if (this.isChecked) options.run = () => this.run();
    this.editor = this.kind === "code" ? codeEditor(options)
      : this.kind === "written" ? plainEditor(options, { rows: 5 })
      : questionEditor(this, holder, options, { messages: () => page.messages(this.name) });
    this.runButton = button(this.kind === "code" ? words.run : words.check, options.run, { className: "run" });
    this.stopButton = button(words.stop, () => page.python.stop(), { className: "stop", hidden: true });
    this.status = make("p", { className: "status", role: "status" });
    this.progress = make("progress", { hidden: true, ariaLabel: words.starting });
    this.printed = make("pre", { className: "output", hidden: true, tabIndex: 0 });
    this.told = make("div", { className: "verdict", role: "status" });
    this.unsaved = make("p", { className: "notice", hidden: true, textContent: words.notKept });
    this.history = make("details", { className: "earlier" });
    const buttons = make("div", { className: "buttons" }, ...(this.isChecked ? [this.runButton, this.stopButton] : []));
    if (this.editor.indent) {
      const step = (sign, ariaLabel, deeper) => button(sign, () => this.editor.indent(deeper), { ariaLabel, className: "touch" });
      buttons.append(step("←", words.dedent, false), step("→", words.indent, true));
    }
    if (this.kind === "code") buttons.append(button(words.again, () => this.replace(this.blank), { className: "again" }));
    if (this.kind === "code" && !this.needs && page.obstacle) this.status.textContent = page.obstacle;
    holder.querySelector(".blank")?.remove();
    holder.prepend(this.editor.element, buttons, this.progress, this.status, this.printed, this.told, this.unsaved, this.history);
    this.editor.text = this.blank;
    this.recall();
  }

  get isBegun() {
    return this.editor.text.trim() !== "" && this.editor.text.trim() !== this.blank.trim();
  }

  get isCurrent() {
    return this.verdict?.edition === this.edition;
  }

  get isDone() {
    return this.kind === "written" ? this.isBegun : this.isCurrent && ["passed", "recorded"].includes(this.verdict.outcome);
  }

  // The answer as its cell in the notebook, and the other way.
  get cell() {
    return this.editor.toCell?.() ?? this.editor.text;
  }

  takeCell(source) {
    const text = this.editor.fromCell?.(source) ?? source;
    return Boolean(text) && this.replace(text);
  }

  recall() {
    const entry = this.page.read(this.name);
    if (entry?.unreadable) this.unsaved.hidden = false;
    else if (entry && this.unsaved.hidden) {
      this.#seen = this.editor.text = entry.text;
      Object.assign(this, { earlier: entry.earlier ?? [], verdict: entry.verdict ?? null });
    }
    this.show();
  }

  keep() {
    const stored = this.page.read(this.name)?.text;
    if (stored !== undefined && stored !== this.#seen) this.setAside(stored); // another tab's, unseen
    const { text } = this.editor, isKept = this.page.write({ text, earlier: this.earlier, verdict: this.verdict }, this.name);
    if (isKept) this.#seen = text;
    this.unsaved.hidden = isKept;
    this.show();
    this.page.tally();
  }

  edited() {
    if (this.verdict) this.verdict.edition = "";
    this.keep();
  }

  setAside(text) {
    const isWorth = text.trim() && ![this.blank, this.editor.text, ...this.earlier].includes(text);
    if (isWorth) this.earlier = [text, ...this.earlier];
  }

  // Whatever it replaces stays at hand. Says whether there was anything.
  replace(text) {
    const old = this.editor.text, wasBegun = this.isBegun;
    if (text.trim() === old.trim()) return false;
    Object.assign(this, { verdict: null, earlier: this.earlier.filter((other) => other !== text) });
    this.editor.text = text;
    this.setAside(old);
    this.keep();
    return wasBegun;
  }

  async run() {
    if (this.isRunning) return;
    const { text } = this.editor, { words } = this;
    let result = { verdict: await this.editor.judge?.() };
    Object.assign(this.printed, { hidden: true, textContent: "" });
    if (!result.verdict) result = await this.runPython();
    // The notebook would ask for a cell to be run. Here every cell that can run has.
    if (result.verdict?.outcome === "not-run") result.verdict.text = `○ ${fill(words.undefined, result.verdict.text.split("\n").at(-1))}`;
    this.status.textContent = result.verdict ? "" : result.stopped ? words.stopped
      : result.obstacle ?? fill(result.started ? words.crashed : words.notLoaded, result.failure.trim().split("\n").at(-1));
    this.verdict = result.verdict ? { ...result.verdict, edition: text === this.editor.text ? this.edition : "" } : null;
    if (this.isBegun || this.#seen !== null) this.keep();
    else this.show(); // so that the next edition's stub is not hidden behind this one's
    return result;
  }

  async runPython() {
    const { words, page, status, progress } = this;
    if (page.obstacle) return { obstacle: this.kind === "code" ? page.obstacle : words.typeNumber };
    this.busy(true);
    status.textContent = words.waiting;
    const result = await page.python.run(this.name, page.cells(), ({ loaded, total, stage, printed }) => {
      if (printed) return void (Object.assign(this.printed, { hidden: false }).append(printed));
      const megabytes = (bytes) => (bytes / 1e6).toFixed(0);
      const now = total ? fill(words.loading, megabytes(loaded), megabytes(total)) : words[stage];
      if (status.textContent !== now) status.textContent = now;
      if (total) progress.value = loaded / total;
      else progress.removeAttribute("value");
    });
    this.busy(false);
    return result;
  }

  busy(isRunning) {
    if (!isRunning && document.activeElement === this.stopButton) this.runButton.focus();
    this.isRunning = isRunning;
    this.runButton.ariaDisabled = String(isRunning);
    this.stopButton.hidden = this.progress.hidden = !isRunning;
    this.progress.removeAttribute("value");
    if (isRunning) this.told.replaceChildren();
    this.shown = null;
  }

  show() {
    const { verdict, words, told } = this, state = JSON.stringify([verdict, this.earlier]);
    if (state === this.shown) return; // a screen reader would say it again at every key
    this.shown = state;
    const [message, ...detail] = verdict?.text.split("\n") ?? [];
    told.dataset.outcome = !verdict ? "" : this.isCurrent ? verdict.outcome : "old";
    told.replaceChildren(...[
      verdict && make("b", { textContent: message }),
      detail.length && make("pre", { textContent: detail.join("\n") }),
      verdict && !this.isCurrent && make("p", { textContent: words.changed }),
    ].filter(Boolean));
    this.history.hidden = !this.earlier.length;
    this.history.replaceChildren(
      make("summary", { textContent: fill(words.earlier, this.earlier.length) }),
      ...this.earlier.flatMap((text) => [make("pre", { textContent: text }), button(words.restore, () => this.replace(text))]),
    );
  }
}
