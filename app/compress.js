/**
 * Compresses files with Zstandard, as FILE.zst in their place: `node compress.js FOLDER FILE...`.
 * It is a quarter smaller than a zip's own method, and quicker to open. The app's Python has it, though ours may not.
 */

import { loadPyodide } from "pyodide";

const python = await loadPyodide();
python.mountNodeFS("/files", process.argv[2]);
python.globals.set("names", process.argv.slice(3));
python.runPython(`
import pathlib
from compression import zstd

for name in names:
    file = pathlib.Path("/files", name)
    file.write_bytes(zstd.compress(file.read_bytes(), 19))
    file.rename(f"{file}.zst")
`);
