import { readFileSync } from "node:fs";
import { PARTS, partsWithin, share } from "./__wasm_split.js";
import { useStore } from "./maps.js";
import { initSync, supply } from "./native.js";
import { storedMaps } from "./store.js";

const module = new WebAssembly.Module(readFileSync(new URL("native_bg.wasm", import.meta.url)));
const imports = share(initSync({ module }));
for (const part of partsWithin(module)) new WebAssembly.Instance(new WebAssembly.Module(part), imports);
for (const part of PARTS) supply(part);
useStore(storedMaps);

export * from "./calls.js";
