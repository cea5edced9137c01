/** The worker in which the views run. The build puts `BUILD` ahead of this text. */

import createPyodideModule from "./python/pyodide.asm.js";
import { loadPyodide } from "./python/pyodide.js";

const SITE = "/lib/python3.14/site-packages";
const CACHE = "/fanwright.cache"; // also the name of its database
const NOT_LOADED = "Fanwright could not be downloaded. Check your connection.";
const BROKEN = "That could not be worked out: either this device ran short of memory, or the fault is ours.";
// Their files are the largest, live in memory, and are never read again.
const FORGET_LOADED_LIBRARIES = `import os, sys
for module in list(sys.modules.values()):
    if (getattr(module, "__file__", None) or "").endswith(".so") and os.path.exists(module.__file__): os.remove(module.__file__)`;
const PROGRESS_MS = 100;

/** Each of Python's large files, whole. Pyodide would wait for ever on a download that broke off. */
async function download() {
  const total = Object.values(BUILD.sizes).reduce((sum, size) => sum + size);
  let received = 0;
  const files = Object.keys(BUILD.sizes).map(async (name) => {
    const response = await fetch(`python/${name}`);
    if (!response.ok || !response.body) throw new Error(`${name}: ${response.status}`);
    const counting = new TransformStream({
      transform(chunk, stream) {
        received += chunk.length;
        postMessage({ loading: received / total });
        stream.enqueue(chunk);
      },
    });
    return [name, await new Response(response.body.pipeThrough(counting)).arrayBuffer()];
  });
  return Object.fromEntries(await Promise.all(files));
}

/** @param {Record<string, ArrayBuffer>} files */
async function boot(files) {
  // Pyodide is handed what it would fetch, with the content type that it needs and that not every host gives.
  // From here on, nothing in this worker can fetch anything else.
  globalThis.fetch = async (address) => {
    const name = String(address).split("/").at(-1) ?? "";
    return new Response(files[name], { headers: { "content-type": "application/wasm" } });
  };
  const indexURL = new URL("python/", location.href).href;
  const python = await loadPyodide({ indexURL, createPyodideModule, lockFileContents: BUILD.lock });
  for (const name of ["libraries.tar.zst", "fanwright.tar.zst"]) unpack(python, files[name], SITE);
  const cache = await openCache(python, files["tables.tar.zst"]);
  for (const name of Object.keys(files)) delete files[name];
  python.runPython("import gc; gc.set_threshold(50_000)"); // start-up makes many objects, and little garbage
  const views = python.pyimport("fanwright.web.in_browser");
  python.runPython(FORGET_LOADED_LIBRARIES);
  return { python, cache, views };
}

/** @param {any} python @param {ArrayBuffer} archive @param {string} folder */
function unpack(python, archive, folder) {
  python.FS.writeFile("/archive", new Uint8Array(archive), { canOwn: true });
  python.runPython(`import compression.zstd, pathlib, tarfile
with compression.zstd.open("/archive") as stream, tarfile.open(fileobj=stream, mode="r:") as archive:
    for member in archive:
        file = pathlib.Path("${folder}", member.name)
        file.parent.mkdir(parents=True, exist_ok=True)
        with archive.extractfile(member) as source, file.open("wb") as target:
            target.truncate(member.size)
            while piece := source.read(1 << 18): target.write(piece)`);
  python.FS.unlink("/archive");
}

/** It is kept between visits if the browser allows, and starts with what the build has worked out. @param {any} python @param {ArrayBuffer} prepared */
async function openCache(python, prepared) {
  const { FS } = python;
  const folder = `${CACHE}/${BUILD.code}`;
  FS.mkdir(CACHE);
  FS.mount(FS.filesystems.IDBFS, {}, CACHE);
  await sync(python, true);
  if (!FS.analyzePath(folder).exists) {
    python.runPython(`import pathlib, shutil\nfor old in pathlib.Path("${CACHE}").iterdir(): shutil.rmtree(old)`);
    unpack(python, prepared, folder);
    python.runPython(`import zlib
for table in pathlib.Path("${folder}").iterdir(): table.write_bytes(zlib.compress(table.read_bytes(), 1))`);
  }
  return folder;
}

/** To fail only costs time. @param {any} python @param {boolean} isToLoad */
const sync = (python, isToLoad) => new Promise((resolve) => python.FS.syncfs(isToLoad, resolve)).catch(() => {});

/** A file is read where it lies, and never copied whole into Python's memory. @param {Awaited<ReturnType<typeof boot>>} running @param {any} request */
function answer({ python, cache, views }, { route, question, file = new Blob() }) {
  let told = 0;
  const progress = (/** @type {number} */ share) => {
    if (share < 1 && Date.now() - told < PROGRESS_MS) return;
    told = Date.now();
    postMessage({ share });
  };
  python.FS.mkdirTree("/upload");
  python.FS.mount(python.FS.filesystems.WORKERFS, { blobs: [{ name: "file", data: file }] }, "/upload");
  try {
    return views.reply_to(route, question, "/upload/file", cache, progress);
  } finally {
    python.FS.unmount("/upload");
  }
}

/** @param {string} words @param {unknown} error */
function fail(words, error) {
  console.error(error);
  postMessage({ failed: words });
}

/** @param {Awaited<ReturnType<typeof boot>>} running */
function serve(running) {
  /** @type {Promise<unknown>} */
  let saved = Promise.resolve();
  self.onmessage = ({ data }) => {
    try {
      postMessage({ reply: answer(running, data) });
      if (data.route === "screen") saved = saved.then(() => sync(running.python, false));
    } catch (error) {
      fail(BROKEN, error);
    }
  };
  postMessage({ loaded: true });
}

download().then(
  (files) => boot(files).then(serve, (error) => fail(BROKEN, error)),
  (error) => fail(NOT_LOADED, error),
);
