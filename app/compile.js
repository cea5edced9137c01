/**
 * Compiles every module under a folder, with the Python that will run it: `node compile.js FOLDER`.
 * From source, a phone would take several seconds longer at every start.
 */

import { loadPyodide } from "pyodide";

const python = await loadPyodide();
python.mountNodeFS("/sources", process.argv[2]);
python.runPython(`
import pathlib, py_compile

for source in sorted(pathlib.Path("/sources").rglob("*.py")):
    py_compile.compile(
        source,
        cfile=source.with_suffix(".pyc"),
        dfile=str(source.relative_to("/sources")),
        doraise=True,
        optimize=2,
        invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
    )
    source.unlink()
`);
