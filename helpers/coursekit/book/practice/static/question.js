// A choice, a number or a shape, judged with no Python from the hashes that the notebook holds.
// It follows typed.py and fingerprints.py, and a test holds it to their verdicts.
const READERS = {
  choice: (text) => (/^[A-Z]$/.test(text) ? [text] : null),
  number(text) {
    if (/^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(text)) text = text.replaceAll(",", "");
    if (!/^[-+]?((\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?|\d+\/0*[1-9]\d*)$/.test(text)) return null;
    const [above, below = 1] = text.split("/").map(Number);
    return [above / below];
  },
  shape: (text) => (/^[(\[]?([\d ,]*|[\d x×*]*)[)\]]?$/.test(text) ? (text.match(/\d+/g) ?? []).map(Number) : null),
};

function questionEditor({ kind, question, points }, holder, options, { messages }) {
  const { variable, salt, tol, solution, mistakes, outcomes } = question;
  const field = kind === "choice" ? choices(holder, options) : plainEditor(options, { className: "short", rows: 1, ...VERBATIM });
  const plain = () => field.text.normalize("NFKC").replaceAll("−", "-").trim();
  // Anything with a name or an operator in it is left to Python, as in the notebook.
  const isPython = () => !READERS[kind](plain()) && /[a-z_(*+\/]|\d *-/i.test(plain());

  function matches(leaves, fingerprint) {
    const hash = (text) => sha256(`${salt} ${text}`).slice(0, 6);
    if (!fingerprint?.startsWith(hash(kind === "shape" ? `[${".".repeat(leaves.length)}]` : "."))) return null;
    const marks = (leaf) => (kind === "choice" ? [`'${leaf}'`] : [-1, 0, 1].map((step) => Math.round(Math.asinh(leaf) / tol) + step));
    return leaves.every((leaf, i) => marks(leaf).some((mark) => fingerprint.startsWith(hash(`${i} ${mark}`), 6 * (i + 1))));
  }

  return Object.assign(field, {
    toCell() {
      if (isPython() && field.text.includes(variable)) return field.text;
      return `${variable} = ${!plain() ? "..." : isPython() ? plain().replaceAll("×", "*") : JSON.stringify(plain())}`;
    },
    fromCell(source) {
      const code = source.replace(/^\s*#.*$/gm, "").trim();
      const value = new RegExp(`^${variable} *= *(.+)$`).exec(code)?.[1].replace(/^(["'])([^"'\\]*)\1$/, "$2");
      return value === "..." ? "" : kind === "choice" && /^[a-z]$/.test(value) ? value.toUpperCase() : (value ?? source);
    },
    async judge() {
      if (isPython()) return null;
      const leaves = READERS[kind](plain()), isRight = leaves && matches(leaves, solution);
      const outcome = !plain() ? "not-attempted" : !leaves ? `not-a-${kind}` : !solution ? "recorded"
        : isRight ? "passed" : isRight === null ? "wrong-shape" : "wrong";
      const mistake = outcome.startsWith("wrong") && Object.keys(mistakes).sort().findLast((name) => matches(leaves, mistakes[name]));
      const text = mistake ? `✗ ${(await messages())[mistake]}` : outcomes[outcome];
      return { outcome, text, earned: outcome === "passed" ? points : 0 };
    },
  });
}

// A loaded notebook may work its letter out in code, which is then shown as it is.
function choices(holder, { changed }) {
  const element = holder.querySelector("fieldset"), radios = [...element.querySelectorAll("input")];
  const code = element.appendChild(make("pre", { hidden: true }));
  let value = "";
  const field = {
    element,
    get text() { return value; },
    set text(text) {
      code.textContent = value = text;
      radios.forEach((radio) => (radio.checked = radio.value === text));
      code.hidden = !text || radios.some((radio) => radio.checked);
    },
  };
  element.onchange = ({ target }) => ((field.text = target.value), changed());
  return field;
}

// FIPS 180-4. A browser offers its own only to pages on https, and a campus server may have none.
function sha256(text) {
  const primes = [];
  for (let n = 2; primes.length < 64; n++) if (primes.every((p) => n % p)) primes.push(n);
  const fraction = (x) => ((x % 1) * 2 ** 32) | 0, turn = (x, n) => (x >>> n) | (x << (32 - n));
  const bytes = new TextEncoder().encode(text), padded = new Uint8Array(((bytes.length + 72) >> 6) << 6);
  padded.set([...bytes, 0x80]);
  const words = new DataView(padded.buffer);
  words.setUint32(padded.length - 4, bytes.length * 8);
  let state = primes.slice(0, 8).map((p) => fraction(Math.sqrt(p)));
  for (let block = 0; block < padded.length; block += 64) {
    const w = [];
    let [a, b, c, d, e, f, g, h] = state;
    primes.forEach((prime, i) => {
      const x = w[i - 15], y = w[i - 2];
      w[i] = i < 16 ? words.getInt32(block + 4 * i)
        : (w[i - 16] + (turn(x, 7) ^ turn(x, 18) ^ (x >>> 3)) + w[i - 7] + (turn(y, 17) ^ turn(y, 19) ^ (y >>> 10))) | 0;
      const first = h + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g)) + fraction(Math.cbrt(prime)) + w[i];
      const second = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      [a, b, c, d, e, f, g, h] = [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
    });
    state = [a, b, c, d, e, f, g, h].map((word, i) => (word + state[i]) | 0);
  }
  return state.map((word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
}
