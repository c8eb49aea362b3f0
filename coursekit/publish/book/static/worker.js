// Python, in a thread of its own that can be ended. python.js is the other side.

const folder = new URL("python/", import.meta.url);

// Pyodide tells nothing of its downloads, so a copy of each response is counted.
const uncounted = fetch;
let bytes = 0;
globalThis.fetch = async (...values) => {
  const response = await uncounted(...values);
  const counter = new WritableStream({
    write(chunk) {
      bytes += chunk.length;
      postMessage({ bytes });
    },
  });
  response.clone().body?.pipeTo(counter).catch(fail);
  return response;
};

async function load() {
  const response = await fetch(new URL("course.zip", folder));
  if (response.status === 404) throw new Error("this copy of the book was built without it");
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  /** @type {typeof import("pyodide")} */
  const { loadPyodide } = await import(new URL("pyodide.mjs", folder).href);
  const [pyodide, course] = await Promise.all([loadPyodide(), response.arrayBuffer()]);
  pyodide.unpackArchive(course, "zip", { extractDir: "/packages" });
  /** @type {any} */
  const disk = pyodide.FS;
  const { wheel, files } = JSON.parse(disk.readFile("/packages/book.json", { encoding: "utf8" }));
  // The course's data, helpers and problems, laid out as in the handout. Each is fetched if read.
  disk.mkdirTree("/course");
  disk.chdir("/course");
  for (const file of files) {
    const parts = file.split("/");
    const address = new URL(`../../files/${parts.map(encodeURIComponent).join("/")}`, folder);
    const parent = ["/course", ...parts.slice(0, -1)].join("/");
    disk.mkdirTree(parent);
    disk.createLazyFile(parent, parts.at(-1), address.href, true, false);
  }
  await pyodide.loadPackage(new URL(wheel, folder).href, { messageCallback() {} });
  if (!pyodide.loadedPackages.numpy) throw new Error("NumPy did not arrive");
  pyodide.setStdin({ error: true });
  pyodide.runPython("import sys; sys.path[:0] = ['/packages', '']; import coursekit");
  return pyodide.pyimport("coursekit.publish.book.browser").call;
}

/** @param {unknown} error */
function fail(error) {
  const text = error instanceof Error ? error.message : String(error);
  postMessage({ error: text.trim().split("\n").at(-1) }); // of a traceback, the exception
  console.error(error);
}

// Pyodide only logs some failures to load, leaves others unhandled, and would then wait for ever.
const { instantiateStreaming } = WebAssembly;
WebAssembly.instantiateStreaming = (...values) => {
  const loading = instantiateStreaming(...values);
  loading.catch(fail);
  return loading;
};
addEventListener("unhandledrejection", (event) => fail(event.reason));

load().then((call) => {
  addEventListener("message", ({ data }) => {
    try {
      postMessage({ json: call(data.name, data.json) });
    } catch (error) {
      fail(error);
    }
  });
  postMessage({ json: "true" });
}, fail);
