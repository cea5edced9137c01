// What the build adds to the two workers, and Pyodide's own modules as it renames them.
declare const BUILD: { code: string; sizes: Record<string, number>; lock: object };
declare const FILES: Record<string, string>;
declare module "*/pyodide.js" {
  export function loadPyodide(options: object): Promise<any>;
}
declare module "*/pyodide.asm.js";
