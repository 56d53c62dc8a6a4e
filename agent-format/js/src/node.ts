import { readFileSync } from "node:fs";
import { partsWithin, share } from "./__wasm_split.js";
import { useStore } from "./maps.js";
import { initSync, supply_importers, supply_maps, supply_planner, supply_shapes, supply_towns } from "./native.js";
import { storedMaps } from "./store.js";

const module = new WebAssembly.Module(readFileSync(new URL("native_bg.wasm", import.meta.url)));
const imports = share(initSync({ module }));
for (const part of partsWithin(module)) new WebAssembly.Instance(new WebAssembly.Module(part), imports);
supply_shapes();
supply_planner();
supply_towns();
supply_importers();
supply_maps();
useStore(storedMaps);

export * from "./calls.js";
