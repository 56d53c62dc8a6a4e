// Puts the parts into the package's one module. The page takes the checker from here before the large parts are added.
import { appendFileSync, cpSync, readdirSync, readFileSync } from "node:fs";

const module = "agent-format/js/dist/native_bg.wasm";
const folder = "target/wasm/parts";

// A custom section is a zero, its length in LEB128, and then its name with that name's length.
function append(name) {
  const section = Buffer.concat([Buffer.from("\x04part"), readFileSync(`${folder}/${name}`)]);
  const length = [0, 7, 14, 21, 28].map((shift) => ((section.length >>> shift) & 0x7f) | (shift < 28 ? 0x80 : 0));
  appendFileSync(module, Buffer.concat([Buffer.from([0, ...length]), section]));
}

// A chunk is the little code that several large parts use.
for (const name of readdirSync(folder)) if (name.startsWith("chunk")) append(name);
cpSync(module, `${folder}/checker.wasm`);
append("split_shapes.wasm");
append("split_towns.wasm");
append("split_planner.wasm");
append("split_importers.wasm");
append("split_maps.wasm");
append("split_maps.wasm");
