// Joins the parts of the module. The cutter names this file, and ours takes the place of its own, which only fetches.

export const PARTS = ["shapes", "towns", "planner", "importers", "maps", "indexer"] as const;

let shared: WebAssembly.Exports;

/** Takes the exports of the main part, and gives the imports of every other. */
export function share(main: object): WebAssembly.Imports {
  shared = main as WebAssembly.Exports;
  return { __wasm_split: shared };
}

/** The parts that a module carries within itself, so that a bundler has one file to copy. */
export function partsWithin(module: WebAssembly.Module): ArrayBuffer[] {
  return WebAssembly.Module.customSections(module, "part");
}

/** Rust asks for a part only after it has been linked. */
function confirm(callback: number, data: number): void {
  (shared.__indirect_function_table as WebAssembly.Table).get(callback)(data, true);
}

export {
  confirm as __wasm_split_load_importers,
  confirm as __wasm_split_load_indexer,
  confirm as __wasm_split_load_maps,
  confirm as __wasm_split_load_planner,
  confirm as __wasm_split_load_shapes,
  confirm as __wasm_split_load_towns,
};
