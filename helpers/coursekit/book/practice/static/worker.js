// Python, away from the page, which ends this worker to stop a run.
let python, sheet;

async function download(files) {
  const total = Object.values(files).reduce((sum, [, size]) => sum + size, 0);
  let loaded = 0;
  const counted = () => new TransformStream({
    transform(chunk, onward) {
      postMessage({ loaded: (loaded += chunk.length), total });
      onward.enqueue(chunk);
    },
  });
  return Object.fromEntries(await Promise.all(Object.entries(files).map(async ([job, [address]]) => {
    const reply = await fetch(address);
    if (!reply.ok) throw new Error(`${reply.status} ${address}`);
    let stream = reply.body.pipeThrough(counted());
    if (job === "wasm") stream = stream.pipeThrough(new DecompressionStream("gzip"));
    return [job, await new Response(stream).arrayBuffer()];
  })));
}

async function start(got) {
  postMessage({ stage: "starting" });
  // Pyodide would wait for ever on a module that this browser cannot compile.
  if (!WebAssembly.validate(got.wasm)) throw new Error("WebAssembly");
  const addressOf = (job, type) => URL.createObjectURL(new Blob([got[job]], { type }));
  const [{ loadPyodide }, glue] = await Promise.all(["pyodide", "glue"].map((job) => import(addressOf(job, "text/javascript"))));
  // Pyodide asks for these two by name. It has nothing else to fetch.
  const { fetch } = self;
  self.fetch = async (address) => {
    const job = String(address).endsWith(".wasm") ? "wasm" : "stdlib";
    return new Response(got[job], { headers: { "Content-Type": "application/wasm" } });
  };
  const here = new URL("./", location.href).href;
  const python = await loadPyodide({
    indexURL: here,
    packageBaseUrl: here,
    createPyodideModule: glue.default,
    lockFileContents: new TextDecoder().decode(got.lock),
  });
  self.fetch = fetch;
  python.setStdin({ error: true });
  const extractDir = python.runPython("import site; site.getsitepackages()[0]");
  for (const job of ["numpy", "checker"]) python.unpackArchive(got[job], "zip", { extractDir });
  return python;
}

async function open(files, packed) {
  const got = await download(python ? { given: files.given } : files);
  python ??= await start(got);
  const { Sheet } = python.pyimport("coursekit.book.practice.in_browser");
  return { packed, checker: Sheet(python.toPy(new Uint8Array(got.given)), packed, (printed) => postMessage({ printed })) };
}

onmessage = async ({ data: { files, packed, name, answers } }) => {
  try {
    if (sheet?.packed !== packed) sheet = await open(files, packed);
    postMessage({ stage: "running" });
    postMessage({ verdict: JSON.parse(sheet.checker.run(name, JSON.stringify(answers))) });
  } catch (error) {
    postMessage({ failure: String(error.message ?? error), started: Boolean(sheet) });
  }
};
