// Where an answer is typed. Each kind has `element`, and `text` to read and set.
const make = (tag, properties = {}, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};

function plainEditor({ label, changed, run }, properties) {
  const element = make("textarea", { ariaLabel: label, oninput: changed, ...properties });
  element.onkeydown = (event) => {
    const isAsked = event.key === "Enter" && (element.matches(".short") || event.shiftKey || event.ctrlKey || event.metaKey);
    if (!run || !isAsked || event.isComposing) return;
    event.preventDefault();
    run();
  };
  return { element, get text() { return element.value; }, set text(text) { element.value = text; } };
}

const VERBATIM = { spellcheck: false, autocapitalize: "off", autocomplete: "off" };

function codeEditor(options) {
  if (!window.codeMirror) return plainEditor(options, { className: "python", rows: 10, wrap: "off", ...VERBATIM });
  const { EditorView, keymap, lineNumbers } = codeMirror("@codemirror/view");
  const { EditorState } = codeMirror("@codemirror/state");
  const commands = codeMirror("@codemirror/commands"), language = codeMirror("@codemirror/language");
  let isSetting = false;
  const run = () => (options.run?.(), true);
  const view = new EditorView({
    extensions: [
      codeMirror("@codemirror/lang-python").python(),
      language.syntaxHighlighting(codeMirror("@lezer/highlight").classHighlighter),
      language.indentUnit.of("    "), EditorState.tabSize.of(4), language.indentOnInput(), language.bracketMatching(),
      lineNumbers(), commands.history(), EditorView.lineWrapping,
      // Tab indents, but after Escape it leaves the editor.
      keymap.of([{ key: "Shift-Enter", run }, { key: "Mod-Enter", run }, commands.indentWithTab, ...commands.defaultKeymap, ...commands.historyKeymap]),
      EditorView.contentAttributes.of({ "aria-label": options.label, "aria-describedby": "editor-keys", tabindex: "0" }),
      EditorView.updateListener.of((update) => update.docChanged && !isSetting && options.changed()),
    ],
  });
  return {
    element: view.dom,
    // A tablet's keyboard has no Tab.
    indent: (deeper) => ((deeper ? commands.indentMore : commands.indentLess)(view), view.focus()),
    get text() { return view.state.doc.toString(); },
    set text(insert) {
      isSetting = true;
      const annotations = [codeMirror("@codemirror/state").Transaction.addToHistory.of(false)];
      if (insert !== this.text) view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, annotations });
      isSetting = false;
    },
  };
}
