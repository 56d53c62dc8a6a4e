import { partsWithin, share } from "./__wasm_split.js";
import init from "./native.js";

/** Starts a module and the parts within it, and gives the imports for any that come later. */
export async function start(bytes: ArrayBuffer): Promise<WebAssembly.Imports> {
  const module = await WebAssembly.compile(bytes);
  const imports = share(await init({ module_or_path: module }));
  for (const part of partsWithin(module)) await WebAssembly.instantiate(part, imports);
  return imports;
}
