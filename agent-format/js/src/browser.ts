import { supply_importers, supply_maps, supply_planner, supply_shapes, supply_towns } from "./native.js";
import { start } from "./start.js";

const response = await fetch(new URL("native_bg.wasm", import.meta.url));
await start(await response.arrayBuffer());
supply_shapes();
supply_planner();
supply_towns();
supply_importers();
supply_maps();

export * from "./calls.js";
