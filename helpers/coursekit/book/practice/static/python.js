// The page's side of the worker. Nothing is fetched before the first run, and runs take turns.
class Python {
  #worker; #end; #queue = Promise.resolve(); #stops = 0;

  constructor(files, packed) {
    const absolute = ([job, [name, size]]) => [job, [new URL(name, shelf.top).href, size]];
    this.files = Object.fromEntries(Object.entries(files).filter(([job]) => job !== "editor").map(absolute));
    this.packed = packed;
  }

  // Gives {verdict}, {stopped} or {failure}. `tell` hears of progress and of what is printed.
  run(name, answers, tell) {
    const stops = this.#stops;
    return (this.#queue = this.#queue.then(() => new Promise((end) => {
      if (stops !== this.#stops) return end({ stopped: true });
      this.#end = end;
      this.#worker ??= new Worker(new URL("static/practice/worker.js", shelf.top), { type: "module" });
      this.#worker.onerror = (event) => this.#discard({ failure: event.message ?? "" });
      this.#worker.onmessage = ({ data }) => {
        if ("failure" in data) this.#discard(data);
        else (data.verdict ? end : tell)(data);
      };
      this.#worker.postMessage({ files: this.files, packed: this.packed, name, answers });
    }).catch((error) => ({ failure: error.message }))));
  }

  // A gentler interrupt needs headers that static hosts do not send.
  stop() {
    this.#stops += 1;
    this.#discard({ stopped: true });
  }

  #discard(result) {
    if (this.#worker) Object.assign(this.#worker, { onmessage: null, onerror: null }).terminate();
    this.#worker = null;
    this.#end?.(result);
  }
}
