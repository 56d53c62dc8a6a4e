import { PARTS } from "./__wasm_split.js";
import { supply } from "./native.js";
import { start } from "./start.js";

const response = await fetch(new URL("native_bg.wasm", import.meta.url));
await start(await response.arrayBuffer());
for (const part of PARTS) supply(part);

export * from "./calls.js";
