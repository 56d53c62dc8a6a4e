// Puts the parts into the package's one module. The page takes the checker from here before the others are added.
import { appendFileSync, cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";

const module = "agent-format/js/dist/native_bg.wasm";
const folder = "target/wasm/parts";
const EMPTY_MODULE = Buffer.from("\0asm\x01\0\0\0");

// A custom section is a zero, its length in LEB128, and then its name with that name's length.
function section(name) {
  const bytes = Buffer.concat([Buffer.from("\x04part"), readFileSync(`${folder}/${name}`)]);
  const length = [0, 7, 14, 21, 28].map((shift) => ((bytes.length >>> shift) & 0x7f) | (shift < 28 ? 0x80 : 0));
  return Buffer.concat([Buffer.from([0, ...length]), bytes]);
}

const named = (start) => readdirSync(folder).filter((name) => name.startsWith(start) && name.endsWith(".wasm"));
// A chunk is code that several parts use, and the checker does not.
const [chunks, parts] = ["chunk", "split_"].map((start) => named(start).sort().map(section));
cpSync(module, `${folder}/checker.wasm`);
writeFileSync(`${folder}/common.wasm`, Buffer.concat([EMPTY_MODULE, ...chunks]));
appendFileSync(module, Buffer.concat([...chunks, ...parts]));
